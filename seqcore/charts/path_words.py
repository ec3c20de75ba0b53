"""Conversion of a path through a lattice to words and to text."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from seqcore.explain.decoding import Decoding
from seqcore.text import bies

_MAX_UNABRIDGED_LENGTH = 12  # positions


class Word(NamedTuple):
    """A word that covers the positions from `start` up to, but not including, `stop`."""

    start: int
    stop: int
    text: str
    tag: str = ""

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.stop


def extract_words(decoding: Decoding, path: Sequence[int] | None = None) -> list[Word]:
    """Return the words that `path` gives the sentence of `decoding`; by default the best path."""
    if path is None:
        path = decoding.path.tolist()
    if not decoding.model.metadata.task.finds_words:
        tagged_words = zip(decoding.symbols, decoding.names(path), strict=True)
        return [Word(t, t + 1, text, tag) for t, (text, tag) in enumerate(tagged_words)]
    boundaries = [*np.flatnonzero(bies.STARTS_WORD[path]).tolist(), len(path)]
    return [
        Word(start, stop, "".join(decoding.symbols[start:stop]))
        for start, stop in itertools.pairwise(boundaries)
    ]


def list_best_paths(decoding: Decoding, count: int) -> list[tuple[list[int], float]]:
    """Return the `count` best paths of `decoding` as label indices, each with its probability."""
    return [
        ([decoding.labels.index(label) for label in labels], probability)
        for labels, probability in decoding.nbest(count)
    ]


def format_path(decoding: Decoding, path: Sequence[int]) -> str:
    """Return `path` as text: the words if `decoding` is a segmenter's, and otherwise the tags."""
    if decoding.model.metadata.task.finds_words:
        return " · ".join(word.text for word in extract_words(decoding, path))
    return " ".join(decoding.names(path))


def format_abridged_path(decoding: Decoding, path: Sequence[int], best_path: Sequence[int]) -> str:
    """Return `path` as text. If it is long, "…" replaces the words that `best_path` has too."""
    if len(path) <= _MAX_UNABRIDGED_LENGTH or list(path) == list(best_path):
        return format_path(decoding, path)
    best_words = set(extract_words(decoding, best_path))
    runs = itertools.groupby(extract_words(decoding, path), lambda word: word in best_words)
    fragments = []
    for is_shared, words in runs:
        if is_shared:
            fragments.append("…")
        else:
            fragments.append(" · ".join(f"{word.text} {word.tag}".strip() for word in words))
    return " ".join(fragments)
