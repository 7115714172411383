"""Rates of change as the outcome of a fit, and the variables that their equations read."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from .. import checks
from ..data.columns import Columns
from ..data.dataset import Data
from ..data.recording import Recording
from ..data.times import Clock
from ..data.trajectories import Layout
from ..data.units import one_each
from ..engine.schema import Description, Dynamics
from .inputs import Inputs
from .outcomes import Outcome

TIME = "t"


@dataclass(frozen=True, kw_only=True)
class Rates(Outcome):
    layout: Layout
    order: int
    reads_time: bool
    recording: Recording

    @property
    def variable_names(self) -> list[str]:
        states, controls = self.layout.states.names, self.layout.controls
        names = states + [f"{name}_dot" for name in states] * (self.order - 1)
        names += (controls.names if controls else []) + [TIME] * self.reads_time
        return checks.distinct("X` and `u", names)

    def inputs(self, X_units: Any, t_units: Any) -> Inputs:
        """A table that only names the variables. The unit of its target is that of time."""
        names = self.variable_names
        table = pd.DataFrame(np.ones((1, len(names))), columns=names)
        if X_units is None:
            return Inputs(table, [0.0])
        t_units = t_units or (self.layout.clock and self.layout.clock.unit)
        if t_units is None:
            raise ValueError('`X_units` need the unit of time too, as in t_units="s".')
        return Inputs(table, [0.0], X_units=self._units(X_units, t_units), y_units=t_units)

    def _units(self, X_units: Any, t_units: Any) -> list[Any]:
        states, controls = self.layout.states.names, self.layout.controls
        names = states + (controls.names if controls else [])
        given = Columns(names, True, []).in_order(X_units, "X_units")
        units = one_each(given, len(names), "X_units", "state and then each input")
        rates = [f"({unit or 1}) / ({t_units})" for unit in units[: len(states)]] * (self.order - 1)
        return units[: len(states)] + rates + units[len(states) :] + [t_units] * self.reads_time

    def arranged(self, data: Data) -> Data:
        return replace(data, recording=self.recording)

    def described(self, description: Description) -> Description:
        layout, search = self.layout, description["search"]
        dynamics: Dynamics = {
            "order": self.order,
            "reads_time": self.reads_time,
            "states": asdict(layout.states),
            "controls": asdict(layout.controls) if layout.controls else None,
            "clock": asdict(layout.clock) if layout.clock else None,
        }
        # The first two equations share the work of an iteration.
        effort = search["effort"] * max(len(layout.states.names) / 2, 1)
        return {**description, "dynamics": dynamics, "search": {**search, "effort": effort}}

    @property
    def has_known_errors(self) -> bool:
        return self.recording.errors is not None


def layout_of(dynamics: Dynamics) -> Layout:
    controls, clock = dynamics["controls"], dynamics["clock"]
    return Layout(
        Columns.from_plain(dynamics["states"]),
        Columns.from_plain(controls) if controls else None,
        Clock(**clock) if clock else None,
    )
