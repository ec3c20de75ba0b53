"""Validate and compare the names of students, annotators and classes."""

import unicodedata

from seqcore.errors import InputError
from seqcore.i18n import _

MAX_NAME_LENGTH = 40

_INVISIBLE_CATEGORIES = ("C", "Z")  # Unicode's control characters and separators


def validate_name(name: str) -> str:
    """Return `name` with single spaces, or raise `InputError` if it is blank, long or invisible."""
    name = " ".join(name.split())
    if not fold_name(name) or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise InputError(
            _("A name must have 1 to {limit} visible characters.", limit=MAX_NAME_LENGTH)
        )
    return name


def fold_name(name: str) -> str:
    """Return `name` without differences of case and width, and without invisible characters.

    The result is stored for each student, so it must not change.

    >>> fold_name("Ｌｉ Na")
    'lina'
    """
    return "".join(
        character
        for character in unicodedata.normalize("NFKC", name).casefold()
        if not unicodedata.category(character).startswith(_INVISIBLE_CATEGORIES)
    )
