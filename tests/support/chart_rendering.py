"""Rendering of a figure without a browser."""

import vl_convert


def render_svg(figure, **chart_options):
    """Return the SVG source of `figure`. `chart_options` are the arguments of `Figure.chart`."""
    return vl_convert.vegalite_to_svg(figure.chart(**chart_options).to_dict())
