"""Parsing of the probability tables that a user types."""

import pytest

from seqcore import Decoding, InputError
from seqcore.explain import textbook

ICE_CREAM_TABLES = textbook.load_cases()["ice-cream"].tables


def compute_viterbi_table(tables):
    return Decoding(textbook.parse_model(tables), ["3", "1"]).viterbi.table


def test_parser_accepts_tabs_fractions_decimal_commas_and_full_width_digits():
    pasted_tables = (
        "a\tH\tC\r\nStart\t4/5\t0,2\r\nC\t.5\t.5\r\nH\t０．６\t0.4\r\n\r\n\r\n"
        "b 3 1\nH .4 .2\nC .1 .5"
    )
    assert compute_viterbi_table(pasted_tables) == pytest.approx(
        compute_viterbi_table(ICE_CREAM_TABLES)
    )


@pytest.mark.parametrize(
    ("old_text", "new_text", "message"),
    [
        ("0.6", "x", "Line 3 of the tables"),
        ("0.6", "", "then 2 numbers"),
        ("start", "begin", "lacks a row or a column for “start”"),
        ("0.6", "6", "from 0 to 1"),
        (ICE_CREAM_TABLES, "", "Expected tables named A and B"),
    ],
)
def test_invalid_tables_raise_input_error(old_text, new_text, message):
    with pytest.raises(InputError, match=message):
        textbook.parse_model(ICE_CREAM_TABLES.replace(old_text, new_text))
