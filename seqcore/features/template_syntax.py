"""The syntax of a feature template, such as `suffix3`, `char[-1]+char` or `bias`."""

import difflib
import re
from collections.abc import Sequence

from seqcore.errors import InputError
from seqcore.features.hashing import MAX_TEMPLATE_OFFSET
from seqcore.i18n import _

# A parsed template: an (attribute, offset) pair for each term. The bias has no terms.
# `repr` of the terms seeds the feature hashes, so they must remain plain tuples of str and int.
type Terms = tuple[tuple[str, int], ...]

_TERM_SEPARATOR = re.compile(r"\+(?![^\[]*\])")  # a "+" that is not inside brackets
_TERM = re.compile(r"\s*(?P<attribute>\w+)\s*(?:\[\s*(?P<offset>[+-]?\d+)\s*\])?\s*")


def parse_template(template: str, attribute_names: Sequence[str]) -> Terms:
    """Return the terms of `template`, whose attributes must be in `attribute_names`.

    Raise `InputError` if the template is invalid.

    >>> parse_template("char[-1] + type", ["char", "type"])
    (('char', -1), ('type', 0))
    """
    if template.strip().lower() == "bias":
        return ()
    return tuple(_parse_term(term, attribute_names) for term in _TERM_SEPARATOR.split(template))


def _parse_term(term: str, attribute_names: Sequence[str]) -> tuple[str, int]:
    match = _TERM.fullmatch(term)
    if not match:
        raise InputError(
            _(
                "expected an attribute and an optional offset, as in word[-1], got {term!r}",
                term=term.strip(),
            )
        )
    attribute = match["attribute"].lower()
    if attribute not in attribute_names:
        raise InputError(_describe_unknown_attribute(match["attribute"], attribute_names))
    offset = int(match["offset"] or 0)
    if abs(offset) > MAX_TEMPLATE_OFFSET:
        raise InputError(
            _(
                "expected an offset from -{max_offset} to {max_offset}, got {term!r}",
                max_offset=MAX_TEMPLATE_OFFSET,
                term=term.strip(),
            )
        )
    return attribute, offset


def _describe_unknown_attribute(name: str, attribute_names: Sequence[str]) -> str:
    suggestions = difflib.get_close_matches(name.lower(), attribute_names, n=1)
    if suggestions:
        return _(
            "unknown attribute {name!r}: did you mean {suggestion}?",
            name=name,
            suggestion=suggestions[0],
        )
    choices = ", ".join(attribute_names)
    return _("unknown attribute {name!r}: expected {choices}", name=name, choices=choices)
