"""Formatting of numbers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqcore.charts.number_format import format_exponential
from tests.support.figures import parse_number


@given(st.floats(-5000, 5000))
def test_exponential_has_four_significant_digits(log_value):
    mantissa, _separator, exponent = format_exponential(log_value).partition("×10")
    parsed_log = np.log(float(mantissa)) + parse_number(exponent or "0") * np.log(10)
    assert parsed_log == pytest.approx(log_value, abs=6e-4)
    assert not exponent or 1 <= float(mantissa) < 10
