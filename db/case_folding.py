"""Search patterns that ignore letter case, whatever the locale of the database is."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator

_CASED_CODE_POINT_LIMIT = 0x20000  # only Unicode's first two planes have cased letters
_MAX_EXPANSION_LENGTH = 3  # "ﬃ" folds to "ffi"


def fold_case(text: str) -> str:
    """Return the Unicode case folding of `text`, in which Turkish "İ" and "ı" also become "i".

    >>> fold_case("İzmir Straße")
    'izmir strasse'
    """
    return text.replace("İ", "I").upper().casefold()


@functools.cache
def _index_by_folding() -> dict[str, str]:
    """Return the other characters that fold to each key."""
    variants = defaultdict[str, str](str)
    for character in map(chr, range(_CASED_CODE_POINT_LIMIT)):
        folded = fold_case(character)
        if folded != character:
            variants[folded] += character
    return dict(variants)


def build_caseless_pattern(text: str) -> str:
    r"""Return a pattern for `text` in any letter case. Python and PostgreSQL both accept it.

    >>> build_caseless_pattern("Maß.")
    '[mM][aA](?:[ßẞ]|[sSſ][sSſ])\\.'
    """
    return "".join(map(_build_unit_pattern, _iter_units(text)))


def build_like_filter(text: str) -> str:
    r"""Return a LIKE pattern that finds a superset of the matches of `build_caseless_pattern`.

    It assumes a LIKE that ignores ASCII case, and whose escape character is a backslash.

    >>> build_like_filter("Café 5%")
    '%caf_% 5\\%%'
    """
    parts = []
    for unit in _iter_units(text):
        has_only_ascii_variants = _index_by_folding().get(unit, "").isascii()
        parts.append(re.sub(r"[%_\\]", r"\\\g<0>", unit) if has_only_ascii_variants else "_%")
    return f"%{''.join(parts)}%"


def _iter_units(text: str) -> Iterator[str]:
    """Yield the folding of `text`, in the longest parts that one character can fold to."""
    folded = fold_case(text)
    while folded:
        length = _get_expansion_length(folded)
        yield folded[:length]
        folded = folded[length:]


def _get_expansion_length(folded: str) -> int:
    lengths = range(2, min(len(folded), _MAX_EXPANSION_LENGTH) + 1)
    return max((n for n in lengths if folded[:n] in _index_by_folding()), default=1)


def _build_unit_pattern(folded: str) -> str:
    variants = _index_by_folding().get(folded)
    if not variants:
        return re.escape(folded)
    if len(folded) == 1:
        return f"[{folded}{variants}]"
    expanded = _build_unit_pattern(folded[0]) + build_caseless_pattern(folded[1:])
    return f"(?:[{variants}]|{expanded})"
