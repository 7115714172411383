"""Looking for poles and holes between the rows of the data."""

import numpy as np

from ..equations import Equation
from ..equations.namespaces import numpy_namespace
from ..equations.program import Program, Step
from .sensitivity import Array

PROBE_ROWS = 512

_POLE_AT_ZERO_OF = {"/": 1, "inv": 0}


def probe_points(X: Array, rng: np.random.Generator) -> Array:
    """Some of the rows, and points on the lines between pairs of them.

    Corners of the bounding box would raise false alarms: ``v < c`` may hold in every row
    though the ranges overlap. Columns of few values, such as categories, are not mixed.
    """
    first, second = X[rng.integers(len(X), size=(2, PROBE_ROWS))]
    between = first + rng.random((PROBE_ROWS, 1)) * (second - first)
    extremes = X[np.concatenate([X.argmin(axis=0), X.argmax(axis=0)])]
    steady = [len(np.unique(column)) <= min(10, len(X) // 3) for column in first.T]
    between[:, steady] = first[:, steady]
    return np.concatenate([extremes, first, between])


def is_singular(equation: Equation, points: Array) -> bool:
    """Whether the equation is undefined at a point, or has a pole between two."""
    if equation.needs_julia:
        return bool(np.isnan(equation(points)).any())
    program, xp = equation.program, numpy_namespace(float)
    trace = program.trace(xp, lambda i: points[:, i], equation.constants, {}, keep_all=True)
    if not program.outcome(xp, trace)[1].all():
        return True
    return any(_crosses_pole(step, program, trace) for step in program.steps)


def _crosses_pole(step: Step, program: Program, trace: dict[int, Array]) -> bool:
    if step.kind != "builtin":
        return False
    argument = trace[step.arguments[0]]
    if step.subject in _POLE_AT_ZERO_OF:
        return _crosses_zero(step.arguments[_POLE_AT_ZERO_OF[step.subject]], program, trace)
    if step.subject == "^" and (trace[step.arguments[1]] < 0).all():
        return _crosses_zero(step.arguments[0], program, trace)
    if step.subject == "tan":
        return bool(np.ptp(np.round(argument / np.pi)))
    return step.subject == "gamma" and bool(np.ptp(np.minimum(np.floor(argument), 0)))


def _crosses_zero(place: int, program: Program, trace: dict[int, Array]) -> bool:
    step = program.steps[place]
    # A square, a product or an absolute value can touch zero without changing its sign.
    if step.kind == "builtin" and step.subject in ("*", "square", "cube", "abs", "neg"):
        return any(_crosses_zero(factor, program, trace) for factor in set(step.arguments))
    if (step.kind, step.subject) in (("builtin", "^"), ("builtin", "sqrt"), ("builtin", "/")):
        return _crosses_zero(step.arguments[0], program, trace)
    return bool(trace[place].min() < 0 < trace[place].max())
