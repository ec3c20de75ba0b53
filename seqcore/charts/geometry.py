"""Points, rectangles and text widths, in pixels. The origin is the top left corner."""

import math
import unicodedata
from typing import NamedTuple

type Point = tuple[float, float]

MARGIN = 8  # the empty border of a figure
MAX_WORD_WIDTH = 170  # a wider word is truncated

_WIDE_CHARACTERS = "mwMW@%—→"
_NARROW_CHARACTERS = " .,:;'|·iljft"
_WIDE_EMS = 1.05
_UPPERCASE_EMS = 0.76
_DEFAULT_EMS = 0.66
_NARROW_EMS = 0.38


class Box(NamedTuple):
    """A rectangle whose top left corner is at (`x`, `y`)."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def center_x(self) -> float:
        return self.x + self.width / 2

    @property
    def center_y(self) -> float:
        return self.y + self.height / 2

    @property
    def center(self) -> Point:
        return self.center_x, self.center_y

    @property
    def middle_left(self) -> Point:
        return self.x, self.center_y

    @property
    def middle_right(self) -> Point:
        return self.right, self.center_y

    def get_point_below_top(self, distance: float) -> Point:
        """Return the point that is `distance` below the middle of the top edge."""
        return self.center_x, self.y + distance


def move_point(start: Point, angle: float, distance: float) -> Point:
    """Return the point at `distance` from `start`, in the direction `angle` (in radians)."""
    x = start[0] + distance * math.cos(angle)
    y = start[1] + distance * math.sin(angle)
    return round(x, 1), round(y, 1)


def compute_angle(start: Point, end: Point) -> float:
    """Return the direction from `start` to `end`, in radians."""
    return math.atan2(end[1] - start[1], end[0] - start[0])


def estimate_text_width(text: str, font_size: float) -> float:
    """Return an upper estimate of the width of `text` at `font_size`.

    The exact width is unknown, because the browser chooses the font.
    """
    ems = 0.0
    for character in text:
        if unicodedata.east_asian_width(character) in "WF" or character in _WIDE_CHARACTERS:
            ems += _WIDE_EMS
        elif character in _NARROW_CHARACTERS:
            ems += _NARROW_EMS
        elif character.isupper():
            ems += _UPPERCASE_EMS
        else:
            ems += _DEFAULT_EMS
    return ems * font_size
