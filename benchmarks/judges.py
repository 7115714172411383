"""Decide whether an equation is the law behind a table."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import sympy
from scipy.optimize import least_squares

from benchmarks.formulas import Array, Function, as_function, parse

Judge = Callable[[Function], bool]

FRESH_POINTS = 1000
AGREEING_SHARE = 0.9


def same_values(law: Function, low: Array, high: Array, noise: float) -> Judge:
    """Accept what matches the law on fresh points, within and beyond `low..high`."""
    margin = (high - low) / 4
    wider_low = np.where(low > 0, np.maximum(low - margin, low / 2), low - margin)
    rng = np.random.default_rng(1_000_003)
    X = rng.uniform(wider_low, high + margin, (FRESH_POINTS, len(low)))
    X = X[np.isfinite(law(X))]
    y = law(X)
    tolerance = noise / 2 if noise else 1e-4
    allowed = tolerance * (np.abs(y) + 0.1 * np.median(np.abs(y)))
    return lambda f: bool(np.mean(np.abs(f(X) - y) <= allowed) >= AGREEING_SHARE)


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
    rng = np.random.default_rng(1_000_003)
    columns = [np.quantile(column, rng.random(FRESH_POINTS)) for column in X.T]
    return np.column_stack(columns) * rng.uniform(0.75, 1.25, (FRESH_POINTS, X.shape[1]))


def _rms(errors: Array) -> float:
    return float(np.sqrt(np.mean(errors**2)))
