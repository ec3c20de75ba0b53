"""Validate a model's stored arrays. Kernels check no bounds, so they must never get invalid ones.

Each function raises `InputError`. Hash tables and tries are not stored: they are rebuilt from
keys and words, so their invariants follow from those of the arrays.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seqcore.errors import InputError
from seqcore.features.hashing import RESERVED_ROW_COUNT, FeatureIndex
from seqcore.features.lexicon import Lexicon
from seqcore.features.training_lexicon import deserialize_lexicon
from seqcore.i18n import _
from seqcore.models.metadata import ModelMetadata
from seqcore.models.weights import WeightTable
from seqcore.runtime.arrays import Bytes, Codes, Scores, Tensors

MAX_MAGNITUDE = 1e15  # far above any weight or count, and no sum of such numbers overflows
FLOAT_DTYPES = (np.float16, np.float32)
_UNSIGNED_DTYPES = (np.uint8, np.uint16, np.uint32)
_FLOAT16_EXPONENT_MASK = 0x7C00  # all of these bits are set in NaN and ±∞


def get_tensor(
    tensors: Tensors,
    name: str,
    dtypes: Sequence[type[np.generic]],
    shape: tuple[int | None, ...] = (None,),
) -> NDArray[Any]:
    """Return the tensor `name`, which must have one of `dtypes` and `shape`. None is any length."""
    if name not in tensors:
        raise InputError(_("the tensor {name!r} is missing", name=name))
    tensor = tensors[name]
    if tensor.dtype not in dtypes:
        message = _("expected the tensor {name!r} to have the type {expected}, got {actual}")
        expected = ", ".join(dtype.__name__ for dtype in dtypes)
        raise InputError(message.format(name=name, expected=expected, actual=tensor.dtype))
    has_shape = tensor.ndim == len(shape) and all(
        expected in (None, actual) for expected, actual in zip(shape, tensor.shape, strict=True)
    )
    if not has_shape:
        message = _("expected {name} of shape {expected}, got {actual}")
        raise InputError(message.format(name=name, expected=shape, actual=tensor.shape))
    return tensor


def check_range(name: str, values: NDArray[Any], minimum: float, maximum: float) -> None:
    """Require each of `values`, from the tensor `name`, to be from `minimum` to `maximum`."""
    if not values.size:
        return
    if values.dtype == np.float16:
        values = values.astype(np.float32)  # NumPy has no fast reduction of 16-bit floats
    for value in (values.min().item(), values.max().item()):
        if not minimum <= value <= maximum:  # also true for NaN
            message = _(
                "expected values from {minimum:g} to {maximum:g} in the tensor {name!r},"
                " got {value:g}",
                minimum=minimum,
                maximum=maximum,
                name=name,
                value=value,
            )
            raise InputError(message)


def check_finite(name: str, values: NDArray[Any]) -> None:
    """Require `values`, from the tensor `name`, to have magnitudes of at most `MAX_MAGNITUDE`."""
    if values.dtype == np.float16:  # testing the bits is several times faster than converting
        exponents = values.view(np.uint16) & _FLOAT16_EXPONENT_MASK
        if exponents.max(initial=0) < _FLOAT16_EXPONENT_MASK:
            return
    check_range(name, values, -MAX_MAGNITUDE, MAX_MAGNITUDE)


def get_label_matrix(tensors: Tensors, name: str, metadata: ModelMetadata) -> Scores:
    """Return the tensor `name`, which has a row and a column for each label and for the edges."""
    size = len(metadata.labels) + 1
    return get_tensor(tensors, name, [np.float64], (size, size))


def load_transitions(tensors: Tensors, name: str, metadata: ModelMetadata) -> Scores:
    """Return the transition scores `name`, which are −∞ exactly where the task forbids a pair."""
    transitions = get_label_matrix(tensors, name, metadata)
    is_legal = np.isfinite(metadata.create_transitions())
    check_finite(name, transitions[is_legal])
    check_range(name, transitions[~is_legal], -np.inf, -np.inf)
    return transitions


def load_training_lexicon(tensors: Tensors, name: str) -> Lexicon | None:
    """Return the lexicon in the tensor `name`, or None if there is no such tensor."""
    if name not in tensors:
        return None
    return deserialize_lexicon(get_tensor(tensors, name, [np.uint8]))


def load_feature_index(tensors: Tensors, prefix: str) -> FeatureIndex:
    """Return the index whose keys and block sizes are stored under `prefix`."""
    keys, block_sizes = _get_index_entries(tensors, prefix)
    index = FeatureIndex.from_entries(keys, block_sizes)
    _check_distinct_keys(index, prefix)
    return index


def load_weight_table(
    tensors: Tensors, prefix: str, width: int, *, holds_counts: bool = False
) -> WeightTable:
    """Return the table of `width` columns that `WeightTable.to_tensors` stored under `prefix`.

    With `holds_counts`, no weight may be negative.
    """
    _keys, block_sizes = _get_index_entries(tensors, prefix)
    row_count = RESERVED_ROW_COUNT + int(block_sizes.sum())
    get_tensor(tensors, f"{prefix}.counts", [np.uint16], (row_count,))

    lengths_name = f"{prefix}.lengths"
    row_lengths = get_tensor(tensors, lengths_name, _UNSIGNED_DTYPES, (row_count,))
    check_range(lengths_name, row_lengths, 0, width)
    check_range(lengths_name, row_lengths[:RESERVED_ROW_COUNT], 0, 0)  # for unknown features
    shape = (int(row_lengths.sum()),)

    columns_name = f"{prefix}.labels"
    columns = get_tensor(tensors, columns_name, _UNSIGNED_DTYPES, shape)
    check_range(columns_name, columns, 0, width - 1)

    values_name = f"{prefix}.values"
    values = get_tensor(tensors, values_name, FLOAT_DTYPES, shape)
    check_finite(values_name, values)
    if holds_counts:
        check_range(values_name, values, 0, MAX_MAGNITUDE)

    table = WeightTable.from_tensors(tensors, prefix, width)
    _check_distinct_keys(table.index, prefix)
    return table


def _get_index_entries(tensors: Tensors, prefix: str) -> tuple[Codes, Bytes]:
    keys = get_tensor(tensors, f"{prefix}.keys", [np.uint32])
    sizes_name = f"{prefix}.sizes"
    block_sizes = get_tensor(tensors, sizes_name, [np.uint8], keys.shape)
    check_range(sizes_name, block_sizes, 1, RESERVED_ROW_COUNT)
    return keys, block_sizes


def _check_distinct_keys(index: FeatureIndex, prefix: str) -> None:
    # Equal keys share a slot, in which their row numbers combine to one that may be out of bounds.
    if np.count_nonzero(index.slots) != index.key_count:
        name = f"{prefix}.keys"
        raise InputError(_("the tensor {name!r} has duplicate keys", name=name))
