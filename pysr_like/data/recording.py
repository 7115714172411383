"""Trajectories as the search takes them: nodes that are close in time, in unbroken pieces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import factorial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
lazy from scipy.interpolate import CubicSpline, PPoly

from .trajectories import Floats, Trajectory

FEWEST_POINTS = 6
MOST_POINTS, MOST_STATES = 100_000, 20
# In usual steps: a gap longer than the first gets nodes within it, or than the second, is a break.
BRIDGED_GAP, BREAKING_GAP = 2.5, 10.0


@dataclass(frozen=True)
class Recording:
    """A row for each node. One that bridges a gap has NaN for its values."""

    values: Floats
    errors: Floats | None
    # The time to the next node, or 0 at the end of a piece.
    steps: Floats
    # For each input, four columns: the coefficients of a cubic in the time since the node.
    cubics: Floats
    # The row that each node is, counted through all trajectories; or -1.
    rows: NDArray[Any]

    @classmethod
    def of(
        cls, trajectories: Sequence[Trajectory], names: Sequence[str], reads_time: bool
    ) -> Recording:
        _check_size(trajectories)
        offsets = np.cumsum([0, *(len(own.times) for own in trajectories)])
        pieces = [
            _piece(own, rows, offset, reads_time)
            for own, offset in zip(trajectories, offsets, strict=False)
            for rows in _unbroken_rows(own)
        ]
        for position, name in enumerate(names):
            _check_state(name, [piece.values[:, position] for piece in pieces])
        parts = zip(*(vars(piece).values() for piece in pieces), strict=True)
        return cls(*(None if part[0] is None else np.concatenate(part) for part in parts))  # type: ignore[arg-type]


def control_curve(times: Floats, values: Floats) -> Any:
    """An input between its samples: held if it mostly stands still, and otherwise a spline."""
    is_known = ~np.isnan(values)
    if not is_known.any():
        raise ValueError("A column of `u` is blank in every row of a trajectory. Drop it.")
    times, values = times[is_known], values[is_known]
    if 2 * np.count_nonzero(np.diff(values)) > len(values):
        return CubicSpline(times, values)
    return PPoly(values[np.newaxis], [*times, np.nextafter(times[-1], np.inf)])


def _usual_steps(times: Floats) -> Floats:
    """The median of those nearby, since times may crowd where much happens."""
    return np.asarray(pd.Series(np.diff(times)).rolling(15, 1, center=True).median())


def _unbroken_rows(trajectory: Trajectory) -> Iterator[slice]:
    """Each piece needs two times, and a value of every state."""
    is_known = ~np.isnan(trajectory.states)
    rows = np.flatnonzero(is_known.any(axis=1))
    times = trajectory.times[rows]
    breaks = np.flatnonzero(np.diff(times) > BREAKING_GAP * _usual_steps(times))
    for piece in np.split(rows, breaks + 1):
        if len(piece) > 1 and is_known[piece].any(axis=0).all():
            yield slice(piece[0], piece[-1] + 1)


def _piece(trajectory: Trajectory, rows: slice, offset: int, reads_time: bool) -> Recording:
    given = trajectory.times[rows]
    lengths = np.diff(given) / _usual_steps(given)
    places = np.cumsum([0, *np.where(lengths > BRIDGED_GAP, np.ceil(lengths), 1).astype(int)])
    times = np.interp(np.arange(places[-1] + 1), places, given)

    def on_nodes(table: Any, blank: float) -> Any:
        result = np.full((len(times), *table.shape[1:]), blank)
        result[places] = table[rows]
        return result

    curves = [control_curve(trajectory.times, column) for column in trajectory.controls.T]
    cubics = [curve(times, k) / factorial(k) for curve in curves for k in range(4)]
    cubics += [times, *np.outer([1.0, 0, 0], np.ones(len(times)))] * reads_time
    return Recording(
        on_nodes(trajectory.states, np.nan),
        None if trajectory.errors is None else on_nodes(trajectory.errors, np.nan),
        np.append(np.diff(times), 0.0),
        np.reshape(cubics, (-1, len(times))).T,
        on_nodes(offset + np.arange(len(trajectory.times)), -1),
    )


def _check_size(trajectories: Sequence[Trajectory]) -> None:
    points, states = sum(len(own.times) for own in trajectories), trajectories[0].states.shape[1]
    if states > MOST_STATES:
        raise ValueError(
            f"`X` has {states} states, and at most {MOST_STATES} can be searched. It needs a row "
            "for each time and a column for each state; pass what only drives the system as `u`."
        )
    if points > MOST_POINTS:
        raise ValueError(
            f"`X` has {points:,} times, and at most {MOST_POINTS:,} can be searched. Thin it, as "
            "in `X[::10]`: ten points for each cycle are enough."
        )


def _check_state(name: str, pieces: list[Floats]) -> None:
    known = [values[~np.isnan(values)] for values in pieces]
    if (count := sum(map(len, known))) < FEWEST_POINTS:
        raise ValueError(
            f"Too few points: {name!r} has {count} in trajectories that hold every state, and a "
            f"fit needs at least {FEWEST_POINTS}."
        )
    if not (movement := max(map(np.ptp, known))):
        raise ValueError(
            f"The state {name!r} never moves, so it has no equation to find. Drop it or, if it "
            "differs between trajectories, pass it as an input `u`."
        )
    if not 1e-60 < movement < 1e60:
        raise ValueError(f"The state {name!r} moves by {movement:.0e}. Change its unit.")
