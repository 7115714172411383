"""A fitted system against trajectories: what it reads besides the states, and where it starts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
lazy from scipy.optimize import least_squares

from ..data.recording import control_curve
from ..data.trajectories import Floats, Trajectory
from ..equations.system import System

# A start is fitted to this many points, which are too few for chaos to matter.
STARTING_POINTS = 25


@dataclass(frozen=True)
class Simulator:
    system: System
    order: int
    reads_time: bool

    def run(self, start: Floats, times: Floats, controls: Callable[[float], Any]) -> Floats:
        return self.system.simulate(start, times, lambda t: [*controls(t), *[t] * self.reads_time])

    def follow(self, trajectory: Trajectory) -> Floats:
        return self.run(self.start_of(trajectory), trajectory.times, between_samples(trajectory))

    def finely(self, trajectory: Trajectory) -> tuple[Floats, Floats]:
        """Enough times for a smooth curve, and the states at them. A lone one has its rate too."""
        first, last = trajectory.times[[0, -1]]
        times = np.linspace(first, last, np.clip(4 * len(trajectory.times), 400, 20_000))
        path = self.run(self.start_of(trajectory), times, between_samples(trajectory))
        return times, path if path.shape[1] > 1 else np.hstack(
            [path, np.gradient(path, times, axis=0)]
        )

    def start_of(self, trajectory: Trajectory) -> Floats:
        """The one that best suits the first measurements."""
        times, states, count = trajectory.times, trajectory.states, trajectory.states.shape[1]
        controls, sizes = between_samples(trajectory), np.nanstd(states, axis=0) + 1e-300
        early = replace(trajectory, times=times[:STARTING_POINTS], states=states[:STARTING_POINTS])
        guess = _first_values(trajectory)[: self.order].ravel()
        scales = np.concatenate([sizes, sizes / np.ptp(early.times)])[: len(guess)]

        def misses(move: Floats) -> Floats:
            path = self.run(guess + move * scales, early.times, controls)[:, :count]
            gaps = np.nan_to_num((path - early.states) / sizes, nan=10.0)
            return np.asarray(gaps[~np.isnan(early.states)])

        settings = {"loss": "soft_l1", "f_scale": 0.3, "max_nfev": 8, "ftol": 1e-4}
        # From 1, since the solver takes its steps and its differences in proportion to the point.
        found = least_squares(
            lambda x: misses(x - 1), np.ones(len(guess)), diff_step=1e-5, **settings
        )
        return np.asarray(guess + (found.x - 1) * scales)


def between_samples(trajectory: Trajectory) -> Callable[[float], Any]:
    curves = [control_curve(trajectory.times, column) for column in trajectory.controls.T]
    return lambda time: [curve(time)[()] for curve in curves]


def _first_values(trajectory: Trajectory) -> Floats:
    """A row of the states' first values, and one of their first slopes."""
    columns = []
    for values in trajectory.states.T:
        rows = np.flatnonzero(~np.isnan(values))[:2]
        if len(rows) < 2:
            raise ValueError("Each trajectory needs at least two values of every state.")
        columns.append([values[rows[0]], *np.diff(values[rows]) / np.diff(trajectory.times[rows])])
    return np.transpose(columns)


def explained_share(measured: Floats, simulated: Floats) -> float:
    """R² with each state weighted by its variance; minus infinity if the simulation blew up."""
    if np.isnan(simulated).any():
        return -np.inf
    spread = np.nansum((measured - np.nanmean(measured, axis=0)) ** 2)
    return float(1 - np.nansum((measured - simulated) ** 2) / spread)
