"""The estimator for recordings in time, whose equations give rates of change."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import checks
from ..data.columns import Columns
from ..data.recording import Recording
from ..data.trajectories import (
    Trajectory,
    is_several,
    read_controls,
    read_table,
    read_times,
    read_trajectories,
)
from ..engine.schema import Dynamics
from ..equations.system import System
from ..options import Options
from ..options.combinations import WITH_DYNAMICS, refuse
from ..report import system_tables
from .base import SymbolicEstimator, constructor
from .rates import Rates, layout_of
from .results import Index
from .simulating import Simulator, between_samples, explained_share
lazy from ..report.system_plot import plot_system


@dataclass(kw_only=True, eq=False, repr=False)
class DynamicsOptions(Options):
    niterations: int = 50
    order: int = 1
    explicit_time: bool = False


class PySRDynamics(SymbolicEstimator, DynamicsOptions):
    """Finds the differential equations behind a recording.

    A row of `equations_` is a whole system, with one equation for each state. It takes the
    parameters of `PySRRegressor`, but for losses, templates, formulas, shapes and categories.

    Parameters
    ----------
    order : int, default=1
        With 2, the equations give second derivatives, and may read each state's rate `name_dot`.
    explicit_time : bool, default=False
        Whether the equations may read the time, `t`.
    maxsize : int, default=30
        The greatest complexity of each equation.

    Attributes
    ----------
    noise_ : pandas.DataFrame
        For each state, the size of its noise and of the disturbance that its equation leaves.
    outliers_ : pandas.DataFrame
        The state and the row of each value that was left out.
    """

    __init__ = constructor(DynamicsOptions)

    def fit(
        self,
        X: Any,
        t: Any = None,
        *,
        u: Any = None,
        sigma: Any = None,
        variable_names: Any = None,
        X_units: Any = None,
        t_units: Any = None,
    ) -> PySRDynamics:
        """Search for the system that the trajectories follow.

        Parameters
        ----------
        X : array, Series or DataFrame, or a list with one for each trajectory
            A row for each time and a column for each state. It may have blanks.
        t : array, number or str, or a list of arrays
            The times, the step between rows, or the name of a column. By default, the index.
        u : table or function of time, or a list of them
            Inputs that drive the system.
        sigma : number, list or table
            The known standard error of all values, of each state or of each value.
        variable_names, X_units : list
            For the states, and then the inputs.
        t_units : str
            The unit of `t`; or that in which dates and durations are to be counted.
        """
        refuse("PySRDynamics", self, WITH_DYNAMICS, float, "Leave that out.")
        order = int(checks.choice("order", self.order, (1, 2)))
        reads_time = checks.flag("explicit_time", self.explicit_time)
        goes_on = self.warm_start and hasattr(self, "_fitted")
        earlier = layout_of(self._dynamics) if goes_on else None
        trajectories, layout = read_trajectories(X, t, u, sigma, earlier, variable_names, t_units)
        recording = Recording.of(trajectories, layout.states.names, reads_time)
        rates = Rates(layout=layout, order=order, reads_time=reads_time, recording=recording)
        self._fit(rates.inputs(X_units, t_units), rates)
        self._trajectories = trajectories
        return self

    def simulate(self, start: Any, t: Any, u: Any = None, index: Index = None) -> NDArray[Any]:
        """The states at the times `t`, from `start` at the first, by SciPy's LSODA.

        With order=2, both hold the states and then their rates. `u` is a function of time, or a
        table with a row for each of `t`.
        """
        simulator, layout = self._simulator(index), layout_of(self._dynamics)
        times = read_times(t, layout.clock, "t")
        result = simulator.run(self._start(start), times, self._controls(u, times))
        if (lost := np.isnan(result).any(axis=1)).any():
            warnings.warn(
                f"The simulation blows up or has no value after t = {times[lost.argmax() - 1]:g}, "
                "so its later rows are NaN. The start may be far from what was recorded.",
                stacklevel=2,
            )
        return result

    def predict(self, X: Any, u: Any = None, index: Index = None, *, t: Any = None) -> Any:
        """The derivatives that the equations give, with a column for each state.

        With order=2, `X` holds the states and then their rates. `t` is for `explicit_time`.
        """
        if is_several(X):
            inputs, times = ([None] * len(X) if given is None else given for given in (u, t))
            each = zip(X, inputs, times, strict=True)
            return [self.predict(states, own, index, t=time) for states, own, time in each]
        system, layout = self._simulator(index).system, layout_of(self._dynamics)
        states = read_table(self._state_columns, X, "X")
        columns = [states, read_controls(layout.controls, u, "u", len(states))]
        if self._dynamics["reads_time"]:
            columns.append(read_times(t, layout.clock, "t")[:, np.newaxis])
        return system.on_table(np.hstack(columns))

    def score(self, X: Any, t: Any = None, *, u: Any = None, index: Index = None) -> float:
        """The R² of simulations of whole trajectories, with each state weighted by its variance.

        Each begins where it best suits its first points. Chaos keeps even a true system's low.
        """
        simulator, trajectories = self._simulator(index), self._read(X, t, u)
        measured = np.vstack([own.states for own in trajectories])
        simulated = np.vstack(list(map(simulator.follow, trajectories)))
        return explained_share(measured, simulated[:, : measured.shape[1]])

    def plot_fit(  # type: ignore[override]
        self, X: Any = None, t: Any = None, index: Index = None, *, u: Any = None, ax: Any = None
    ) -> Any:
        """Plot the measurements and a simulation against time, and in the phase plane.

        By default it draws the recording of the fit, which a saved model does not keep. It returns
        the axes: one for each state, and then the phase plane.
        """
        simulator = self._simulator(index)
        if X is None and not hasattr(self, "_trajectories"):
            raise ValueError("A saved model keeps no recording. Pass it: `plot_fit(X, t)`.")
        trajectories = self._trajectories if X is None else self._read(X, t, u)
        [(front, position)], clock = self._picks(index), layout_of(self._dynamics).clock
        return plot_system(front, position, trajectories, simulator.finely, clock, ax)

    def constants(self, index: Index = None) -> Any:
        """As the regressor's, with the `state` in whose equation each constant stands."""
        table = super().constants(index)
        states, system = self._dynamics["states"]["names"], self._simulator(index).system
        table.insert(0, "state", np.repeat(states, [len(part.constants) for part in system.parts]))
        return table

    def latex(self, index: Index = None, precision: int | None = None) -> Any:
        """The chosen system in LaTeX: a list with the right side of each equation."""
        return self._each(index, lambda front, i: system_tables.latex(front, i, precision))

    def latex_table(self, indices: Any = None, precision: Any = None, columns: Any = None) -> str:
        """Not for systems, whose equations do not fit a table's row."""
        raise ValueError("A table's row cannot hold a system. Use `latex(index)` for each.")

    @property
    def noise_(self) -> pd.DataFrame:
        [(front, position)] = self._picks(None)
        return system_tables.noise(front.row(position), self._dynamics["states"]["names"])

    @property
    def outliers_(self) -> pd.DataFrame:
        [(front, position)] = self._picks(None)
        return system_tables.outliers(front.row(position), self._dynamics["states"]["names"])

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        state["attributes"].pop("_trajectories", None)
        return state

    @property
    def _dynamics(self) -> Dynamics:
        self._fronts()
        return cast(Dynamics, self._fitted.description["dynamics"])

    @property
    def _state_columns(self) -> Columns:
        """With order=2, their rates too."""
        states = layout_of(self._dynamics).states
        count = self._dynamics["order"] * len(states.names)
        names = self._fitted.columns.names[:count]
        return states if names == states.names else Columns(names, states.named, [*range(count)])

    def _simulator(self, index: Index) -> Simulator:
        system = cast(System, self._chosen(index)[0])
        return Simulator(system, self._dynamics["order"], self._dynamics["reads_time"])

    def _read(self, X: Any, t: Any, u: Any) -> list[Trajectory]:
        return read_trajectories(X, t, u, layout=layout_of(self._dynamics))[0]

    def _start(self, start: Any) -> NDArray[Any]:
        columns = self._state_columns
        values = np.ravel(columns.in_order(start, "start"))
        if len(values) != len(columns.names):
            raise ValueError(f"`start` needs a value for each of {columns.names!r:.200}.")
        numbers = read_table(columns, values[np.newaxis], "start")[0]
        if np.isnan(numbers).any():
            raise ValueError("`start` has a blank. Start from a row that has every state.")
        return numbers

    def _controls(self, u: Any, times: NDArray[Any]) -> Callable[[float], Any]:
        columns = layout_of(self._dynamics).controls
        if callable(u):
            read_controls(columns, [np.atleast_1d(u(times[0]))], "u", 1)
            return lambda time: np.atleast_1d(u(time))
        table = read_controls(columns, u, "u", len(times))
        return between_samples(Trajectory(times, table[:, :0], table))
