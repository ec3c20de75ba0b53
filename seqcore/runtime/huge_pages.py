"""Allocate large lookup tables in huge pages, in which random access has fewer TLB misses."""

import math

import numpy as np
from numpy.typing import NDArray

_HUGE_PAGE_BYTES = 2 << 20


def allocate_table[T: np.generic](shape: tuple[int, ...], dtype: type[T]) -> NDArray[T]:
    """Return zeros of `shape` and `dtype`. A large array starts at the boundary of a huge page."""
    byte_count = math.prod(shape) * np.dtype(dtype).itemsize
    if byte_count < _HUGE_PAGE_BYTES:
        return np.zeros(shape, dtype)
    # NumPy requests huge pages for 4 MB or more, but Linux grants only those that lie wholly inside
    # the allocation. The unused margins are never touched, so they take no memory.
    buffer = np.zeros(byte_count + 2 * _HUGE_PAGE_BYTES, np.uint8)
    start = -buffer.ctypes.data % _HUGE_PAGE_BYTES
    return buffer[start : start + byte_count].view(dtype).reshape(shape)
