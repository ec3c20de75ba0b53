"""Lexicons: word lists compiled to tries for the feature kernels."""

import functools
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self
lazy import importlib.metadata

import numpy as np

from seqcore.features.trie import build_trie, encode_tag
from seqcore.runtime.arrays import Slots
from seqcore.runtime.cache import load_cached_array
from seqcore.runtime.huge_pages import allocate_table
from seqcore.text.scripts import fold_script

_FREQUENT_WORD_COUNT = 50_000


class Lexicon:
    """A word list as a source of features. Lookups ignore case, width and spaces inside words."""

    def __init__(self, words: Mapping[str, str] | None) -> None:
        # The tag of each word. None for jieba's list, which a stored model refers to by name.
        self.words = words
        self._tries: dict[bool, Slots] = {}

    @classmethod
    def of(cls, words: Mapping[str, str]) -> Self:
        """Return a lexicon of `words`, which maps each word to its tag, or to "" for no tag."""
        return cls(dict(words))

    def get_trie(self, folds_script: bool) -> Slots:
        """Return the trie for a model with `folds_script`. It is built on first use."""
        if folds_script not in self._tries:
            if self.words is None:
                self._tries[folds_script] = _load_jieba_trie(folds_script)
            else:
                self._tries[folds_script] = _build_word_trie(self.words, folds_script)
        return self._tries[folds_script]

    def get_tags_by_code(self) -> dict[int, str]:
        """Return the tag for each tag code in the trie."""
        tags_by_word = _read_jieba_words() if self.words is None else self.words
        return {encode_tag(tag): tag for tag in set(tags_by_word.values())}


class Lexicons(NamedTuple):
    """The lexicons that a model's features can use."""

    external: Lexicon | None = None  # jieba's word list, or the user's
    training: Lexicon | None = None  # the words of the training data


NO_LEXICONS = Lexicons()


@functools.cache
def jieba_lexicon() -> Lexicon:
    """Return the lexicon of the word list in the jieba distribution. No code of jieba runs."""
    return Lexicon(None)


def _build_word_trie(
    words: Mapping[str, str], folds_script: bool, frequent_words: Sequence[str] = ()
) -> Slots:
    unspaced_words = ["".join(word.split()) for word in words]
    tag_codes = np.fromiter(map(functools.cache(encode_tag), words.values()), np.int64)
    return build_trie(unspaced_words, tag_codes, folds_script, frequent_words)


def _load_jieba_trie(folds_script: bool) -> Slots:
    def build_jieba_trie() -> Slots:
        words = _read_jieba_words()
        if folds_script:
            # The first word of a class determines its tag, and 着 is more frequent than 著.
            words = dict(sorted(words.items(), key=lambda item: fold_script(item[0]) != item[0]))
        return _build_word_trie(words, folds_script, _list_frequent_jieba_words())

    trie = load_cached_array("jieba-folded" if folds_script else "jieba", build_jieba_trie)
    slots = allocate_table(trie.shape, np.int64)
    slots[:] = trie
    return slots


def _list_frequent_jieba_words() -> list[str]:
    words, frequencies, _tags = read_jieba_columns()
    order = np.argsort(-np.array(frequencies, np.int64), kind="stable")
    return [words[index] for index in order[:_FREQUENT_WORD_COUNT].tolist()]


@functools.cache
def _read_jieba_words() -> dict[str, str]:
    words, _frequencies, tags = read_jieba_columns()
    return dict(zip(words, tags, strict=True))


def read_jieba_columns() -> tuple[list[str], list[str], list[str]]:
    """Return the words of jieba's list, their frequencies and their tags."""
    path = importlib.metadata.distribution("jieba").locate_file("jieba/dict.txt")
    fields = path.read_text(encoding="utf-8").split()
    return fields[::3], fields[1::3], fields[2::3]
