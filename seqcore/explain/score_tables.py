"""Parse the tables of numbers that a user types or pastes from a spreadsheet.

A table's first line has its name and the names of its columns. Each further line has the name of
a row and its numbers. A blank line separates two tables.
"""

import re
import unicodedata
from typing import NamedTuple

import numpy as np

from seqcore.errors import InputError
from seqcore.formats.lines import iter_numbered_lines
from seqcore.i18n import _, ngettext
from seqcore.runtime.arrays import Scores

_TABLE_NAMES = frozenset({"a", "b", "s", "t"})
# The row "start" and the column "end" may be typed in any letter case.
_RESERVED_NAMES = re.compile(r"^\s*start\b|\bend\s*$", re.IGNORECASE)


class ScoreTable(NamedTuple):
    """A table with named rows and columns."""

    name: str
    columns: list[str]
    rows: dict[str, list[float]]

    def select_values(self, row_names: list[str], column_names: list[str]) -> Scores:
        """Return the (row_names, column_names) values. A missing name raises `InputError`."""
        missing_names = [name for name in row_names if name not in self.rows]
        missing_names += [name for name in column_names if name not in self.columns]
        if missing_names:
            raise InputError(
                _(
                    "Table {table} lacks a row or a column for “{name}”.",
                    table=self.name,
                    name=missing_names[0],
                )
            )
        values = np.array([self.rows[name] for name in row_names])
        values = values.reshape(len(row_names), len(self.columns))  # also if there are no rows
        return values[:, [self.columns.index(name) for name in column_names]]


def parse_tables(text: str) -> list[ScoreTable]:
    """Return the tables in `text`. An invalid row raises `InputError`."""
    tables: list[ScoreTable] = []
    follows_blank_line = True
    for line_number, line in iter_numbered_lines(unicodedata.normalize("NFKC", text)):
        fields = _RESERVED_NAMES.sub(lambda match: match[0].lower(), line).split()
        if fields:
            name, *cells = fields
            if not tables or (follows_blank_line and name.lower() in _TABLE_NAMES):
                tables.append(ScoreTable(name, cells, {}))
            else:
                _add_row(tables[-1], name, cells, line_number)
        follows_blank_line = not fields
    return tables


def _add_row(table: ScoreTable, name: str, cells: list[str], line_number: int) -> None:
    try:
        values = [_parse_number(cell) for cell in cells]
    except ValueError, ZeroDivisionError:
        values = []
    if len(values) != len(table.columns) or name in table.rows:
        raise InputError(
            ngettext(
                "Line {line} of the tables: expected a new row’s name, then {count} number.",
                "Line {line} of the tables: expected a new row’s name, then {count} numbers.",
                len(table.columns),
                line=line_number,
            )
        )
    table.rows[name] = values


def _parse_number(text: str) -> float:
    """Return the value of a decimal or a fraction, which may use "−" and a decimal comma."""
    numerator, slash, denominator = text.replace("−", "-").replace(",", ".").partition("/")
    return float(numerator) / float(denominator) if slash else float(numerator)
