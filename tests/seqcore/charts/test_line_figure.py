"""Line charts."""

import pytest

from seqcore.charts.line_figure import Series, plot_lines
from seqcore.charts.style import PALETTES
from tests.support.chart_rendering import render_svg


def plot_values(*value_lists, **options):
    all_series = [
        Series(f"column {i}", f"line {i}", values) for i, values in enumerate(value_lists)
    ]
    return plot_lines("test", all_series, title="Title", x_title="X", x_column_name="x", **options)


def test_table_pads_the_shorter_series():
    expected = [("x", "column 0", "column 1"), [1, 3.0, 5.0], [2, 4.0, ""]]
    assert plot_values([3.0, 4.0], [5.0]).table == expected


@pytest.mark.parametrize("values", [[95.5], [0.0, 0.0], [1.0, 2e6]])
def test_single_constant_and_large_values_render(values):
    svg = render_svg(plot_values(values))
    assert svg.count('aria-label="line 0, x ') == len(values)
    assert "NaN" not in svg


def test_log_scale_plots_powers_of_ten_and_tabulates_logarithms():
    figure = plot_values([0.0, -3.0], first_x=0, log_scale=True)
    assert [point["y"] for point in figure.datasets["points"]] == pytest.approx([1, 0.001])
    assert figure.table[1:] == [[0, 0.0], [1, -3.0]]
    assert ">0.01<" in render_svg(figure)


def test_spec_does_not_depend_on_the_values():
    assert plot_values([1.0]).get_custom_spec() == plot_values([1.0, 9.0]).get_custom_spec()


def test_dark_chart_uses_only_the_dark_palette():
    svg = render_svg(plot_values([1.0, 2.0]), dark=True)
    for color in ("background", "text", "muted", "blue"):
        assert PALETTES["dark"][color] in svg
        assert PALETTES["light"][color] not in svg


def test_legend_entries_and_x_labels_are_not_repeated():
    svg = render_svg(plot_values([10.0, 20.0]))
    assert svg.count(">line 0: 20<") == 1
    assert svg.count(">2<") == 1
