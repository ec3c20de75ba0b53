"""Segmentation as character tagging, with the BIES labels.

A character Begins a word, is Inside it, Ends it, or is a Single-character word. A path is an
array with one label for each position of a `CharBatch`.
"""

from collections.abc import Sequence

import numpy as np

from seqcore.runtime.arrays import Bytes, Codes, Indices, Mask, Offsets, Scores
from seqcore.runtime.jit import inline, kernel, unsigned
from seqcore.text.batch import UNKNOWN_LABEL, CharBatch
from seqcore.text.characters import from_code_points
from seqcore.text.gap_rules import (
    GAP_ALWAYS_JOIN,
    GAP_ALWAYS_SPLIT,
    GAP_FREE,
    GAP_JOIN,
    GAP_RULE_COUNT,
    GAP_SPLIT,
)
from seqcore.text.sentence import Sentence

# Kernels depend on this order: `label >= E` tests whether a label ends a word.
LABELS = ("B", "I", "E", "S")
LABEL_COUNT = len(LABELS)
B, I, E, S = range(LABEL_COUNT)  # noqa: E741
STARTS_WORD = np.array([True, False, False, True])  # B and S follow a boundary
ENDS_WORD = np.array([False, False, True, True])  # E and S precede a boundary

# (from, to) 0 for a legal transition, otherwise −∞. A word starts exactly when another has ended.
LEGAL_TRANSITIONS = np.where(ENDS_WORD[:, None] == STARTS_WORD[None, :], 0.0, -np.inf)

# No word contains a line break, so these two can delimit the output of `insert_delimiters`.
_WORD_DELIMITER = "\r"
_SENTENCE_DELIMITER = "\n"
_WORD_DELIMITER_CODE = ord(_WORD_DELIMITER)
_SENTENCE_DELIMITER_CODE = ord(_SENTENCE_DELIMITER)


def _match_labels(implies_boundary: Mask, rule: int) -> Mask:
    """Return the labels that satisfy `rule`, given which labels imply a boundary at its gap."""
    if rule == GAP_FREE:
        return np.full(LABEL_COUNT, True)
    if rule in {GAP_JOIN, GAP_ALWAYS_JOIN}:
        return ~implies_boundary
    return implies_boundary


# Row `GAP_RULE_COUNT * left_rule + right_rule` has the labels allowed between those two rules.
_ALLOWED_LABELS = np.array(
    [
        _match_labels(STARTS_WORD, left_rule) & _match_labels(ENDS_WORD, right_rule)
        for left_rule in range(GAP_RULE_COUNT)
        for right_rule in range(GAP_RULE_COUNT)
    ]
)
# The four booleans of each row as one integer, so that one instruction copies the row.
_PACKED_ALLOWED_LABELS = _ALLOWED_LABELS.view(np.uint32)


@kernel
def get_allowed_labels(gap_rules: Bytes) -> Mask:
    """Return a (positions, 4) mask of the labels that `gap_rules` allows at each position."""
    allowed = np.empty((len(gap_rules) - 1, 1), np.uint32)
    for t in range(len(allowed)):
        allowed[t, 0] = _PACKED_ALLOWED_LABELS[GAP_RULE_COUNT * gap_rules[t] + gap_rules[t + 1], 0]
    return allowed.view(np.bool_)


@inline
def mask_emissions(emissions: Scores, gap_rules: Bytes) -> None:
    """Set `emissions` to −∞, in place, for each label that `gap_rules` does not allow."""
    for t in range(len(emissions)):
        if gap_rules[t] != GAP_FREE or gap_rules[t + 1] != GAP_FREE:  # most gaps are free
            for j in range(LABEL_COUNT):
                if not _ALLOWED_LABELS[GAP_RULE_COUNT * gap_rules[t] + gap_rules[t + 1], j]:
                    emissions[t, j] = -np.inf


def encode_gold_labels(batch: CharBatch, sentences: Sequence[Sentence]) -> Indices:
    """Return the path that segments `batch` into the tokens of `sentences`.

    The `GAP_ALWAYS_*` rules take precedence over the tokens. If any sentence is partial, each
    position that no token covers gets `UNKNOWN_LABEL`.
    """
    token_gaps = _find_token_gaps(batch, sentences)
    is_boundary = batch.gap_rules == GAP_ALWAYS_SPLIT
    is_boundary[token_gaps] = True
    is_boundary &= batch.gap_rules != GAP_ALWAYS_JOIN
    starts_word = is_boundary[:-1]
    ends_word = is_boundary[1:]
    initial_labels = np.where(ends_word, S, B)
    non_initial_labels = np.where(ends_word, E, I)
    path = np.where(starts_word, initial_labels, non_initial_labels).astype(np.int32)
    if any(sentence.partial for sentence in sentences):
        is_covered = np.zeros(len(path), np.bool_)
        for first, stop in token_gaps.tolist():
            is_covered[first:stop] = True
        path[~is_covered] = UNKNOWN_LABEL
    return path


def _find_token_gaps(batch: CharBatch, sentences: Sequence[Sentence]) -> Offsets:
    """Return a (tokens, 2) array of the gaps before and after each token of `sentences`."""
    text_offsets: list[int] = []
    sentence_offset = 0
    for sentence in sentences:
        shift = sentence_offset - sentence.start
        for token in sentence.tokens:
            text_offsets += (token.start + shift, token.end + shift)
        sentence_offset += len(sentence.text)
    return batch.find_positions(text_offsets).reshape(-1, 2)


def find_rule_violations(batch: CharBatch, path: Indices) -> Offsets:
    """Return the gaps of `batch` at which `path` violates a `GAP_JOIN` or `GAP_SPLIT` rule."""
    opposite_rules = np.where(STARTS_WORD[path], GAP_JOIN, GAP_SPLIT)
    return np.flatnonzero(batch.gap_rules[:-1] == opposite_rules)


def find_word_positions(path: Indices) -> tuple[Offsets, Offsets]:
    """Return the first position of each word in `path`, and the last position of each word."""
    return np.flatnonzero(STARTS_WORD[path]), np.flatnonzero(ENDS_WORD[path])


@kernel
def find_word_bounds(
    text_offsets: Indices, offsets: Offsets, path: Indices
) -> tuple[Offsets, Offsets, Offsets]:
    """Return the start and end of each word in the text, and each sentence's first word index.

    `text_offsets` and `offsets` are those of the `CharBatch` that `path` labels. The last result
    has the shape (sentences + 1,).
    """
    bounds = np.empty((2, len(path) + 1), np.int64)
    starts = bounds[0]
    ends = bounds[1]
    word_offsets = np.zeros(len(offsets), np.int64)
    word_count = unsigned(0)
    for i in range(len(offsets) - 1):
        for t in range(unsigned(offsets[i]), unsigned(offsets[i + 1])):
            # Labels are unpredictable, so the loop is branch-free. A position that continues a
            # word writes to the start of the next word, which is overwritten later.
            continues_word = (path[t] == I) | (path[t] == E)
            starts[word_count + unsigned(continues_word)] = text_offsets[t]
            ends[word_count] = text_offsets[t] + 1
            word_count += unsigned(path[t] >= E)
        word_offsets[i + 1] = word_count
    return starts[:word_count], ends[:word_count], word_offsets


def extract_words(batch: CharBatch, path: Indices) -> list[list[str]]:
    """Return the words of each sentence of `batch`, as `path` segments them."""
    delimited_codes = insert_delimiters(batch.codes, batch.text_offsets, batch.offsets, path)
    # Splitting one string is much faster than taking a slice for each word.
    lines = from_code_points(delimited_codes).split(_SENTENCE_DELIMITER)
    return [line.split(_WORD_DELIMITER) if line else [] for line in lines[:-1]]


@kernel
def insert_delimiters(
    codes: Codes, text_offsets: Indices, offsets: Offsets, path: Indices
) -> Codes:
    """Return the code points of the words, with CR between words and LF after each sentence.

    `codes`, `text_offsets` and `offsets` are those of the `CharBatch` that `path` labels.
    """
    output = np.empty(2 * len(codes) + len(offsets), np.uint32)
    size = 0
    for i in range(len(offsets) - 1):
        for t in range(offsets[i], offsets[i + 1]):
            # Branch-free: the delimiter is always written, and is overwritten inside a word.
            output[size] = codes[text_offsets[t]]
            output[size + 1] = _WORD_DELIMITER_CODE
            ends_word = path[t] >= E
            size += 1 + ends_word
            if (
                t + 1 < len(text_offsets)
                and text_offsets[t + 1] > text_offsets[t] + 1
                and not ends_word
            ):
                # Copy the whitespace inside the word.
                for j in range(text_offsets[t] + 1, text_offsets[t + 1]):
                    output[size] = codes[j]
                    size += 1
        # The sentence delimiter replaces the last word delimiter, which an empty sentence lacks.
        size += offsets[i] == offsets[i + 1]
        output[size - 1] = _SENTENCE_DELIMITER_CODE
    return output[:size]
