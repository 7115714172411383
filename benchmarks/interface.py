"""How long does each thing take, through the public interface?

python -m benchmarks.interface
python -m benchmarks.interface --only predict exports

A fit ends on finding its exact law; one that shows about 10 s ran into its time limit instead.
"first" includes compiling the user's Julia code, and "again" is the best of the later calls.
Julia's one-time set-up is taken as done.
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
from sklearn.model_selection import cross_val_score

from pysr_like import PySRRegressor, TemplateExpressionSpec, TypeSpec

Timing = tuple[str, Callable[[], Any]]

QUIET = {"verbosity": 0, "random_state": 0, "temp_equation_file": True, "timeout_in_seconds": 10}
COLD_FIT = """
import numpy as np
from pysr_like import PySRRegressor
X = 2 * np.random.default_rng(0).normal(size=(100, 5))
y = 2.5382 * np.cos(X[:, 3]) + X[:, 0] ** 2 - 0.5
model = PySRRegressor(unary_operators=["cos", "exp"], verbosity=0, temp_equation_file=True)
assert model.fit(X, y).score(X, y) > 1 - 1e-9
"""
OBJECTIVE = """
function objective(tree, dataset, options)
    values, ok = eval_tree_array(tree, dataset.X, options)
    return ok ? sum(abs2, values .- dataset.y) / dataset.n : Inf
end
"""


def table(rows: int) -> Any:
    return np.random.default_rng(0).uniform(0.5, 3, (rows, 4))


def law(X: Any) -> Any:
    return 1.7 * X[:, 0] * np.sin(X[:, 1]) + X[:, 2] / X[:, 3]


def estimator(**options: Any) -> PySRRegressor:
    return PySRRegressor(**{"unary_operators": ["sin"], **QUIET, **options})


def fit(X: Any, y: Any, given: dict[str, Any] | None = None, **options: Any) -> PySRRegressor:
    return estimator(**options).fit(X, y, **(given or {}))


def new_process() -> Iterator[Timing]:
    for name, source in [
        ("import", "from pysr_like import PySRRegressor"),
        ("import and fit", COLD_FIT),
    ]:
        yield name, partial(subprocess.run, [sys.executable, "-c", source], check=True)
    yield "set-up, once done", partial(_run_module, "pysr_like", "setup")


def _run_module(*arguments: str) -> None:
    subprocess.run([sys.executable, "-m", *arguments], check=True, capture_output=True)


def fits() -> Iterator[Timing]:
    X = table(500)
    y = law(X)
    fit(X, X[:, 0])
    yield "built-in operators", partial(fit, X, y)
    yield "Float32", partial(fit, X, y, precision=32)
    yield "complex", partial(fit, X + 1j, (X[:, 0] + 1j) * (X[:, 1] + 1j) + 2j)
    yield "weights", partial(fit, X, y, {"weights": X[:, 0]})
    yield "units", partial(fit, X, y, {"X_units": ["m/s", "", "m", "s"], "y_units": "m/s"})
    yield "two outputs", partial(fit, X, np.column_stack([y, y + X[:, 0]]))
    yield "custom operator", partial(fit, X, y, unary_operators=["wave(x) = sin(x)"])
    branching = "wave(x) = x > 100 ? zero(x) : sin(x)"
    yield "custom operator with a branch", partial(fit, X, y, unary_operators=[branching])
    exact = partial(fit, X, y, early_stop_condition=1e-10)
    yield "named loss", partial(exact, elementwise_loss="L1DistLoss()")
    yield "Julia loss", partial(exact, elementwise_loss="loss(p, t) = abs(p - t)^1.5")
    yield "Python loss", partial(exact, elementwise_loss=lambda p, t: (p - t) ** 2)
    yield "whole-dataset objective", partial(exact, loss_function=OBJECTIVE)
    template = TemplateExpressionSpec(
        combine="f(a) * sin(b) + g(c, d)", expressions=["f", "g"], variable_names=list("abcd")
    )
    yield "template", partial(exact, expression_spec=template)
    yield "custom type", _fit_custom_type
    large = table(1_000_000)
    yield "a million rows", partial(fit, large, law(large))
    yield "5-fold cross-validation", partial(cross_val_score, estimator(), X, y)


def _fit_custom_type() -> PySRRegressor:
    spec = TypeSpec(
        "Residue",
        fields={"n": "Int"},
        sample="rng -> Residue(rand(rng, 0:12))",
        mutate="(rng, value, temperature) -> Residue(rand(rng, 0:12))",
    )
    operators = [
        "add(a::Residue, b::Residue) = Residue(mod(a.n + b.n, 13))",
        "times(a::Residue, b::Residue) = Residue(mod(a.n * b.n, 13))",
    ]
    X, y = [[n] for n in range(13)], [(n * n + 5) % 13 for n in range(13)]
    return PySRRegressor(type_spec=spec, operators={2: operators}, **QUIET).fit(X, y)


def predict() -> Iterator[Timing]:
    X = table(10_000_000)
    model = fit(X[:500], law(X[:500]))
    yield "one row", partial(model.predict, X[:1])
    yield "ten million rows", partial(model.predict, X)
    yield "the same formula in NumPy", partial(law, X)


def exports() -> Iterator[Timing]:
    X = table(500)
    model = fit(X, law(X))
    yield "repr", partial(repr, model)
    yield "equations_", lambda: model.equations_
    for name in ("sympy", "latex", "latex_table", "constants", "diagnose"):
        yield name, getattr(model, name)
    for name, library in [("pytorch", "torch"), ("jax", "jax")]:
        if find_spec(library):
            yield name, getattr(model, name)


def saving() -> Iterator[Timing]:
    X = table(500)
    with tempfile.TemporaryDirectory() as folder:
        options = {"temp_equation_file": False, "output_directory": folder}
        model = fit(X, law(X), **options)
        run = Path(folder, model.run_id_)
        yield "fit with a run folder", partial(fit, X, law(X), **options)
        yield "from_file", partial(PySRRegressor.from_file, run_directory=run, verbosity=0)
        yield "pickle", partial(pickle.dumps, model)
        yield "unpickle", partial(pickle.loads, pickle.dumps(model))


GROUPS = {group.__name__: group for group in (new_process, fits, predict, exports, saving)}


def milliseconds(action: Callable[[], Any]) -> float:
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=list(GROUPS))
    print("| Group | Action | First (ms) | Again (ms) |\n|---|---|---:|---:|")
    for group in parser.parse_args().only:
        for name, action in GROUPS[group]():
            first = milliseconds(action)
            again = min(milliseconds(action) for _ in range(1 if first > 500 else 3))
            print(
                f"| {group.replace('_', ' ')} | {name} | {first:,.2f} | {again:,.2f} |", flush=True
            )


if __name__ == "__main__":
    main()
