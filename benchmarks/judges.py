"""Decide whether an equation is the law behind a table."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import sympy
from scipy.optimize import least_squares

from benchmarks.formulas import Array, Function, as_function, parse

Judge = Callable[[Function], bool]

FRESH_POINTS = 1000
FRESH_SEED = 1_000_003
AGREEING_SHARE = 0.9
# Certified constants have eleven digits, which is coarser than some tables' noise.
CERTIFIED_PRECISION = 1e-9


def widened(low: Array, high: Array) -> tuple[Array, Array]:
    """Ranges a quarter wider on each side. A positive one goes no lower than half its start."""
    margin = (high - low) / 4
    return np.where(low > 0, np.maximum(low - margin, low / 2), low - margin), high + margin


def same_values(law: Function, fresh: Array, noise: float) -> Judge:
    """Accept what matches the law on the fresh points."""
    X = fresh[np.isfinite(law(fresh))]
    y = law(X)
    tolerance = noise / 2 if noise else 1e-4
    allowed = tolerance * (np.abs(y) + 0.1 * np.median(np.abs(y)))
    return lambda f: bool(np.mean(np.abs(f(X) - y) <= allowed) >= AGREEING_SHARE)


def sound_curve(certified: Function, x: Array, y: Array, deviation: float) -> Judge:
    """Accept what stays near a certified curve between the rows, and for a while beyond them."""
    between = np.linspace(x.min(), x.max(), 5 * FRESH_POINTS)[:, None]
    beyond = np.linspace(x.max(), x.max() + np.ptp(x) / 4, FRESH_POINTS)[:, None]
    limits = (
        (between, max(4 * deviation, CERTIFIED_PRECISION * np.ptp(y))),
        (beyond, np.ptp(y) / 10),
    )
    return lambda f: all(np.all(np.abs(f(X) - certified(X)) <= most) for X, most in limits)


def same_form(
    formula: str,
    names: Sequence[str],
    constants: Mapping[str, float],
    X: Array,
    y: Array,
) -> Judge:
    """Accept the formula with any constants that fit the table about as well as these.

    An equation has the form if the formula, refitted to it on fresh points, comes within
    a twentieth of the table's scatter. A mere good fit is about one scatter away.
    """
    family, count = _family(formula, names, constants)
    accepted = np.ones(count)
    scatter = _rms(family(X, accepted) - y)
    fresh = _points_like(X)
    fresh = fresh[np.isfinite(family(fresh, accepted))]

    def judge(f: Function) -> bool:
        values = f(fresh)
        finite = np.isfinite(values)
        if not (_rms(f(X) - y) <= 1.5 * scatter and finite.mean() >= AGREEING_SHARE):
            return False
        refit = least_squares(
            lambda factors: family(fresh[finite], factors) - values[finite], accepted
        )
        return _rms(refit.fun) <= scatter / 20

    return judge


def _family(
    formula: str, names: Sequence[str], constants: Mapping[str, float]
) -> tuple[Callable[[Array, Array], Array], int]:
    """The formula as a function of a table and of one factor on each constant."""
    values = dict(constants)
    expression = parse(formula, [*names, *values])
    # The operators can write 2**n only as exp(c*n), so such a base is a constant too.
    for power in expression.atoms(sympy.Pow):
        if power.base.is_number:
            name = f"base{len(values)}"
            values[name] = float(power.base)
            expression = expression.subs(power, sympy.Symbol(name) ** power.exp)
    function = as_function(expression, [*names, *values])
    scales = np.array(list(values.values()))

    def member(X: Array, factors: Array) -> Array:
        return function(np.hstack([X, np.tile(scales * factors, (len(X), 1))]))

    return member, len(scales)


def _points_like(X: Array) -> Array:
    """Draws from each column's own spread, which may span decades, stretched a quarter."""
    rng = np.random.default_rng(FRESH_SEED)
    columns = [np.quantile(column, rng.random(FRESH_POINTS)) for column in X.T]
    return np.column_stack(columns) * rng.uniform(0.75, 1.25, (FRESH_POINTS, X.shape[1]))


def _rms(errors: Array) -> float:
    return float(np.sqrt(np.mean(errors**2)))
