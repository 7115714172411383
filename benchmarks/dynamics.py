"""How often is the default pick the system behind one trajectory, beside PySINDy?

python -m benchmarks.dynamics recovery DATA/odebench.json --noise 0.05 --pysindy
python -m benchmarks.dynamics recovery benchmarks/systems.json --noise 0
python -m benchmarks.dynamics scale
"""

import argparse
import itertools
import json
import time
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import sympy
from scipy.integrate import odeint
from scipy.optimize import least_squares

from pysr_like import PySRDynamics

TIMES = np.linspace(0, 10, 150)
FUNCTIONS = ["sin", "cos", "exp", "log", "square"]
QUIET: dict[str, Any] = {"random_state": 0, "temp_equation_file": True, "progress": False}
LEAST_R2 = 0.9


def states_of(rates: Sequence[Any]) -> Any:
    return sympy.symbols(f"x_0:{len(rates)}")


def simulated(rates: Sequence[Any], start: Any, times: Any = TIMES) -> Any:
    """NaN if the solver gives up."""
    slopes = sympy.lambdify([states_of(rates)], list(rates))
    path, report = odeint(
        lambda x, _: slopes(x), start, times, rtol=1e-10, atol=1e-12, mxstep=5000, full_output=True
    )
    return path if "successful" in report["message"] else np.full_like(path, np.nan)


def r2(rates: Sequence[Any], path: Any) -> float:
    missed = np.sum((simulated(rates, path[0]) - path) ** 2)
    return float(np.nan_to_num(1 - missed / np.sum((path - path.mean(axis=0)) ** 2), nan=-np.inf))


def is_same_form(found: Any, true: Any, states: Any, points: Any) -> bool:
    """Whether other constants make it the true rate, with none of them 0."""
    names, values = [], []

    def named(expression: Any) -> Any:
        if not expression.is_Float:
            return expression.func(*map(named, expression.args)) if expression.args else expression
        names.append(sympy.Dummy()), values.append(float(expression))
        return names[-1]

    form, wanted = named(sympy.sympify(found)), sympy.lambdify([states], true)(points.T)
    rate = sympy.lambdify([states, names], form)

    def misses(factors: Any) -> Any:
        return np.nan_to_num(rate(points.T, factors * values) - wanted + 0 * points[:, 0], nan=1e6)

    factors = np.ones(len(values))
    if values:
        factors = least_squares(misses, factors, xtol=1e-14, ftol=1e-14, gtol=1e-14, max_nfev=200).x
    is_exact = np.abs(misses(factors)).max() < 1e-6 * np.abs(wanted).max()
    return bool(is_exact and (np.abs(factors) > 1e-4).all())


def by_pysr_like(measured: Any, seconds: float, times: Any = TIMES) -> list[Any]:
    limit = {"timeout_in_seconds": seconds, "niterations": 10**6} if seconds else {}
    model = PySRDynamics(unary_operators=FUNCTIONS, **limit, **QUIET)
    model.fit(measured, t=times, variable_names=list(map(str, states_of(measured[0]))))
    return [
        rate.subs({s: sympy.Symbol(s.name) for s in rate.free_symbols}) for rate in model.sympy()
    ]


def by_pysindy(measured: Any) -> Iterator[list[Any]]:
    """Twelve settings: two degrees, with and without waves, and three thresholds."""
    import pysindy

    names = list(map(str, states_of(measured[0])))
    for degree, waves, threshold in itertools.product((2, 3), (False, True), (0.01, 0.05, 0.2)):
        library = pysindy.PolynomialLibrary(degree)
        model = pysindy.SINDy(
            optimizer=pysindy.STLSQ(threshold=threshold),
            feature_library=library + pysindy.FourierLibrary() if waves else library,
            differentiation_method=pysindy.SmoothedFiniteDifference(),
        ).fit(measured, t=TIMES, feature_names=names)
        terms = [sympy.sympify(name.replace(" ", "*")) for name in model.get_feature_names()]
        yield [
            sympy.Add(*(c * t for c, t in zip(row, terms, strict=True)))
            for row in model.coefficients()
        ]


def verdicts(found: list[Any], true: list[Any], paths: list[Any]) -> tuple[bool, bool, bool]:
    """Whether it is rebuilt, generalises, and has the right form."""
    both = np.vstack(paths)
    points = np.random.default_rng(0).uniform(both.min(axis=0), both.max(axis=0), (200, len(true)))
    forms = (is_same_form(a, b, states_of(true), points) for a, b in zip(found, true, strict=True))
    return r2(found, paths[0]) > LEAST_R2, r2(found, paths[1]) > LEAST_R2, all(forms)


def recovery(args: argparse.Namespace) -> None:
    content = json.loads(Path(args.file).read_text())
    systems = content["systems"] if isinstance(content, dict) else content
    scores: dict[str, list[Any]] = {}
    for number, system in list(enumerate(systems))[args.first :: args.every]:
        true = [sympy.sympify(text) for text in system["equations"]]
        paths = [simulated(true, start) for start in system["initial_conditions"]]
        scatter = np.random.default_rng([args.seed, number]).normal(size=paths[0].shape)
        measured, began = paths[0] * (1 + args.noise * scatter), time.perf_counter()
        found = by_pysr_like(measured, args.seconds)
        took = time.perf_counter() - began
        scores.setdefault("pysr_like", []).append([*verdicts(found, true, paths), took])
        marks = "".join(
            m if ok else "-" for m, ok in zip("RGF", scores["pysr_like"][-1], strict=False)
        )
        print(number + 1, marks, f"{took:.1f} s", [sympy.N(rate, 3) for rate in found], flush=True)
        if args.pysindy:
            began, fits = time.perf_counter(), list(by_pysindy(measured))
            took, best = time.perf_counter() - began, max(fits, key=lambda fit: r2(fit, paths[0]))
            scores.setdefault("PySINDy", []).append([*verdicts(best, true, paths), took])
    for method, rows in scores.items():
        rebuilt, general, forms, _ = np.sum(rows, axis=0).astype(int)
        print(
            f"{method}: of {len(rows)}, {rebuilt} rebuilt, {general} generalise, {forms} in the "
            f"right form; median {np.median(rows, axis=0)[-1]:.2f} s"
        )


def lorenz_96(count: int) -> list[Any]:
    x = states_of(range(count))
    return [(x[(i + 1) % count] - x[i - 2]) * x[i - 1] - x[i] + 8 for i in range(count)]


def scale(args: argparse.Namespace) -> None:
    """The whole default fit of Lorenz's two systems, with memory over all processes."""
    lorenz = sympy.sympify(["10*(x_1 - x_0)", "x_0*(28 - x_2) - x_1", "x_0*x_1 - 2.667*x_2"])
    rng = np.random.default_rng(args.seed)
    cases = [(lorenz, 150, 5), (lorenz, 1500, 30), (lorenz, 15000, 300), (lorenz_96(10), 1500, 30)]
    for true, points, duration in cases:
        times = np.linspace(0, duration, points)
        path = simulated(true, rng.uniform(1, 8, len(true)), times)
        began = time.perf_counter()
        found = by_pysr_like(
            path * (1 + args.noise * rng.normal(size=path.shape)), args.seconds, times
        )
        took, own = time.perf_counter() - began, psutil.Process()
        memory = sum(process.memory_info().rss for process in [own, *own.children(recursive=True)])
        right = sum(
            is_same_form(a, b, states_of(true), path) for a, b in zip(found, true, strict=True)
        )
        print(f"{points} points: {right} of {len(true)} right, {took:.1f} s, {memory / 1e6:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["recovery", "scale"])
    parser.add_argument("file", nargs="?")
    parser.add_argument("--noise", type=float, default=0.05)
    parser.add_argument("--seconds", type=float, default=0, help="in place of the default budget")
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--pysindy", action="store_true")
    args = parser.parse_args()
    by_pysr_like(np.exp(-TIMES)[:, np.newaxis], 0.1)
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        (recovery if args.part == "recovery" else scale)(args)


if __name__ == "__main__":
    main()
