"""Pictures of a front, of a fit and of a tree."""

import textwrap
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..data.units import format_unit
from ..equations import Equation, Front
from ..equations.text import format_leaf
from ..equations.tree import Node, fold
from .diagnosis import clear_knee

try:
    from matplotlib import pyplot, ticker
    from matplotlib.gridspec import GridSpec
except ImportError as error:
    raise ImportError("Plots need Matplotlib: pip install matplotlib") from error

Array = NDArray[Any]

BLUE, ORANGE, GREEN, GREY = "#0072b2", "#d55e00", "#009e73", "#666666"
MAX_POINTS = 20_000
MAX_TITLE = 70

_FILLS = {"x": "#cfe6f5", "c": "#fbe3cf", "p": "#fbe3cf"}
_SIGNS = {"*": "×", "-": "−", "/": "÷"}


def plot_front(front: Front, position: int, digits: int, ax: Any) -> Any:
    ax = ax or _new_axes()
    table = front.summary
    complexity, loss = table["complexity"].to_numpy(), table["loss"].to_numpy()
    steps = {"drawstyle": "steps-post", "markersize": 4}
    ax.plot(complexity, loss, "o-", color=BLUE, label="training", **steps)
    if "validation_loss" in table:
        losses = table["validation_loss"]
        ax.plot(complexity, losses, "x:", color=GREY, label="validation", **steps)
    ring = {"linestyle": "", "fillstyle": "none", "markeredgewidth": 1.8, "clip_on": False}
    if (knee := clear_knee(front)) is not None:
        ax.plot(complexity[knee], loss[knee], "D", ms=13, color=GREEN, label="knee", **ring)
    ax.plot(complexity[position], loss[position], "o", ms=10, color=ORANGE, label="pick", **ring)
    if "score" in table and loss.max() > 0:
        _logarithmic(ax, loss)
    ax.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
    ax.set(xlabel="complexity", ylabel="loss")
    ax.legend(frameon=False, labelspacing=0.9)
    _title(ax, front.equation(position), digits)
    return ax


def _logarithmic(ax: Any, loss: Array) -> None:
    if loss.min() > 0:
        ax.set_yscale("log")
        return
    # Zero has no place on a log scale, so the foot of the axis is linear.
    foot = 10 ** np.floor(np.log10(loss[loss > 0].min()))
    height = max(1, np.log10(loss.max() / foot) / 8)
    ax.set_yscale("symlog", linthresh=foot, linscale=height)
    ax.set_ylim(bottom=-0.3 * foot)


def plot_fit(front: Front, position: int, digits: int, y: Array, predicted: Array, ax: Any) -> Any:
    if np.iscomplexobj(predicted):
        y, predicted = (np.concatenate([values.real, values.imag]) for values in (y, predicted))
    undefined = np.count_nonzero(np.isnan(predicted))
    if len(y) > MAX_POINTS:
        shown = np.random.default_rng(0).choice(len(y), MAX_POINTS, replace=False)
        y, predicted = y[shown], predicted[shown]
    ax = ax or _new_axes(height=5.4)
    below = _split_off_foot(ax)
    dots = {"s": 14, "color": BLUE, "alpha": 0.8 if len(y) < 200 else 0.35, "linewidths": 0}
    ax.scatter(predicted, y, **dots)
    middle = np.median(y)
    ax.axline((middle, middle), slope=1, color=GREY, linewidth=1)
    below.scatter(predicted, y - predicted, **dots)
    below.axhline(0, color=GREY, linewidth=1)
    target = front.units and front.units.y[0]
    unit = f" ({format_unit(target)})" if target else ""
    note = f"; undefined on {undefined} rows" if undefined else ""
    ax.set_ylabel(f"observed{unit}")
    ax.tick_params(labelbottom=False)
    ax.xaxis.offsetText.set_visible(False)
    below.set(xlabel=f"predicted{unit}{note}", ylabel="residual")
    _title(ax, front.equation(position), digits)
    return ax


def _split_off_foot(ax: Any) -> Any:
    """Give the lowest quarter of the axes' place to new axes."""
    left, bottom, right, top = ax.get_position().extents
    free = GridSpec(1, 1, ax.figure, left, bottom, right, top)[0]
    grid = (ax.get_subplotspec() or free).subgridspec(2, 1, height_ratios=[3, 1], hspace=0.06)
    ax.set_subplotspec(grid[0])
    return ax.figure.add_subplot(grid[1], sharex=ax)


def plot_tree(equation: Equation, digits: int, ax: Any) -> Any:
    """Leaves stand side by side, and each operator above the middle of its arguments."""
    slots = count()

    def leaf(node: Node) -> _Box:
        label = format_leaf(node, equation.vocabulary, digits).strip("`")
        return _Box(label, _FILLS[node[0]], next(slots))

    def branch(name: str, children: list[_Box]) -> _Box:
        return _Box(_SIGNS.get(name, name), "white", np.mean([c.x for c in children]), children)

    roots = fold(equation.tree, leaf, branch)
    if template := equation.vocabulary.template:
        holes, vectors = template.split(roots)
        parts = {name: [root] for name, root in holes.items()} | vectors
        roots = [branch(f"{name} =", children) for name, children in parts.items()]
    levels = [roots]
    while children := [child for box in levels[-1] for child in box.children]:
        levels.append(children)
    width = next(slots)
    ax = ax or _new_axes(max(3, 0.95 * width), max(1.5, 0.7 * len(levels)))
    longest = max(len(box.label) for boxes in levels for box in boxes if not box.children)
    points_per_leaf = 72 * ax.get_position().width * ax.figure.get_figwidth() / width
    size = min(pyplot.rcParams["font.size"], points_per_leaf / (0.6 * longest + 1))
    for depth, boxes in enumerate(levels):
        for box in boxes:
            box.draw(ax, depth, size)
    ax.set(xlim=(-0.6, width - 0.4), ylim=(len(levels) - 0.5, -0.5))
    ax.set_axis_off()
    return ax


class _Box:
    def __init__(self, label: str, fill: str, x: Any, children: list["_Box"] | None = None):
        self.label, self.fill, self.x, self.children = label, fill, x, children or []

    def draw(self, ax: Any, depth: int, size: float) -> None:
        for child in self.children:
            ax.plot([self.x, child.x], [depth, depth + 1], color=GREY, linewidth=1)
        frame = {"boxstyle": "round,pad=0.4", "facecolor": self.fill, "edgecolor": GREY}
        centred = {"ha": "center", "va": "center"}
        ax.text(self.x, depth, self.label, size=size, bbox=frame, parse_math=False, **centred)


def _new_axes(width: float = 6.4, height: float = 4.2) -> Any:
    return pyplot.subplots(figsize=(width, height), layout="constrained")[1]


def _title(ax: Any, equation: Equation, digits: int) -> None:
    lines = textwrap.wrap(equation.text(digits), MAX_TITLE, max_lines=3, break_on_hyphens=False)
    ax.set_title("\n".join(lines), fontsize="medium", parse_math=False)
