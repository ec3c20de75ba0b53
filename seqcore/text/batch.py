"""Batches: sentences as flat arrays, which is the form that kernels take.

A position is one column of the lattice: a character for a segmenter, or a word for a tagger.
The positions of all sentences are concatenated, and `offsets` has the first position of each.
"""

import functools
import itertools
from collections.abc import Iterator, Sequence, Sized
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from seqcore.runtime.arrays import Bytes, Codes, Indices, Mask, Offsets
from seqcore.runtime.jit import kernel, unsigned
from seqcore.text.characters import (
    CLUSTER_FLAG,
    from_code_points,
    load_character_table,
    to_code_points,
)
from seqcore.text.gap_rules import (
    ADDRESS_FLAG,
    DATE_FLAG,
    GAP_ALWAYS_JOIN,
    GAP_FREE,
    GAP_JOIN,
    constrain_spans,
    join_han_runs,
    scan_characters,
)
from seqcore.text.sentence import Span
lazy from seqcore.text.patterns import find_addresses, find_clusters, find_dates_and_times, is_emoji

UNKNOWN_LABEL = -1  # the gold label of a position that is not annotated
POSITIONS_PER_BATCH = 16384  # small enough that a batch's arrays stay in the CPU cache


@dataclass
class WordBatch:
    """The input of a tagger. Each word is one position."""

    codes: Codes  # the code points of all words, concatenated
    lengths: Offsets  # (positions,) the length of each word
    offsets: Offsets  # (sentences + 1,)

    @classmethod
    def from_sentences(cls, sentences: Sequence[Sequence[str]]) -> Self:
        """Return a batch of `sentences`, each of which is a sequence of words."""
        words: list[str] = []
        offsets = [0]
        for sentence in sentences:
            if isinstance(sentence, str):
                raise TypeError(f"expected each sentence as a list of words, got {sentence[:20]!r}")
            words += sentence
            offsets.append(len(words))
        lengths = np.fromiter(map(len, words), np.int64, len(words))
        batch = cls(to_code_points("".join(words)), lengths, np.array(offsets, np.int64))
        batch.words = words  # fills the cached property
        return batch

    @classmethod
    def from_spans(cls, codes: Codes, starts: Offsets, ends: Offsets, offsets: Offsets) -> Self:
        """Return a batch of the words `codes[starts[i]:ends[i]]`, with sentences at `offsets`."""
        return cls(_gather_word_codes(codes, starts, ends), ends - starts, offsets)

    @functools.cached_property
    def words(self) -> list[str]:
        """The words as strings. They are decoded on demand, since most models need only `codes`."""
        text = from_code_points(self.codes)
        word_offsets = [0, *np.cumsum(self.lengths).tolist()]
        return [text[start:end] for start, end in itertools.pairwise(word_offsets)]


@kernel
def _gather_word_codes(codes: Codes, word_starts: Offsets, word_ends: Offsets) -> Codes:
    """Return the code points of all words, concatenated."""
    word_codes = np.empty(len(codes), np.uint32)
    code_count = 0
    for word_index in range(len(word_starts)):
        for i in range(word_starts[word_index], word_ends[word_index]):
            word_codes[unsigned(code_count)] = codes[unsigned(i)]
            code_count += 1
    return word_codes[:code_count]


@dataclass(slots=True)
class CharBatch:
    """The input of a segmenter. Each character, except whitespace, is one position."""

    text: str  # contains the sentences, in order
    codes: Codes  # the code points of `text`
    text_offsets: Indices  # (positions,) the offset of each position in `text`
    gap_rules: Bytes  # (positions + 1,) the `GAP_*` rule for each gap
    offsets: Offsets  # (sentences + 1,)

    @classmethod
    def from_texts(cls, texts: Sequence[str], *, spaces_in_words: bool = False) -> Self:
        """Return a batch with one sentence for each string in `texts`.

        With `spaces_in_words`, a space is not a forced boundary, so a word can contain one.
        """
        text = "".join(texts)
        ends = itertools.accumulate(map(len, texts), initial=0)
        bounds = np.fromiter(ends, np.int64, len(texts) + 1)
        return cls.from_spans(text, to_code_points(text), bounds[:-1], bounds[1:], spaces_in_words)

    @classmethod
    def from_spans(
        cls, text: str, codes: Codes, starts: Offsets, ends: Offsets, spaces_in_words: bool
    ) -> Self:
        """Return a batch of the sentences `text[starts[i]:ends[i]]`.

        `codes` has the code points of `text`. `from_texts` describes `spaces_in_words`.
        """
        text_offsets, gap_rules, offsets, flagged_sentences = scan_characters(
            codes, starts, ends, load_character_table(), spaces_in_words
        )
        batch = cls(text, codes, text_offsets, gap_rules, offsets)
        # These searches are slow and rarely match, so they run only on flagged sentences.
        if len(flagged_sentences):
            batch._apply_patterns(flagged_sentences.tolist())
        return batch

    def _apply_patterns(self, flagged_sentences: list[list[int]]) -> None:
        word_bounds: list[int] = []
        cluster_offsets: list[int] = []  # those inside a grapheme cluster
        for start, end, flags in flagged_sentences:
            sentence = self.text[start:end]
            spans: list[Span] = []
            if flags & DATE_FLAG:
                spans += find_dates_and_times(sentence)
            if flags & ADDRESS_FLAG:
                spans += find_addresses(sentence)  # later, since an address can contain a date
            if flags & CLUSTER_FLAG:
                for cluster_start, cluster_end in find_clusters(sentence):
                    cluster_offsets += range(start + cluster_start + 1, start + cluster_end)
                    if is_emoji(sentence[cluster_start:cluster_end]):
                        spans.append((cluster_start, cluster_end))
            word_bounds += [start + offset for span in spans for offset in span]
        if word_bounds:
            constrain_spans(self.gap_rules, self.find_positions(word_bounds))
        if cluster_offsets:
            self.gap_rules[self.find_positions(cluster_offsets)] = GAP_ALWAYS_JOIN

    def join_han_runs(self) -> None:
        """Forbid a boundary between adjacent Han characters, unless another rule applies there."""
        if not self.text.isascii():
            join_han_runs(self.codes, load_character_table(), self.text_offsets, self.gap_rules)

    def find_positions(self, text_offsets: Sequence[int] | Offsets) -> Offsets:
        """Return the first position at or after each of `text_offsets`, which is also its gap."""
        return np.searchsorted(self.text_offsets, np.asarray(text_offsets, np.int32))

    def override_rules(self, gaps: Offsets | slice, rule: int | Bytes) -> None:
        """Set `rule` for the gap indices `gaps`, except where a `GAP_ALWAYS_*` rule applies."""
        current_rules = self.gap_rules[gaps]
        self.gap_rules[gaps] = np.where(current_rules < GAP_ALWAYS_JOIN, rule, current_rules)

    def copy_without_rules(self) -> Self:
        """Return a copy that has only the `GAP_ALWAYS_*` rules."""
        batch = replace(self, gap_rules=self.gap_rules.copy())
        batch.override_rules(slice(None), GAP_FREE)
        return batch

    def find_joined_gaps(self) -> Mask:
        """Return whether a rule forbids a boundary at each gap."""
        is_joined: Mask = (self.gap_rules == GAP_JOIN) | (self.gap_rules == GAP_ALWAYS_JOIN)
        return is_joined


type Batch = CharBatch | WordBatch


def iter_chunks[T: Sized](
    sentences: Sequence[T], position_count: int = POSITIONS_PER_BATCH
) -> Iterator[Sequence[T]]:
    """Yield consecutive slices of `sentences`, each with about `position_count` positions."""
    if len(sentences) == 1:  # the arrays below would cost as much as decoding it
        yield sentences
        return
    sizes = np.fromiter(map(len, sentences), np.int64, len(sentences)) + 1  # an empty one counts
    ends = sizes.cumsum()
    start = 0
    while start < len(sentences):
        stop = int(ends.searchsorted(ends[start] - sizes[start] + position_count)) + 1
        yield sentences[start:stop]
        start = stop


def split_by_sentence[T](values: list[T], offsets: Offsets) -> list[list[T]]:
    """Split `values` at `offsets`, and return one list for each sentence."""
    return [values[start:end] for start, end in itertools.pairwise(offsets.tolist())]
