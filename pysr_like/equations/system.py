"""A system of differential equations: its rates, and its simulation."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from scipy.integrate import LSODA

from .equation import Equation
from .namespaces import numpy_namespace
from .tree import Tree, split_forest
from .vocabulary import Vocabulary

Floats = NDArray[np.float64]

TOLERANCE = 1e-9
# A solver that needs more steps than this between two times is chasing a singularity.
MOST_STEPS = 100_000


class System(Equation):
    """One equation for each state. On a table of its variables, it gives a column for each."""

    @cached_property
    def parts(self) -> list[Equation]:
        words = replace(self.vocabulary, left_sides=())
        return [Equation(tree, words) for tree in split_forest(self.tree)]

    @cached_property
    def variables(self) -> list[int]:
        return sorted({variable for part in self.parts for variable in part.variables})

    def on_columns(self, columns: Mapping[int, NDArray[Any]], rows: int) -> NDArray[Any]:
        return np.column_stack([part.on_columns(columns, rows) for part in self.parts])

    def sympy(self) -> Any:
        return [part.sympy() for part in self.parts]

    def pytorch(self) -> Any:
        return [part.pytorch() for part in self.parts]

    def jax(self) -> Any:
        return [part.jax() for part in self.parts]

    def simulate(self, start: Floats, times: Floats, inputs: Callable[[float], Any]) -> Floats:
        """The states at `times`, from `start` at the first. They are NaN once it has blown up.

        A `start` that is longer than the system holds the states and then their rates.
        """
        rates, count = list(map(_rate_of, self.parts)), len(self.parts)

        def slopes(time: float, state: Floats) -> list[Any]:
            variables = [*state, *inputs(time)]
            return [*state[count:], *(rate(variables) for rate in rates)]

        result, done, steps = np.full((len(times), len(start)), np.nan), 1, 0
        result[0], size = start, np.abs(start).max() or 1.0
        # An input may change while the states are at rest, and a long step would miss that.
        longest = np.diff(times).max(initial=0) if len(inputs(times[0])) else 0
        with np.errstate(all="ignore"), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "lsoda")
            floor = 1e-3 * TOLERANCE * np.where(start == 0, size, np.abs(start))
            solver = LSODA(
                slopes, times[0], start, times[-1], None, 0, longest or np.inf, TOLERANCE, floor
            )
            while done < len(times) and steps < MOST_STEPS:
                if solver.step() is not None or not (np.abs(solver.y) < 1e150).all():
                    break
                reached, steps = int(np.searchsorted(times, solver.t, "right")), steps + 1
                if reached > done:
                    result[done:reached] = solver.dense_output()(times[done:reached]).T
                    done, steps = reached, 0
        return result


def equation_for(tree: Tree, vocabulary: Vocabulary) -> Equation:
    return (System if vocabulary.left_sides else Equation)(tree, vocabulary)


def _rate_of(equation: Equation) -> Callable[[list[Any]], Any]:
    """At one point, without the checks that a table needs."""
    if equation.needs_julia:
        return lambda variables: equation.on_table(np.array([variables]))[0]
    program, xp = equation.program, numpy_namespace(np.float64)
    return lambda at: program.trace(xp, at.__getitem__, equation.values, {})[program.result]
