"""Text in an exported CSV file must not run as a spreadsheet formula."""

import csv
import io

from seqcore.formats.tables import to_csv


def test_text_that_starts_like_a_formula_gets_an_apostrophe():
    text = to_csv([["=1+1", "@a", "-x", "a,b", -1.5]]).removeprefix("\ufeff")
    [row] = csv.reader(io.StringIO(text))
    assert row == ["'=1+1", "'@a", "'-x", "a,b", "-1.5"]
