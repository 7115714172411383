"""What all the pictures share."""

import textwrap
from typing import Any

from ..equations import Front
from .answer import answer

try:
    from matplotlib import pyplot, ticker
    from matplotlib.colors import to_rgba_array
except ImportError as error:
    raise ImportError("Plots need Matplotlib: pip install matplotlib") from error

__all__ = [
    "BLUE",
    "GREY",
    "ORANGE",
    "new_axes",
    "pyplot",
    "set_title",
    "ticker",
    "title_text",
    "to_rgba_array",
    "wrapped",
]

BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#666666"
# The mean width of a character of a formula, as a share of the font's size.
CHARACTER_WIDTH = 0.58


def new_axes(width: float = 6.4, height: float = 4.2) -> Any:
    return pyplot.subplots(figsize=(width, height), layout="constrained")[1]


def title_text(front: Front, position: int, inches: float) -> str:
    """The answer, in lines no wider than `inches`, so that it stays clear of its neighbours'."""
    return wrapped(answer(front, position), inches)


def wrapped(text: str, inches: float) -> str:
    room = max(int(72 * inches / (CHARACTER_WIDTH * pyplot.rcParams["font.size"])), 12)
    return "\n".join(textwrap.wrap(text, room, max_lines=4, break_on_hyphens=False))


def set_title(ax: Any, front: Front, position: int) -> None:
    inches = ax.get_position().width * ax.figure.bbox.width / ax.figure.dpi
    ax.set_title(title_text(front, position, inches), fontsize="medium", parse_math=False)
