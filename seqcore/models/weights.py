"""A table with a row of weights for each feature, and the kernels that sum its rows.

Each key of the table's index owns a block of consecutive rows.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from seqcore.features.extractor import FeatureExtractor
from seqcore.features.hashing import RESERVED_ROW_COUNT, FeatureIndex
from seqcore.features.templates import lookup_feature_rows
from seqcore.runtime.arrays import Bytes, Codes, Indices, Offsets, Scores, Slots, Tensors, Weights
from seqcore.runtime.huge_pages import allocate_table
from seqcore.runtime.intrinsics import add_4_lanes, add_16_lanes, prefetch
from seqcore.runtime.jit import kernel, unsigned
from seqcore.text.batch import Batch

# Padding keeps two reads in bounds: that of a vector which is wider than a row, and that of a
# block whose key has the same hash as the key of a shorter block.
_PADDING_ROW_COUNT = 16 + RESERVED_ROW_COUNT
_SCORE_PADDING_ROW_COUNT = 4  # a vector store can run past the last row of scores

_BIES_LABEL_COUNT = 4
_PREFETCH_DISTANCE = 8  # positions
_PREFETCH_CHUNK_SIZE = 512  # positions, for rows of `_BIES_LABEL_COUNT` weights
_PREFETCH_ROW_STRIDE = 3

_MIN_PRUNED_ROW_COUNT = 20_000
_PRUNING_CHUNK_SIZE = 20_000  # rows
_MAX_FLOAT16 = 6e4  # rounded down
_MAX_STORED_COUNT = 65_535

# Suffixes of the tensor names, which are part of the model format.
_KEYS_SUFFIX = ".keys"
_BLOCK_SIZES_SUFFIX = ".sizes"
_ROW_LENGTHS_SUFFIX = ".lengths"
_COLUMNS_SUFFIX = ".labels"
_VALUES_SUFFIX = ".values"
_COUNTS_SUFFIX = ".counts"


@dataclass(slots=True)
class WeightTable:
    """The weights and the training count of each feature in `index`."""

    index: FeatureIndex
    weights: Weights  # (rows, width); the width is usually the label count
    counts: Indices  # (rows,) how often each feature occurred in training

    @classmethod
    def create_zeros(cls, index: FeatureIndex, width: int) -> Self:
        """Return a table with `width` zero weights for each row of `index`."""
        row_count = index.row_count + _PADDING_ROW_COUNT
        weights = allocate_table((row_count, width), np.float32)
        return cls(index, weights, np.zeros(row_count, np.int32))

    def score_batch(self, extractor: FeatureExtractor, batch: Batch) -> Scores:
        """Return the summed weights of the features that `extractor` finds: (positions, width)."""
        attributes = extractor.extract_attributes(batch)
        return score_attributes(
            attributes, batch.offsets, extractor.templates.plan, self.index.slots, self.weights
        )

    def add_keys(self, keys: Codes, block_sizes: Indices) -> None:
        """Add zero weights for the new `keys`. Each key in `keys[i]` gets `block_sizes[i]` rows."""
        self.index.add_keys(keys, block_sizes)
        self.grow_to_index()

    def grow_to_index(self) -> None:
        """Add zero weights for the rows that were added to the index."""
        missing_count = self.index.row_count + _PADDING_ROW_COUNT - len(self.counts)
        if missing_count > 0:
            added_count = missing_count + len(self.counts) // 2  # geometric growth
            self.weights = np.pad(self.weights, ((0, added_count), (0, 0)))
            self.counts = np.pad(self.counts, (0, added_count))

    def add_table(self, other: WeightTable) -> WeightTable:
        """Return a new table with the features of both, their summed weights and larger counts."""
        index = FeatureIndex.from_entries(*self.index.get_entries())
        merged = WeightTable(index, self.weights, self.counts)
        other_keys, other_sizes = other.index.get_entries()
        for block_size in np.unique(other_sizes).tolist():
            keys = other_keys[None, other_sizes == block_size]
            merged.add_keys(keys, np.array([block_size], np.int32))
        merged.weights = merged.weights.copy()
        merged.counts = merged.counts.copy()

        merged_keys, merged_sizes = merged.index.get_entries()
        key_order = np.argsort(merged_keys)
        block_indices = key_order[np.searchsorted(merged_keys, other_keys, sorter=key_order)]
        target_starts = _compute_block_starts(merged_sizes)[block_indices]
        block_shifts = target_starts - _compute_block_starts(other_sizes)
        source_rows = np.arange(RESERVED_ROW_COUNT, other.index.row_count)
        target_rows = source_rows + np.repeat(block_shifts, other_sizes)
        np.add.at(merged.weights, target_rows, other.weights[source_rows])
        np.maximum.at(merged.counts, target_rows, other.counts[source_rows])
        return merged

    def prune_weights(self, threshold: float) -> Self:
        """Return a copy without the weights whose magnitude is at most `threshold`.

        Keys with no weights left are removed. The other weights are rounded to 16-bit precision.
        """
        if self.index.row_count < _MIN_PRUNED_ROW_COUNT:
            threshold = 0.0  # there is little to save, and a tiny corpus gives only small weights
        keys, block_sizes = self.index.get_entries()
        feature_rows = slice(RESERVED_ROW_COUNT, self.index.row_count)
        weights = self.weights[feature_rows]
        has_large_weight = np.maximum(weights.max(axis=1), -weights.min(axis=1)) > threshold
        is_kept_key = np.logical_or.reduceat(has_large_weight, _compute_block_starts(block_sizes))
        kept_rows = np.flatnonzero(np.repeat(is_kept_key, block_sizes))

        index = FeatureIndex.from_entries(keys[is_kept_key], block_sizes[is_kept_key])
        pruned = self.create_zeros(index, weights.shape[1])
        target_rows = slice(RESERVED_ROW_COUNT, -_PADDING_ROW_COUNT)
        target_weights = pruned.weights[target_rows]
        for start in range(0, len(kept_rows), _PRUNING_CHUNK_SIZE):  # chunks limit peak memory
            stop = start + _PRUNING_CHUNK_SIZE
            chunk = weights[kept_rows[start:stop]]
            is_large = np.abs(chunk) > threshold
            large_weights = (chunk * is_large).clip(-_MAX_FLOAT16, _MAX_FLOAT16)
            target_weights[start:stop] = large_weights.astype(np.float16)
        pruned.counts[target_rows] = self.counts[feature_rows][kept_rows]
        return pruned

    def to_tensors(self, prefix: str) -> Tensors:
        """Return the table as sparse rows, in tensors whose names start with `prefix`.

        The weights are stored in 16 bits if that is exact.
        """
        keys, block_sizes = self.index.get_entries()
        weights = self.weights[: self.index.row_count]
        # `np.nonzero` takes several times as long on a matrix of floats.
        rows, columns = np.divmod(np.flatnonzero(weights != 0), weights.shape[1])
        values = weights[rows, columns]
        half_values = values.clip(-_MAX_FLOAT16, _MAX_FLOAT16).astype(np.float16)
        column_dtype = np.min_scalar_type(weights.shape[1])
        row_lengths = np.bincount(rows, minlength=len(weights))
        counts = self.counts[: len(weights)].clip(max=_MAX_STORED_COUNT)
        return {
            prefix + _KEYS_SUFFIX: keys,
            prefix + _BLOCK_SIZES_SUFFIX: block_sizes,
            prefix + _ROW_LENGTHS_SUFFIX: row_lengths.astype(column_dtype),
            prefix + _COLUMNS_SUFFIX: columns.astype(column_dtype),
            prefix + _VALUES_SUFFIX: half_values if np.array_equal(half_values, values) else values,
            prefix + _COUNTS_SUFFIX: counts.astype(np.uint16),
        }

    @classmethod
    def from_tensors(cls, tensors: Tensors, prefix: str, width: int) -> Self:
        """Return the table of `width` columns that `to_tensors` stored under `prefix`."""
        keys = tensors[prefix + _KEYS_SUFFIX]
        counts = tensors[prefix + _COUNTS_SUFFIX]
        index = FeatureIndex.from_entries(keys, tensors[prefix + _BLOCK_SIZES_SUFFIX], counts)
        table = cls.create_zeros(index, width)
        rows = np.repeat(np.arange(index.row_count), tensors[prefix + _ROW_LENGTHS_SUFFIX])
        columns = tensors[prefix + _COLUMNS_SUFFIX]
        table.weights[rows, columns] = tensors[prefix + _VALUES_SUFFIX]
        table.counts[: index.row_count] = counts
        return table


def _compute_block_starts(block_sizes: Bytes) -> Offsets:
    return np.cumsum(block_sizes, dtype=np.int64) - block_sizes


@kernel
def sum_rows(weights: Weights, rows: Indices) -> Scores:
    """Return each position's sum of `weights` over `rows`, which is (positions, templates)."""
    return _sum_selected_rows(weights, rows, np.arange(len(rows)), np.arange(rows.shape[1]))


@kernel
def score_attributes(
    attributes: Codes, offsets: Offsets, plan: Offsets, slots: Slots, weights: Weights
) -> Scores:
    """Return each position's sum of `weights` over its features: (positions, width).

    The templates in `plan` combine `attributes` into features, which are looked up in `slots`.
    """
    rows, padded_positions = lookup_feature_rows(attributes, offsets, plan, slots)
    # The short rows of one block are adjacent, so prefetching every third also loads the others.
    template_count = plan[0, 1]
    templates = np.empty(template_count, np.int64)
    prefetch_count = 0
    for template in range(template_count):
        index_in_block = plan[1 + template, 1]
        if index_in_block % _PREFETCH_ROW_STRIDE == 0:
            templates[prefetch_count] = template
            prefetch_count += 1
    prefetched_templates = templates[:prefetch_count]
    return _sum_selected_rows(weights, rows, padded_positions, prefetched_templates)


@kernel
def _sum_selected_rows(
    weights: Weights, rows: Indices, positions: Codes | Offsets, prefetched_templates: Offsets
) -> Scores:
    """Return scores[t, j] = Σₖ weights[rows[positions[t], k], j]."""
    width = weights.shape[1]
    position_count = len(positions)
    scores = np.empty((position_count + _SCORE_PADDING_ROW_COUNT, width))
    if width == _BIES_LABEL_COUNT:  # a row is one vector, so many rows can be prefetched
        for start in range(0, position_count, _PREFETCH_CHUNK_SIZE):
            chunk = positions[start : start + _PREFETCH_CHUNK_SIZE]
            for k in prefetched_templates:
                for position in chunk:
                    prefetch(weights, rows[unsigned(position), unsigned(k)] * _BIES_LABEL_COUNT)
            for t in range(len(chunk)):
                add_4_lanes(scores, weights, rows, chunk[t], start + t, 0)
        return scores[:position_count]
    for t in range(position_count):
        if t + _PREFETCH_DISTANCE < position_count:
            for k in range(rows.shape[1]):
                prefetch(weights, rows[unsigned(positions[t + _PREFETCH_DISTANCE]), k] * width)
        j = 0
        while width - j > 4:
            add_16_lanes(scores, weights, rows, positions[t], t, j)
            j += 16
        if j < width:
            add_4_lanes(scores, weights, rows, positions[t], t, j)
    return scores[:position_count]
