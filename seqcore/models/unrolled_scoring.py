"""Score the default templates of a Chinese segmenter, with the loop over the templates unrolled.

The result is that of `weights.score_attributes`, in two thirds of the time. Four of the six groups
of templates have so few keys that an array can replace their hash lookups.
"""

from collections.abc import Sequence

import numpy as np

from seqcore.features.char_attributes import ATTRIBUTES, BEGINS, CHAR, COVERS, ENDS, SPACE, TYPE
from seqcore.features.hashing import KEY_SHIFT, ROW_MASK, mix_hash, probe_slot, probe_slots
from seqcore.features.templates import Templates, compute_hash_seed
from seqcore.runtime.arrays import Codes, Indices, Offsets, Scores, Slots, Weights
from seqcore.runtime.intrinsics import prefetch, store_sum_4_lanes
from seqcore.runtime.jit import inline, kernel, signed, unsigned
from seqcore.text.bies import LABEL_COUNT

# `score_unrolled` adds them in this order, on which the rounding of a score depends.
_TEMPLATE_NAMES = """
    char[-1] char char[1] char[-2]+char[-1] char[-1]+char char+char[1] char[1]+char[2]
    type[-1]+type+space type+type[1]+space[1] begins+ends+covers begins+ends+char
"""
_TERMS = Templates(_TEMPLATE_NAMES.split(), ATTRIBUTES).terms
_CHARACTER_SEED = compute_hash_seed((("char", 0),))
_PAIR_SEED = compute_hash_seed((("char", 0), ("char", 1)))
_TYPES_SEED = compute_hash_seed((("type", 0), ("type", 1), ("space", 1)))
_LENGTHS_SEED = compute_hash_seed((("begins", 0), ("ends", 0), ("covers", 0)))
_MATCH_SEED = compute_hash_seed((("begins", 0), ("ends", 0), ("char", 0)))

# The row table has three sections: for "char", and for two groups with three small attributes.
_CHARACTER_COUNT = 0x10000  # a higher code point needs a hash lookup
_VALUE_COUNT = 16  # each value of "type", "space", "begins", "ends" and "covers" is lower
_TYPES_START = _CHARACTER_COUNT
_LENGTHS_START = _TYPES_START + _VALUE_COUNT**3
_TABLE_LENGTH = _LENGTHS_START + _VALUE_COUNT**3

_PREFETCH_DISTANCE = 32  # positions


def build_row_table(templates: Templates, slots: Slots) -> Indices:
    """Return the `row_table` for `score_unrolled`. It is empty unless `templates` are the default.

    `slots` is `FeatureIndex.slots`.
    """
    return _fill_row_table(slots) if templates.terms == _TERMS else np.empty(0, np.int32)


@inline
def _find_row(slots: Slots, key: int) -> int:
    return signed(slots[probe_slot(slots, key, key, KEY_SHIFT)] & ROW_MASK)


@inline
def _hash_triple(seed: int, first: int, second: int, third: int) -> int:
    return mix_hash(mix_hash(mix_hash(seed, first), second), third)


@inline
def _get_triple_index(start: int, first: int, second: int, third: int) -> int:
    return unsigned(start + (first * _VALUE_COUNT + second) * _VALUE_COUNT + third)


@kernel
def _fill_row_table(slots: Slots) -> Indices:
    row_table = np.empty(_TABLE_LENGTH, np.int32)
    for code in range(_CHARACTER_COUNT):
        row_table[code] = _find_row(slots, mix_hash(_CHARACTER_SEED, code))
    for start, seed in ((_TYPES_START, _TYPES_SEED), (_LENGTHS_START, _LENGTHS_SEED)):
        for i in range(_VALUE_COUNT):
            for j in range(_VALUE_COUNT):
                for k in range(_VALUE_COUNT):
                    row = _find_row(slots, _hash_triple(seed, i, j, k))
                    row_table[_get_triple_index(start, i, j, k)] = row
    return row_table


@inline
def _get_character_row(row_table: Indices, slots: Slots, code: int) -> int:
    if code < _CHARACTER_COUNT:
        return signed(row_table[unsigned(code)])
    return _find_row(slots, mix_hash(_CHARACTER_SEED, code))


@inline
def _fill_keys(values: Codes, offsets: Offsets, keys: Codes) -> None:
    """Fill `keys` with each position's "begins+ends+char", and then with the pairs of characters.

    A sentence "ab" has the pairs 00, 0a, ab and b0, where 0 is padding. A last pair 00 follows.
    """
    position_count = values.shape[1]
    for t in range(position_count):
        begins = signed(values[BEGINS, t])
        keys[t] = _hash_triple(
            _MATCH_SEED, begins, signed(values[ENDS, t]), signed(values[CHAR, t])
        )
    padding_key = mix_hash(mix_hash(_PAIR_SEED, 0), 0)
    for i in range(len(offsets) - 1):
        shift = position_count + 2 * i + 1  # from a position to the pair that ends there
        keys[offsets[i] + shift - 1] = padding_key
        previous_code = 0
        for t in range(offsets[i], offsets[i + 1]):
            code = signed(values[CHAR, unsigned(t)])
            keys[unsigned(t + shift)] = mix_hash(mix_hash(_PAIR_SEED, previous_code), code)
            previous_code = code
        keys[offsets[i + 1] + shift] = mix_hash(mix_hash(_PAIR_SEED, previous_code), 0)
    keys[len(keys) - 1] = padding_key


@inline
def _prefetch_weights(
    weights: Weights, character_rows: Codes, rows: Slots, position: int, pair: int
) -> None:
    """Prefetch the blocks for `position`, and that of `rows[pair]`. A block can span two lines."""
    t = unsigned(min(position, len(character_rows) - 1))
    character_row = signed(character_rows[t])
    pair_row = rows[unsigned(min(pair, len(rows) - 1))]
    prefetch(weights, character_row * LABEL_COUNT)
    prefetch(weights, (character_row + 2) * LABEL_COUNT)
    prefetch(weights, pair_row * LABEL_COUNT)
    prefetch(weights, (pair_row + 3) * LABEL_COUNT)
    prefetch(weights, rows[t] * LABEL_COUNT)


@inline
def _fill_scores(
    values: Codes,
    offsets: Offsets,
    row_table: Indices,
    slots: Slots,
    weights: Weights,
    rows: Slots,
    character_rows: Codes,
    scores: Scores,
) -> None:
    """Fill `scores`, given the first row of the block of each key of `_fill_keys` in `rows`.

    `character_rows` has the same for each position's "char".
    """
    position_count = values.shape[1]
    padding_character = _get_character_row(row_table, slots, 0)
    for t in range(min(position_count, _PREFETCH_DISTANCE)):
        _prefetch_weights(weights, character_rows, rows, t, position_count + t + 1)
    for i in range(len(offsets) - 1):
        first = offsets[i]
        stop = offsets[i + 1]
        if first == stop:
            continue
        shift = position_count + 2 * i + 1
        # Each group's block for the previous position and this one. 0 is the value of padding.
        previous_character = padding_character
        character = signed(character_rows[first])
        types_index = _get_triple_index(_TYPES_START, 0, values[TYPE, first], values[SPACE, first])
        previous_types = signed(row_table[types_index])
        for position in range(first, stop):
            t = unsigned(position)
            pair = position + shift
            ahead = position + _PREFETCH_DISTANCE
            _prefetch_weights(weights, character_rows, rows, ahead, ahead + shift)
            next_character = padding_character
            next_type = 0
            next_space = 0
            if position + 1 < stop:
                next_character = signed(character_rows[t + unsigned(1)])
                next_type = signed(values[TYPE, t + unsigned(1)])
                next_space = signed(values[SPACE, t + unsigned(1)])
            types_index = _get_triple_index(_TYPES_START, values[TYPE, t], next_type, next_space)
            types = signed(row_table[types_index])
            lengths_index = _get_triple_index(
                _LENGTHS_START, values[BEGINS, t], values[ENDS, t], values[COVERS, t]
            )
            # A block has one row for each template of its group.
            template_rows: Sequence[int] = (
                previous_character,
                character + 1,
                next_character + 2,
                rows[unsigned(pair - 1)],
                rows[unsigned(pair)] + 1,
                rows[unsigned(pair + 1)] + 2,
                rows[unsigned(pair + 2)] + 3,
                previous_types,
                types + 1,
                signed(row_table[lengths_index]),
                rows[t],
            )
            store_sum_4_lanes(scores, position, weights, template_rows)
            previous_character = character
            character = next_character
            previous_types = types


@kernel
def score_unrolled(
    values: Codes, offsets: Offsets, row_table: Indices, slots: Slots, weights: Weights
) -> Scores:
    """Return each position's sum of `weights` over its features: (positions, 4).

    `values` has the attributes of the sentences at `offsets`. `row_table` is the result of
    `build_row_table` for `slots`.
    """
    position_count = values.shape[1]
    key_count = 2 * position_count + 2 * len(offsets) - 1
    buffers = np.empty((3, key_count), np.uint32)
    character_rows = buffers[2, :position_count]
    for t in range(position_count):  # in a loop of their own, these cache misses overlap
        character_rows[t] = _get_character_row(row_table, slots, signed(values[CHAR, t]))
    for row in character_rows[:_PREFETCH_DISTANCE]:  # they load during the hash lookups
        prefetch(weights, (row + 1) * LABEL_COUNT)
    keys = buffers[0]
    _fill_keys(values, offsets, keys)
    rows = np.empty(key_count, np.int64)
    probe_slots(slots, keys, keys, KEY_SHIFT, buffers[1], rows)
    for i in range(key_count):
        rows[i] &= ROW_MASK
    scores = np.empty((position_count, LABEL_COUNT))
    _fill_scores(values, offsets, row_table, slots, weights, rows, character_rows, scores)
    return scores
