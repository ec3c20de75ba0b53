"""Convert the collections that callers pass, such as generators, arrays and Series, to lists."""

import reprlib
from collections.abc import Iterable, Mapping, Set
from typing import Any

lazy import pandas as pd  # type: ignore[import-untyped]

from seqcore.errors import InputError
from seqcore.i18n import _


def to_list(values: Iterable[Any], name: str) -> list[Any]:
    """Return the items of `values`, the argument called `name`, in order.

    Raise `InputError` if iterating over `values` would give characters, keys or column names.
    """
    if type(values) is list:
        return values
    if hasattr(values, "columns"):
        message = _(
            "expected {name} to be a list, got a table with the columns {columns}: pass one column",
            name=name,
            columns=reprlib.repr(list(values.columns)),
        )
        raise InputError(message)
    # Unlike iteration, `tolist` converts NumPy's scalars to Python's.
    items = values.tolist() if hasattr(values, "tolist") else values
    if isinstance(items, str | bytes | Mapping | Set) or not isinstance(items, Iterable):
        message = _("expected {name} to be a list, got {value}")
        raise InputError(message.format(name=name, value=reprlib.repr(items)))
    return list(items)


def to_strings(values: Iterable[str], name: str) -> list[str]:
    """Return `to_list(values, name)`, or raise `InputError` if an item is not a string."""
    strings = to_list(values, name)
    try:
        "".join(strings)  # tests the types many times faster than a loop
    except TypeError:
        for index, value in enumerate(strings):
            validate_string(value, f"{name}[{index}]")
    return strings


def to_tags(values: Iterable[str | None], name: str) -> list[str | None]:
    """Return the tags in `values`, the argument called `name`. A missing value becomes None."""
    tags = to_list(values, name)
    if set(map(type, tags)) <= {str, type(None)}:
        return tags
    return [_to_tag(tag, f"{name}[{index}]") for index, tag in enumerate(tags)]


def _to_tag(value: Any, name: str) -> str | None:
    if isinstance(value, str):
        return str(value)  # converts `np.str_`
    # pandas stores a missing string as NaN or NA. For a list, `isna` returns an array.
    if pd.isna(value) is not True:
        validate_string(value, name)
    return None


def validate_string(value: object, name: str) -> None:
    """Raise `InputError` unless `value`, the argument called `name`, is a string."""
    if not isinstance(value, str):
        message = _("expected {name} to be a string, got {value}")
        raise InputError(message.format(name=name, value=reprlib.repr(value)))
