"""The colors, font sizes and box styles of figures. Each theme has its own value for a color."""

from typing import Literal, NamedTuple

type Color = Literal[
    "background",
    "text",
    "muted",
    "border",
    "light_border",
    "cell",
    "blue",
    "light_blue",
    "red",
    "light_red",
    "positive",
    "negative",
    "white",
    "green",
    "pink",
]

# (light theme, dark theme). The hues are Okabe and Ito's, which stay distinct under each kind of
# color blindness.
_THEME_VALUES: dict[Color, tuple[str, str]] = {
    "background": ("#fdfcf9", "#14181d"),
    "text": ("#1d2329", "#e9e7e1"),
    "muted": ("#5f6670", "#a3abb5"),
    "border": ("#9a9ea3", "#6b7684"),
    "light_border": ("#d9d5c9", "#39424d"),
    "cell": ("#f2f0e9", "#20262e"),
    "blue": ("#0b63a5", "#6cb8f0"),
    "light_blue": ("#d8e9f6", "#173650"),
    "red": ("#b84a00", "#f5914d"),
    "light_red": ("#fbe3d2", "#48290f"),
    # The two heat map colors are dark in both themes, because white text is drawn on them.
    "positive": ("#0b63a5", "#1c69aa"),
    "negative": ("#b84a00", "#a8480a"),
    "white": ("#ffffff", "#ffffff"),
    "green": ("#00785a", "#3fcfa4"),
    "pink": ("#a8487f", "#e59cc6"),
}
PALETTES = {
    "light": {color: light for color, (light, _dark) in _THEME_VALUES.items()},
    "dark": {color: dark for color, (_light, dark) in _THEME_VALUES.items()},
}
_WHITE_TEXT_MIN_OPACITY = 0.68

FONT_FAMILY = "system-ui, 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"
TINY_FONT = 12
SMALL_FONT = 13
NORMAL_FONT = 14
LEGEND_FONT = 15
LARGE_FONT = 16
HEADING_FONT = 17
WORD_FONT = 18

THIN_LINE = 1.0
NORMAL_LINE = 1.5
THICK_LINE = 2.5
BEST_PATH_LINE = 3.5


class Style(NamedTuple):
    """How a box is drawn. A `fill` or `stroke` of None is transparent."""

    fill: Color | None = None
    stroke: Color | None = None
    stroke_width: float = THIN_LINE
    dashed: bool = False
    opacity: float = 1.0  # of the fill
    radius: float = 6  # of the corners


PLAIN_STYLE = Style("cell", "border")
SUBTLE_STYLE = Style("cell", "light_border")
EMPTY_STYLE = Style(stroke="light_border")
BEST_STYLE = Style("light_blue", "blue", THICK_LINE)
ERROR_STYLE = Style("light_red", "red", THICK_LINE, dashed=True)
BACKDROP_STYLE = Style("background", radius=0)  # hides the cells that scroll under sticky labels


def select_text_color(fill_opacity: float) -> Color:
    """Return a color that is legible on a heat map cell with `fill_opacity`."""
    return "white" if fill_opacity > _WHITE_TEXT_MIN_OPACITY else "text"


def select_sign_color(value: float) -> Color:
    """Return the heat map color for the sign of `value`."""
    return "positive" if value > 0 else "negative"


def compute_opacity(value: float, max_magnitude: float = 1.0) -> float:
    """Return the opacity for `value`, which is 1 at `max_magnitude` and above."""
    return min(abs(value) / (max_magnitude or 1), 1.0)
