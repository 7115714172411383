"""What does a known shape earn? Fit noisy laws on few rows, with and without their true shape.

python -m benchmarks.shapes benchmarks/laws/development.json
python -m benchmarks.shapes benchmarks/laws/development.json --known-point
python -m benchmarks.shapes benchmarks/laws/development.json --reversed

A law's trends and bounds are read off samples of a domain a quarter wider than its data. Every
objection to them is a false alarm. `--reversed` turns one trend round, and then each is deserved.
"""

import argparse
import json
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import formulas, methods, tasks
from pysr_like import PySRRegressor

Options = dict[str, Any]

SAMPLES = 20_000


def wider(law: tasks.Law) -> tuple[formulas.Function, formulas.Array]:
    """The law as a function, and points of its wider domain."""
    function = formulas.as_function(law["formula"], [v["name"] for v in law["variables"]])
    return function, tasks.points(law["variables"], SAMPLES, np.random.default_rng(1), wide=True)


def true_shape(law: tasks.Law, table: tasks.Table, known_point: bool) -> Options:
    """The options that state a law's shape. There are none if it has no trend and no bound."""
    function, X = wider(law)
    low, high = np.vstack([X, table.X]).min(axis=0), np.vstack([X, table.X]).max(axis=0)
    rng = np.random.default_rng(2)
    # Ranges that have a gap are filled, and faces and corners are where a shape first fails.
    X = np.vstack([X, np.clip(low + (high - low) * rng.uniform(-0.5, 1.5, X.shape), low, high)])
    y = function(X)
    if not np.isfinite(y).all():
        return {}
    trends = {}
    for j in range(X.shape[1]):
        moved = X.copy()
        moved[:, j] += 0.01 * (high[j] - X[:, j])
        rises = function(moved) - y
        if (rises >= 0).all() != (rises <= 0).all():
            trends[f"x{j}"] = 1 if (rises >= 0).all() else -1
    shape: Options = {"monotonic_cst": trends} if trends else {}
    if y.min() >= 0:
        shape["bounds"] = (0, 1 if 0.5 < y.max() <= 1 else np.inf)
    if shape and known_point:
        point = {f"x{j}": x for j, x in enumerate(low)}
        shape["passes_through"] = [(point, function(low[None])[0])]
    domain = {f"x{j}": ends for j, ends in enumerate(zip(low, high, strict=True))}
    return shape and shape | {"domain": domain}


def outcome(law: tasks.Law, task: tasks.Task, options: Options) -> dict[str, Any]:
    model = PySRRegressor(**options)
    start = time.perf_counter()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model.fit(task.table.X, task.table.y)
    seconds = time.perf_counter() - start
    function, X = wider(law)
    X = X[(X.clip(task.table.X.min(axis=0), task.table.X.max(axis=0)) != X).any(axis=1)]
    with np.errstate(all="ignore"):
        error = np.sqrt(np.mean((model.predict(X) - function(X)) ** 2) / np.mean(function(X) ** 2))
    return {
        "recovered": task.is_law(model.get_best()["complexity"], model.predict),
        # Beyond 1 an answer is useless, by however much.
        "error_beyond": float(np.clip(np.nan_to_num(error, nan=1), 1e-4, 1)),
        "seconds": seconds,
        "objected": any("contradict" in str(warning.message) for warning in caught),
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("laws", type=Path, help="JSON file of laws")
    parser.add_argument("--rows", type=int, default=50)
    parser.add_argument("--noise", type=float, default=0.03)
    parser.add_argument("--iterations", type=int, default=10)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--known-point", action="store_true", help="add the lowest corner")
    parser.add_argument("--reversed", action="store_true", help="state the first trend wrongly")
    args = parser.parse_args()

    results = []
    for law in json.loads(args.laws.read_text()):
        for seed in args.seeds:
            task = tasks.sampled(law, rows=args.rows, noise=tasks.Noise(args.noise), seed=seed)
            shape = true_shape(law, task.table, args.known_point)
            if not shape or (args.reversed and "monotonic_cst" not in shape):
                continue
            if args.reversed:
                shape["monotonic_cst"][next(iter(shape["monotonic_cst"]))] *= -1
            options = methods.shared_options(task.table, methods.Budget(600, seed=seed))
            options["niterations"] = args.iterations
            for kind, given in {"free": {}, "shaped": shape}.items():
                results.append({"kind": kind} | outcome(law, task, options | given))
                print(law["name"], seed, results[-1], flush=True)
    by_kind = pd.DataFrame(results).groupby("kind")
    summary = by_kind.agg(
        fits=("recovered", "size"),
        recovered=("recovered", "sum"),
        geometric_mean_error_beyond=("error_beyond", lambda errors: np.exp(np.log(errors).mean())),
        off_by_a_tenth=("error_beyond", lambda errors: (errors > 0.1).sum()),
        median_seconds=("seconds", "median"),
        objected=("objected", "sum"),
    )
    print(summary.round(4).to_string())


if __name__ == "__main__":
    main()
