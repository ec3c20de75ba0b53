"""Deterministic sampling, which bounds the cost of a measurement on a large corpus."""

import math
from collections.abc import Sequence


def sample_evenly[T](items: Sequence[T], max_count: int) -> Sequence[T]:
    """Return at most `max_count` of `items`, at equal intervals from the first.

    >>> sample_evenly("abcdefg", 3)
    'adg'
    """
    stride = max(math.ceil(len(items) / max_count), 1)
    return items[::stride]
