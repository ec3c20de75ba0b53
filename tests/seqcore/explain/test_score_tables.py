import pytest

from seqcore import InputError
from seqcore.explain import textbook
from seqcore.explain.score_tables import parse_tables


def test_values_are_selected_by_row_and_column_name():
    [table] = parse_tables("A H End\nSTART 1/4 0\nH −0,5 2")
    values = table.select_values(["H", "start"], ["end", "H"])
    assert values.tolist() == [[2, -0.5], [0, 0.25]]


def test_an_extra_table_without_columns_raises_input_error():
    tables = textbook.load_cases()["ice-cream"].tables
    with pytest.raises(InputError, match="Expected tables named A and B"):
        textbook.parse_model(f"{tables}\nt\n")
