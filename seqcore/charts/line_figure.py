"""Line charts. Their datasets hold values, not pixels: Altair computes the scales and the axes."""

import functools
import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, override

lazy import altair as alt

from seqcore.charts.figure import Figure
lazy from seqcore.charts import specs

_WIDTH = 580
_HEIGHT = 380
_MAX_CACHED_SPECS = 64


class Series(NamedTuple):
    """One line of a chart."""

    column_name: str  # in the figure's table
    label: str  # in the legend
    values: Sequence[float]  # at consecutive integers


# Building a specification takes tens of milliseconds, and training curves are redrawn repeatedly.
@functools.lru_cache(_MAX_CACHED_SPECS)
def _build_spec(title: str, x_title: str, log_scale: bool) -> str:
    return specs.create_line_chart(title, x_title, log_scale=log_scale).to_json(indent=None)


@dataclass(kw_only=True)
class LineFigure(Figure):
    """A figure with one step, and one dataset called "points"."""

    title: str
    x_title: str
    log_scale: bool

    @override
    def get_custom_spec(self) -> str:
        return _build_spec(self.title, self.x_title, self.log_scale)

    @override
    def _create_chart(self, step: int, *, dark: bool) -> alt.LayerChart:
        return specs.create_line_chart(
            self.title, self.x_title, log_scale=self.log_scale, dark=dark
        )


def plot_lines(
    name: str,
    all_series: Sequence[Series],
    *,
    title: str,
    x_title: str,
    x_column_name: str,
    first_x: int = 1,
    log_scale: bool = False,
    format_value: Callable[[float], str] = "{:.4g}".format,
) -> Figure:
    """Return a figure called `name` with a line for each of `all_series`, starting at `first_x`.

    `title` describes the values. `x_title` labels the x axis, and `x_column_name` heads its column
    in the table. With `log_scale`, the values are base-10 logarithms, and the chart has their
    powers on a logarithmic axis. `format_value` formats a value for a tooltip or the legend.
    """
    points = []
    for series_index, series in enumerate(all_series):
        legend_label = f"{series.label}: {format_value(series.values[-1])}"
        for x, value in enumerate(series.values, first_x):
            y = 10**value if log_scale else value
            tooltip = f"{series.label}, {x_column_name} {x}: {format_value(value)}"
            points.append(
                {
                    "series": legend_label,
                    "series_index": series_index,
                    "x": x,
                    "y": y,
                    "tooltip": tooltip,
                }
            )
    figure = LineFigure(
        name,
        datasets={"points": points},
        width=_WIDTH,
        height=_HEIGHT,
        title=title,
        x_title=x_title,
        log_scale=log_scale,
    )
    figure.table = [(x_column_name, *(series.column_name for series in all_series))]
    columns = [series.values for series in all_series]
    rows: Iterable[tuple[Any, ...]] = itertools.zip_longest(*columns, fillvalue="")
    figure.table += [[x, *row] for x, row in enumerate(rows, first_x)]
    return figure
