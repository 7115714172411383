"""pysr_like and its peers behind one call: a table and a budget in, a front out."""

import argparse
import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import formulas
from benchmarks.formulas import Array, Function
from benchmarks.tasks import Table


@dataclass(frozen=True)
class Budget:
    seconds: float
    maxsize: int = 35
    seed: int = 0


@dataclass(frozen=True)
class Row:
    size: int
    equation: str
    predict: Function


@dataclass(frozen=True)
class Fit:
    """A front, smallest row first; the row that the method hands over; and the time it took."""

    rows: list[Row]
    pick: Row
    seconds: float


Method = Callable[[Table, Budget], Fit]

THREADS = 2

SQUARED_ERROR_OBJECTIVE = """
function objective(tree, dataset, options)
    values, ok = eval_tree_array(tree, dataset.X, options)
    return ok ? sum(abs2, values .- dataset.y) / dataset.n : Inf
end
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    names = ["pysr_like", "objective", "template", "operon", "pysr"]
    parser.add_argument("--methods", nargs="+", choices=names, default=names[:1])
    parser.add_argument("--pysr-env", type=Path, help="conda environment of PySR 0.16.8")
    parser.add_argument("--maxsize", type=int, default=Budget.maxsize)
    parser.add_argument("--seed", type=int, default=0)


@contextmanager
def warmed(name: str, pysr_env: Path | None = None) -> Iterator[Method]:
    """The named method, after one small fit has paid for its start-up."""
    X = np.random.default_rng(0).uniform(1, 2, (1000, 2))
    table = Table(X, X[:, 0] * X[:, 1])
    if name == "pysr":
        with _pysr_process(pysr_env) as process:
            # PySR's clock runs while it compiles, so this fit is bounded by work.
            _fit_pysr(process, table, Budget(600), niterations=1)
            yield partial(_fit_pysr, process)
    else:
        method = {
            "pysr_like": fit_pysr_like,
            "objective": partial(fit_pysr_like, loss_function=SQUARED_ERROR_OBJECTIVE),
            "template": _fit_template,
            "operon": _fit_operon,
        }[name]
        method(table, Budget(1))
        yield method


def shared_options(table: Table, budget: Budget) -> dict[str, Any]:
    """Constructor options that pysr_like and PySR both take. The clock ends the search."""
    return {
        "binary_operators": formulas.BINARY_OPERATORS,
        "unary_operators": formulas.UNARY_OPERATORS,
        "maxsize": budget.maxsize,
        "niterations": 1_000_000,
        "timeout_in_seconds": budget.seconds,
        "random_state": budget.seed,
        "temp_equation_file": True,
        "progress": False,
        "verbosity": 0,
    }


def fit_pysr_like(table: Table, budget: Budget, **overrides: Any) -> Fit:
    from pysr_like import PySRRegressor

    options = shared_options(table, budget) | overrides
    model = PySRRegressor(**options, dimensionless_constants_only=bool(table.X_units))
    start = time.perf_counter()
    model.fit(table.X, table.y, X_units=table.X_units, y_units=table.y_units)
    seconds = time.perf_counter() - start
    front = zip(model.equations_["complexity"], model.equations_["equation"], strict=True)
    rows = [
        Row(size, equation, partial(model.predict, index=index))
        for index, (size, equation) in enumerate(front)
    ]
    return Fit(rows, rows[model.get_best().name], seconds)


def _fit_template(table: Table, budget: Budget) -> Fit:
    """The whole law as the one hole of a template."""
    from pysr_like import TemplateExpressionSpec

    names = [f"x{column}" for column in range(table.X.shape[1])]
    spec = TemplateExpressionSpec(f"f({', '.join(names)})", ["f"], names)
    return fit_pysr_like(table, budget, expression_spec=spec)


def _fit_operon(table: Table, budget: Budget) -> Fit:
    from pyoperon.sklearn import SymbolicRegressor

    symbols = ["add", "sub", "mul", "div", "constant", "variable"]
    model = SymbolicRegressor(
        allowed_symbols=",".join(symbols + formulas.UNARY_OPERATORS),
        objectives=["r2", "length"],
        optimizer_iterations=5,
        # It picks by description length, for which it must be told the size of the noise.
        uncertainty=[table.deviation or 1e-6 * float(np.std(table.y))],
        max_length=budget.maxsize,
        max_time=max(1, round(budget.seconds)),
        generations=10**9,
        max_evaluations=10**15,
        n_threads=THREADS,
        random_state=budget.seed,
    )
    start = time.perf_counter()
    model.fit(table.X, table.y)
    seconds = time.perf_counter() - start

    def predict(tree: object, X: Array) -> Array:
        return np.asarray(model.evaluate_model(tree, X), dtype=float)

    front = model.pareto_front_
    # Operon's "complexity" counts a weighted variable as three nodes, as we do.
    rows = [
        Row(entry["complexity"], entry["model"], partial(predict, entry["tree"])) for entry in front
    ]
    pick = rows[int(np.argmin([entry[model.model_selection_criterion] for entry in front]))]
    return Fit(sorted(rows, key=lambda row: row.size), pick, seconds)


def pysr_environment(prefix: Path) -> dict[str, str]:
    """The variables that activating PySR's conda environment would set."""
    depots = [prefix / "share/julia", prefix / "share/pysr/depot"]
    return os.environ | {
        "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "CONDA_PREFIX": str(prefix),
        "JULIA_DEPOT_PATH": "".join(f"{depot}{os.pathsep}" for depot in depots),
        "JULIA_PROJECT": "@pysr-0.16.8",
        "JULIA_PKG_OFFLINE": "true",
    }


def _pysr_process(prefix: Path | None) -> subprocess.Popen[str]:
    if prefix is None:
        raise SystemExit("The method pysr needs --pysr-env.")
    return subprocess.Popen(
        [prefix / "bin/python", Path(__file__).with_name("pysr_peer.py")],
        env=pysr_environment(prefix) | {"JULIA_NUM_THREADS": str(THREADS)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def _fit_pysr(
    process: subprocess.Popen[str], table: Table, budget: Budget, **overrides: Any
) -> Fit:
    assert process.stdin and process.stdout
    units = {"X_units": table.X_units, "y_units": table.y_units}
    data = {"X": table.X.tolist(), "y": table.y.tolist(), **units}
    # PySR goes on after an exact fit unless it is told to stop.
    stop = {"early_stop_condition": 1e-12 * float(np.mean(table.y**2))}
    request = {"options": shared_options(table, budget) | stop | overrides, "data": data}
    print(json.dumps(request), file=process.stdin, flush=True)
    reply = json.loads(process.stdout.readline())
    names = [f"x{column}" for column in range(table.X.shape[1])]
    rows = [
        Row(size, equation, formulas.as_function(equation, names))
        for size, equation in reply["front"]
    ]
    return Fit(rows, rows[reply["pick"]], reply["seconds"])
