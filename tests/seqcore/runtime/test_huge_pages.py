import numpy as np
import pytest

from seqcore.runtime.huge_pages import allocate_table


@pytest.mark.parametrize("shape", [(0,), (3, 4), (200_001, 4)])
def test_table_is_a_writable_contiguous_array_of_zeros(shape):
    table = allocate_table(shape, np.float32)
    assert np.array_equal(table, np.zeros(shape))
    assert table.dtype == np.float32
    assert table.flags.carray


def test_large_table_starts_at_a_huge_page():
    assert allocate_table((1 << 18,), np.int64).ctypes.data % (2 << 20) == 0
