"""A system's simulation over its recording: each state against time, and the phase plane."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..data.times import Clock
from ..data.trajectories import Floats, Trajectory
from ..equations import Front
from .answer import answer
from .figures import BLUE, GREY, ORANGE, pyplot, wrapped

COLOURS = (BLUE, ORANGE, "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
MOST_TRAJECTORIES = 12


def plot_system(
    front: Front,
    position: int,
    trajectories: Sequence[Trajectory],
    simulated: Callable[[Trajectory], tuple[Floats, Floats]],
    clock: Clock | None,
    axes: Any,
) -> Any:
    """`simulated` gives times, and for each the states and, if they are few, their rates."""
    names, count = front.vocabulary.variable_names, trajectories[0].states.shape[1]
    axes = _new_axes(count, answer(front, position)) if axes is None else np.ravel(axes)
    if len(axes) != count + 1:
        raise ValueError(f"`ax` needs {count + 1} axes: one for each state, and the phase plane.")
    for number, own in enumerate(trajectories[:MOST_TRAJECTORIES]):
        (times, path), colour = simulated(own), COLOURS[number % len(COLOURS)]
        dots = {"s": np.clip(2000 / len(own.times), 2, 18), "linewidths": 0, "alpha": 0.8}
        dots |= {"color": colour if len(trajectories) > 1 else GREY, "label": "measured"}
        line = {"color": colour, "linewidth": 1.3, "label": "simulated"}
        for ax, measured, values in zip(axes, own.states.T, path.T, strict=False):
            ax.scatter(own.times, measured, **dots)
            ax.plot(times, values, **line)
        if count > 1:
            axes[-1].scatter(*own.states.T[:2], **dots)
        axes[-1].plot(*path.T[:2], **line)
    for ax, name in zip(axes[:count], names, strict=False):
        ax.set_ylabel(name, parse_math=False)
    axes[count - 1].set_xlabel("t" if clock is None else f"t, in {clock}", parse_math=False)
    axes[-1].set_xlabel(names[0], parse_math=False)
    axes[-1].set_ylabel(names[1] if count > 1 else f"d({names[0]})/dt", parse_math=False)
    handles, labels = axes[0].get_legend_handles_labels()
    axes[0].legend(handles[:2], labels[:2], frameon=False, ncols=2, loc=(0, 1.01))
    return axes


def _new_axes(count: int, title: str) -> Any:
    lines = [wrapped(line, 10) for line in title.splitlines()]
    size = (10, max(3.6, 1.5 * count) + 0.2 * len(lines))
    figure = pyplot.figure(figsize=size, layout="constrained")
    figure.suptitle("\n".join(lines), fontsize="medium", parse_math=False)
    halves = figure.add_gridspec(1, 2, width_ratios=(3, 2))
    series = halves[0].subgridspec(count, 1).subplots(sharex=True, squeeze=False)[:, 0]
    return np.array([*series, figure.add_subplot(halves[1], box_aspect=1)])
