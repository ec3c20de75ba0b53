"""Decode text with a linear model in one kernel, which calls the usual kernels in sequence.

For one sentence, passing arrays between Python and each kernel costs twice as much as the work.
For many sentences, the fused kernel takes chunks whose arrays stay in the processor's cache.
"""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from seqcore.decode.lattice import NoPathError
from seqcore.decode.viterbi import (
    compute_transition_spread,
    fill_table_and_path,
    has_bies_transitions,
)
from seqcore.features.char_attributes import compute_char_attributes
from seqcore.features.word_attributes import compute_word_attributes
from seqcore.models.tag_rules import mask_tags
from seqcore.models.unrolled_scoring import build_row_table, score_unrolled
from seqcore.models.weighted_features import WeightedFeatures
from seqcore.models.weights import score_attributes
from seqcore.runtime.arrays import Bytes, Codes, Indices, Offsets, Scores, Slots, Weights
from seqcore.runtime.jit import inline, kernel, signed, unsigned
from seqcore.runtime.packed_arguments import PackedArguments, create_unpacker
from seqcore.runtime.string_lists import slice_strings
from seqcore.text import bies
from seqcore.text.batch import CharBatch, WordBatch
from seqcore.text.characters import to_code_points
from seqcore.text.gap_rules import scan_characters
from seqcore.text.language import is_plainly_chinese
from seqcore.text.splitting import find_unambiguous_bounds

_CHARACTERS_PER_CHUNK = 16_000
_WORDS_PER_CHUNK = 500  # a word has many more features and labels than a character
_FALSE = cast("bool", np.False_)  # for the literal, Numba would compile each callee again


class _LinearArrays(NamedTuple):
    """A linear model. The defaults only declare the type of each field."""

    # The fields of `AttributeArguments`.
    character_table: Codes = np.empty(0, np.uint32)
    trie: Slots = np.empty(0, np.int64)
    training_trie: Slots = np.empty(0, np.int64)
    needs_context: bool = False

    plan: Offsets = np.empty((0, 0), np.int64)
    row_table: Indices = np.empty(0, np.int32)  # empty if `score_unrolled` does not apply
    slots: Slots = np.empty(0, np.int64)
    weights: Weights = np.empty((0, 0), np.float32)

    transitions: Scores = np.empty((0, 0, 0))
    start: Scores = np.empty(0)
    end: Scores = np.empty(0)
    spread: float = 0.0


_unpack_model = create_unpacker(_LinearArrays())


def pack_model(
    features: WeightedFeatures, transitions: Scores, start: Scores, end: Scores
) -> PackedArguments:
    """Return the `model` that this module's functions take. The scores are those of a lattice."""
    templates = features.extractor.templates
    slots = features.table.index.slots
    arrays = _LinearArrays(
        *features.extractor.get_kernel_arguments(),
        plan=templates.plan,
        row_table=build_row_table(templates, slots),
        slots=slots,
        weights=features.table.weights,
        transitions=transitions,
        start=start,
        end=end,
        spread=compute_transition_spread(transitions),
    )
    return PackedArguments(arrays, _LinearArrays())


def segment_sentence(model: PackedArguments, text: str, spaces_in_words: bool) -> list[str]:
    """Return the words of the sentence `text`.

    The result is empty if `text` may contain a URL, an email address or a grapheme cluster. The
    boundary rules for those need Python, so the caller must then build a `CharBatch`.
    """
    encoded_text = text.encode("utf-32", "surrogatepass")  # faster than `to_code_points`
    return _segment_sentence(encoded_text, spaces_in_words, model.addresses)


def segment_chinese_text(model: PackedArguments, text: str) -> list[str]:
    """Split `text` into sentences, and return the words of all of them, which have no spaces.

    The result is empty in the cases of `segment_sentence`, and also if only Python can decide on
    the end of a sentence, or on whether a sentence is Chinese.
    """
    return _segment_chinese_text(text.encode("utf-32", "surrogatepass"), model.addresses)


def label_characters(model: PackedArguments, batch: CharBatch) -> Indices:
    """Return the best BIES label of each position of `batch`."""
    return _decode_characters(
        batch.codes, batch.text_offsets, batch.gap_rules, batch.offsets, model.addresses
    )


def label_words(model: PackedArguments, batch: WordBatch, rule_table: Offsets) -> Indices:
    """Return the best label index that `rule_table` allows for each word of `batch`."""
    return _decode_words(batch.codes, batch.lengths, batch.offsets, rule_table, model.addresses)


def label_sentence(model: PackedArguments, words: Sequence[str], rule_table: Offsets) -> Indices:
    """Return what `label_words` does for one sentence's `words`, without creating a batch."""
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    offsets = np.array((0, len(words)), np.int64)
    codes = to_code_points("".join(words))
    return _decode_words(codes, lengths, offsets, rule_table, model.addresses)


@kernel
def _read_utf32(encoded_text: bytes) -> Codes:
    """Return the code points after the byte-order mark, in a writable array as kernels take it."""
    units = np.frombuffer(encoded_text, np.uint32)
    codes = np.empty(len(units) - 1, np.uint32)
    for i in range(len(codes)):
        codes[unsigned(i)] = units[unsigned(i + 1)]
    return codes


@kernel
def _segment_sentence(encoded_text: bytes, spaces_in_words: bool, addresses: Offsets) -> list[str]:
    codes = _read_utf32(encoded_text)
    bounds = np.zeros((2, 1), np.int64)
    bounds[1, 0] = len(codes)
    return _segment_spans(codes, bounds[0], bounds[1], spaces_in_words, addresses)


@kernel
def _segment_chinese_text(encoded_text: bytes, addresses: Offsets) -> list[str]:
    codes = _read_utf32(encoded_text)
    bounds = find_unambiguous_bounds(codes, _unpack_model(addresses).character_table, _FALSE)
    starts = bounds[0]
    ends = bounds[1]
    for i in range(len(starts)):
        if not is_plainly_chinese(codes, starts[i], ends[i]):
            return slice_strings(codes, starts[:0], ends[:0])
    return _segment_spans(codes, starts, ends, _FALSE, addresses)


@kernel
def _segment_spans(
    codes: Codes, starts: Offsets, ends: Offsets, spaces_in_words: bool, addresses: Offsets
) -> list[str]:
    """Return the words of each sentence `codes[starts[i]:ends[i]]`, or none if Python is needed."""
    text_offsets, gap_rules, offsets, flagged_sentences = scan_characters(
        codes, starts, ends, _unpack_model(addresses).character_table, spaces_in_words
    )
    if len(flagged_sentences):
        return slice_strings(codes, starts[:0], ends[:0])
    path = _decode_characters(codes, text_offsets, gap_rules, offsets, addresses)
    word_starts, word_ends, _word_offsets = bies.find_word_bounds(text_offsets, offsets, path)
    return slice_strings(codes, word_starts, word_ends)


@inline
def _find_chunk_end(offsets: Offsets, first_sentence: int, position_count: int) -> int:
    """Return the end of the fewest sentences from `first_sentence` with `position_count`."""
    stop = first_sentence + 1
    while stop < len(offsets) - 1 and offsets[stop] - offsets[first_sentence] < position_count:
        stop += 1
    return stop


@kernel
def _slice_offsets(offsets: Offsets, first_sentence: int, stop_sentence: int) -> Offsets:
    """Return the offsets of a batch that has only the given range of sentences."""
    if first_sentence == 0:
        return offsets[: stop_sentence + 1]
    chunk_offsets = np.empty(stop_sentence - first_sentence + 1, np.int64)
    for i in range(len(chunk_offsets)):
        chunk_offsets[i] = offsets[first_sentence + i] - offsets[first_sentence]
    return chunk_offsets


@kernel
def _fill_path(emissions: Scores, offsets: Offsets, addresses: Offsets, path: Indices) -> None:
    """Write the best labels for `emissions` to `path`. `emissions` may be overwritten."""
    model = _unpack_model(addresses)
    table = emissions if has_bies_transitions(model.transitions) else np.empty(emissions.shape)
    has_path = fill_table_and_path(
        emissions, model.transitions, model.start, model.end, offsets, model.spread, table, path
    )
    if not has_path:
        raise NoPathError


@kernel
def _decode_characters(
    codes: Codes, text_offsets: Indices, gap_rules: Bytes, offsets: Offsets, addresses: Offsets
) -> Indices:
    model = _unpack_model(addresses)
    path = np.empty(len(text_offsets), np.int32)
    first_sentence = signed(0)
    while first_sentence < len(offsets) - 1:
        stop_sentence = _find_chunk_end(offsets, first_sentence, _CHARACTERS_PER_CHUNK)
        chunk_offsets = _slice_offsets(offsets, first_sentence, stop_sentence)
        first = offsets[first_sentence]
        stop = offsets[stop_sentence]
        values = compute_char_attributes(
            codes,
            text_offsets[first:stop],
            chunk_offsets,
            model.character_table,
            model.needs_context,
            model.trie,
        )
        if len(model.row_table):
            emissions = score_unrolled(
                values, chunk_offsets, model.row_table, model.slots, model.weights
            )
        else:
            emissions = score_attributes(
                values, chunk_offsets, model.plan, model.slots, model.weights
            )
        bies.mask_emissions(emissions, gap_rules[first : stop + 1])
        _fill_path(emissions, chunk_offsets, addresses, path[first:stop])
        first_sentence = stop_sentence
    return path


@kernel
def _decode_words(
    codes: Codes, lengths: Offsets, offsets: Offsets, rule_table: Offsets, addresses: Offsets
) -> Indices:
    model = _unpack_model(addresses)
    path = np.empty(len(lengths), np.int32)
    first_sentence = signed(0)
    while first_sentence < len(offsets) - 1:
        stop_sentence = _find_chunk_end(offsets, first_sentence, _WORDS_PER_CHUNK)
        chunk_offsets = _slice_offsets(offsets, first_sentence, stop_sentence)
        first = offsets[first_sentence]
        stop = offsets[stop_sentence]
        chunk_lengths = lengths[first:stop]
        values = compute_word_attributes(
            codes, chunk_lengths, model.character_table, model.trie, model.training_trie
        )
        emissions = score_attributes(values, chunk_offsets, model.plan, model.slots, model.weights)
        mask_tags(emissions, codes, chunk_lengths, model.character_table, rule_table)
        _fill_path(emissions, chunk_offsets, addresses, path[first:stop])
        code_count = 0
        for length in chunk_lengths:  # `sum` would import SciPy when the kernel is loaded
            code_count += length
        codes = codes[code_count:]
        first_sentence = stop_sentence
    return path
