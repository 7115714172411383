"""How long does each thing take, through the public interface? Prints the tables of interface.md.

python -m benchmarks.interface
python -m benchmarks.interface --only predict others

Each fit ends on finding its exact law. Julia's one-time set-up is taken as done.
"""

import argparse
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import cross_val_score

from benchmarks.methods import SQUARED_ERROR_OBJECTIVE
from pysr_like import PySRRegressor, TemplateExpressionSpec, TypeSpec

Action = Callable[[], Any]
Row = dict[str, Any]

SMALL, LARGE = 500, 200_000
QUIET = {"verbosity": 0, "random_state": 0, "temp_equation_file": True, "timeout_in_seconds": 30}
BRANCHING = "wave(x) = x > 100 ? zero(x) : sin(x)"
TEMPLATE = TemplateExpressionSpec("f(a) * sin(b) + g(c, d)", ["f", "g"], list("abcd"))
RESIDUE = TypeSpec("Residue", {"n": "Int"}, "rng -> Residue(rand(rng, 0:12))")
PLANE = TypeSpec(
    "Plane",
    {"x": "Float64", "y": "Float64"},
    "rng -> Plane(randn(rng), randn(rng))",
    "v -> [v.x, v.y]",
    "(_, c) -> Plane(c[1], c[2])",
)


def table(rows: int) -> Any:
    return np.random.default_rng(0).uniform(0.5, 3, (rows, 4))


def law(X: Any) -> Any:
    return 1.7 * X[:, 0] * np.sin(X[:, 1]) + X[:, 2] / X[:, 3]


def estimator(**options: Any) -> PySRRegressor:
    return PySRRegressor(**{"unary_operators": ["sin"], **QUIET, **options})


def numbers(rows: int, target: Any = law, given: Any = None, **options: Any) -> Action:
    X = table(rows)
    return partial(estimator(**options).fit, X, target(X), **(given(X) if given else {}))


def complex_numbers(rows: int) -> Action:
    X = table(rows) + 1j
    return partial(estimator().fit, X, X[:, 0] * X[:, 1] + 2j)


def residues(rows: int) -> Action:
    X = np.random.default_rng(0).integers(13, size=(rows, 2))
    operators = [
        "add(a, b) = Residue(mod(a.n + b.n, 13))",
        "times(a, b) = Residue(mod(a.n * b.n, 13))",
    ]
    model = PySRRegressor(type_spec=RESIDUE, operators={2: operators}, **QUIET)
    return partial(model.fit, X, (X[:, 0] * X[:, 1] + 5) % 13)


def vectors(rows: int) -> Action:
    points = table(rows).tolist()
    operators = {1: ["turn(a) = Plane(-a.y, a.x)"], 2: ["add(a, b) = Plane(a.x + b.x, a.y + b.y)"]}
    loss = "(a, b) -> (a.x - b.x)^2 + (a.y - b.y)^2"
    model = PySRRegressor(type_spec=PLANE, operators=operators, elementwise_loss=loss, **QUIET)
    X = [[(a, b), (c, d)] for a, b, c, d in points]
    return partial(model.fit, X, [(c - b + 0.3, a + d - 1.7) for a, b, c, d in points])


FITS: dict[str, Callable[[int], Action]] = {
    "built-in operators": numbers,
    "Float32": partial(numbers, precision=32),
    "complex numbers": complex_numbers,
    "weights": partial(numbers, given=lambda X: {"weights": X[:, 0]}),
    "units": partial(numbers, given=lambda _: {"X_units": ["m/s", "", "m", "s"], "y_units": "m/s"}),
    "two outputs": partial(numbers, target=lambda X: np.column_stack([law(X), law(X) + X[:, 0]])),
    "own operator": partial(numbers, unary_operators=["wave(x) = sin(x)"]),
    "own operator with a branch": partial(numbers, unary_operators=[BRANCHING]),
    "named loss": partial(numbers, elementwise_loss="L1DistLoss()"),
    "Julia loss": partial(numbers, elementwise_loss="loss(p, t) = abs(p - t)^1.5"),
    "Python loss, translated": partial(numbers, elementwise_loss=lambda p, t: (p - t) ** 2),
    # Indexing keeps a Python loss from being translated to Julia.
    "Python loss, called": partial(numbers, elementwise_loss=lambda p, t: (p[:] - t) ** 2),
    "Julia objective": partial(numbers, loss_function=SQUARED_ERROR_OBJECTIVE),
    "Python objective": partial(numbers, loss_function=lambda f, X, y: np.mean((f(X) - y) ** 2)),
    "template": partial(numbers, expression_spec=TEMPLATE),
    "discrete type": residues,
    "vector type": vectors,
}


def seconds(action: Action) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def best_milliseconds(action: Action) -> float:
    return 1000 * min(seconds(action) for _ in range(5))


def in_a_new_process(*arguments: str) -> Action:
    return partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)


def seconds_to_law(fit: Action) -> float:
    """NaN if the fit missed it."""
    start = time.perf_counter()
    fronts = fit().fronts_
    elapsed = time.perf_counter() - start
    return elapsed if all(front.rows[-1]["loss"] < 1e-10 for front in fronts) else np.nan


def fits() -> Iterator[Row]:
    for name, make in FITS.items():
        source = f"from benchmarks.interface import FITS; FITS[{name!r}]({SMALL})()"
        cold = seconds(in_a_new_process("-c", source))
        make(SMALL)()
        warm = {f"Warm, {rows:,} rows (s)": seconds_to_law(make(rows)) for rows in (SMALL, LARGE)}
        yield {"Fit with": name, "New process (s)": cold} | warm


def predict() -> Iterator[Row]:
    X = table(10_000_000)
    frame = pd.DataFrame({f"x{j}": X[:, j].copy() for j in range(4)})
    cases = {
        "`x0 * x1`": (lambda X: X[:, 0] * X[:, 1], {}, X),
        "`1.7 * x0 * sin(x1) + x2 / x3`": (law, {}, X),
        "the same, from a DataFrame": (law, {}, frame),
        "the same, with a branch in Julia": (law, {"unary_operators": [BRANCHING]}, X),
    }
    for name, (formula, options, large) in cases.items():
        model = numbers(SMALL, formula, **options)()
        yield {
            "Predict": name,
            "One row (ms)": best_milliseconds(partial(model.predict, large[:1])),
            "Ten million (ms)": best_milliseconds(partial(model.predict, large)),
            "In NumPy (ms)": best_milliseconds(partial(formula, np.asarray(large))),
        }


def other_actions(folder: str) -> Iterator[tuple[str, Action]]:
    yield "import", in_a_new_process("-c", "from pysr_like import PySRRegressor")
    yield "`setup`, once done", in_a_new_process("-m", "pysr_like", "setup")
    saved_fit = numbers(SMALL, temp_equation_file=False, output_directory=folder)
    model = saved_fit()
    yield "`repr`", partial(repr, model)
    yield "`equations_`", lambda: model.equations_
    exports = ["sympy", "latex", "latex_table", "constants", "alternatives", "diagnose"]
    exports += [name for name in ("pytorch", "jax") if find_spec(name.removeprefix("py"))]
    for name in exports:
        yield f"`{name}`", getattr(model, name)
    yield "`predict_interval`", partial(model.predict_interval, table(SMALL))
    yield "`from_file`", partial(PySRRegressor.from_file, Path(folder, model.run_id_))
    yield "pickle", partial(pickle.dumps, model)
    yield "unpickle", partial(pickle.loads, pickle.dumps(model))
    yield "a fit with a run folder", saved_fit
    X = table(SMALL)
    yield "5-fold cross-validation", partial(cross_val_score, estimator(), X, law(X))


def others() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for name, action in other_actions(folder):
            first = 1000 * seconds(action)
            yield {"Action": name, "First (ms)": first, "Again (ms)": best_milliseconds(action)}


def print_table(rows: Iterator[Row]) -> None:
    for number, row in enumerate(rows):
        if number == 0:
            print("", f"| {' | '.join(row)} |", "|---" + "|---:" * (len(row) - 1) + "|", sep="\n")
        name, *figures = row.values()
        cells = [f"{x:,.0f}" if x >= 10 else f"{x:.2f}" for x in figures]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    tables = {table.__name__: table for table in (fits, predict, others)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", nargs="+", choices=tables, default=list(tables))
    for name in parser.parse_args().only:
        print_table(tables[name]())


if __name__ == "__main__":
    main()
