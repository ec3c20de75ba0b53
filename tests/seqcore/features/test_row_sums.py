"""The vector intrinsics that sum the weight rows of a position's features."""

import numpy as np
import pytest

from seqcore.features.hashing import RESERVED_ROW_COUNT, ROW_MASK, FeatureIndex, find_rows
from seqcore.models.weights import WeightTable, sum_rows


@pytest.mark.parametrize("label_count", [1, 4, 5, 17, 21, 49])
def test_vectorized_row_sums_equal_numpy(label_count):
    rng = np.random.default_rng(0)
    weights = WeightTable.create_zeros(FeatureIndex(), label_count).weights
    weights[:RESERVED_ROW_COUNT] = rng.integers(-9, 9, (RESERVED_ROW_COUNT, label_count))
    rows = rng.integers(0, RESERVED_ROW_COUNT, (7, 3), dtype=np.int32)
    assert np.array_equal(sum_rows(weights, rows), weights[rows].sum(axis=1))


def test_index_gives_a_contested_home_slot_to_the_more_frequent_key():
    keys = np.array([1, 2], np.uint32)  # both have the home slot 0
    row_counts = np.array([0] * RESERVED_ROW_COUNT + [1, 50], np.uint16)
    index = FeatureIndex.from_entries(keys, np.ones(2, np.uint8), row_counts)
    assert index.slots[0] & ROW_MASK == RESERVED_ROW_COUNT + 1
    assert find_rows(index.slots, keys).tolist() == [RESERVED_ROW_COUNT, RESERVED_ROW_COUNT + 1]
