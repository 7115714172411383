"""Pictures of a front and of a tree."""

from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..equations import Front
from ..equations.digits import row_digits
from ..equations.text import leaf_texts
from ..equations.tree import Node, fold
from .figures import BLUE, GREY, ORANGE, new_axes, pyplot, set_title, ticker

Array = NDArray[Any]

TREE_DIGITS = 4

_FILLS = {"x": "#cfe6f5", "literal": "white"}
_CONSTANT_FILL = "#fbe3cf"
_SIGNS = {"*": "×", "-": "−", "/": "÷"}


def plot_front(front: Front, position: int, ax: Any) -> Any:
    ax = ax or new_axes()
    table = front.summary
    complexity, loss = table["complexity"].to_numpy(), table["loss"].to_numpy()
    steps = {"drawstyle": "steps-post", "markersize": 4}
    ax.plot(complexity, loss, "o-", color=BLUE, label="training", **steps)
    if "validation_loss" in table:
        losses = table["validation_loss"]
        ax.plot(complexity, losses, "x:", color=GREY, label="validation", **steps)
    ring = {"linestyle": "", "fillstyle": "none", "markeredgewidth": 1.8, "clip_on": False}
    ax.plot(complexity[position], loss[position], "o", ms=10, color=ORANGE, label="pick", **ring)
    if "score" in table and loss.max() > 0:
        _logarithmic(ax, loss)
    ax.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
    ax.set(xlabel="complexity", ylabel="loss")
    ax.legend(frameon=False, labelspacing=0.9)
    set_title(ax, front, position)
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


def plot_tree(front: Front, position: int, ax: Any) -> Any:
    """Leaves stand side by side, and each operator above the middle of its arguments."""
    equation, slots = front.equation(position), count()
    digits = max(TREE_DIGITS, row_digits(front, position))
    labels = iter(leaf_texts(equation.tree, equation.vocabulary, digits))

    def leaf(node: Node) -> _Box:
        return _Box(next(labels).strip("`"), _FILLS.get(node[0], _CONSTANT_FILL), next(slots))

    def branch(name: str, children: list[_Box]) -> _Box:
        return _Box(_SIGNS.get(name, name), "white", np.mean([c.x for c in children]), children)

    roots = fold(equation.tree, leaf, branch)
    if template := equation.vocabulary.template:
        holes, vectors = template.split(roots)
        parts = {name: [root] for name, root in holes.items()} | vectors
        roots = [branch(f"{name} =", children) for name, children in parts.items()]
    if sides := equation.vocabulary.left_sides:
        roots = [branch(f"{side} =", [root]) for side, root in zip(sides, roots, strict=True)]
    levels = [roots]
    while children := [child for box in levels[-1] for child in box.children]:
        levels.append(children)
    width = next(slots)
    ax = ax or new_axes(max(3, 0.95 * width), max(1.5, 0.7 * len(levels)))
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
    def __init__(self, label: str, fill: str, x: Any, children: list[_Box] | None = None):
        self.label, self.fill, self.x, self.children = label, fill, x, children or []

    def draw(self, ax: Any, depth: int, size: float) -> None:
        for child in self.children:
            ax.plot([self.x, child.x], [depth, depth + 1], color=GREY, linewidth=1)
        frame = {"boxstyle": "round,pad=0.4", "facecolor": self.fill, "edgecolor": GREY}
        centred = {"ha": "center", "va": "center"}
        ax.text(self.x, depth, self.label, size=size, bbox=frame, parse_math=False, **centred)
