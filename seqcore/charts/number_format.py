"""Formatting of numbers in the notation of textbooks."""

import math

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MAX_POSITIONAL_LOG = 9.2  # just under log(10,000)
_ROUNDING_TOLERANCE = 2e-5  # in log10 units: a mantissa of 9.9996 rounds to the next power of 10
_MIN_NONZERO_PROBABILITY = 1e-300
_MIN_CERTAIN_PROBABILITY = 1 - 1e-14


def format_subscript(index: int) -> str:
    """Return `index` in subscript digits."""
    return str(index).translate(_SUBSCRIPTS)


def format_score(value: float) -> str:
    """Return `value` with two decimals, a typographic minus sign, and ∞ for infinity."""
    return f"{value:z.2f}".replace("-", "−").replace("inf", "∞")


def format_signed(value: float) -> str:
    """Return `value` with two decimals and an explicit sign."""
    return f"{value:+z.2f}".replace("-", "−")


def format_exponential(log_value: float) -> str:
    """Return exp(`log_value`) to four significant digits, even outside the range of a float.

    >>> format_exponential(-1000)
    '5.076×10⁻⁴³⁵'
    """
    if log_value == -math.inf:
        return "0"
    if abs(log_value) < _MAX_POSITIONAL_LOG:
        return f"{math.exp(log_value):.4g}"
    exponent = math.floor(log_value / math.log(10) + _ROUNDING_TOLERANCE)
    mantissa = math.exp(log_value - exponent * math.log(10))
    return f"{mantissa:.4g}×10{str(exponent).translate(_SUPERSCRIPTS)}"


def format_probability(probability: float) -> str:
    """Return `probability` with three decimals, or as a bound if it would round to 0 or 1."""
    if _MIN_NONZERO_PROBABILITY < probability < 0.0005:
        return "<0.001"
    if 0.9995 <= probability < _MIN_CERTAIN_PROBABILITY:
        return ">0.999"
    return f"{probability:.3f}"
