"""Does a default model know what it knows? Its intervals, its noise and its findings.

python -m benchmarks.uncertainty benchmarks/laws/held_out.json --rows 200 --noise 0.02

Each law gets normal, relative or outlying noise in turn. Intervals are tried on new rows inside
the data's ranges, and on ranges twice as long. A finding is a false alarm if the pick is the law,
and a catch if the pick's own error is at least half the noise.
"""

import argparse
import json
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import formulas, methods, tasks
from pysr_like import PySRRegressor

LEVEL = 0.9
NEW_ROWS = 1000
KINDS = {
    "normal": tasks.Noise(),
    "relative": tasks.Noise(relative=True),
    "robust": tasks.Noise(outliers=0.03),
    "relative+robust": tasks.Noise(relative=True, outliers=0.03),
}


def attempt(
    law: tasks.Law, kind: str, size: float, rows: int, budget: methods.Budget, iterations: int
) -> dict[str, Any]:
    noise = replace(KINDS[kind], size=size)
    task = tasks.sampled(law, rows=rows, noise=noise, seed=budget.seed)
    options = methods.shared_options(task.table, budget) | {"niterations": iterations}
    model = PySRRegressor(**options).fit(task.table.X, task.table.y)
    function, rng = formulas.as_function(task.formula, task.variables), np.random.default_rng(1)
    truth = function(task.table.X)
    deviations = size * truth if noise.relative else noise.deviation(truth)

    def coverage(stretch: float) -> float:
        ranges = [
            v | {"high": v["low"] + stretch * (v["high"] - v["low"])} for v in law["variables"]
        ]
        X = tasks.points(ranges, NEW_ROWS, rng)
        X = X[np.isfinite(function(X))]
        # Even noise stays as large as it was in the data.
        y = function(X)
        scaled = size if noise.relative else noise.deviation(truth) / np.sqrt(np.mean(y**2))
        y = replace(noise, size=scaled).added(y, rng)
        low, high = model.predict_interval(X, LEVEL).T
        return float(np.mean((low <= y) & (y <= high)))

    best = model.get_best()
    misfit = np.median(np.abs((model.predict(task.table.X) - truth) / deviations))
    return {
        "law": task.name,
        "kind": kind,
        "found_kind": model.noise_,
        "is_law": task.is_law(best["complexity"], best["lambda_format"]),
        "is_wrong": misfit > 0.5 * 0.6745,
        "inside": coverage(1),
        "twice": coverage(2),
        "findings": " ".join(model.diagnose()),
    }


def summary(results: pd.DataFrame) -> str:
    results = results.assign(named=results["kind"] == results["found_kind"])
    by_kind = results.groupby("kind")[["named", "is_law", "inside", "twice"]].mean()
    by_kind.loc["all"] = results[by_kind.columns].mean()
    laws, wrong = results[results["is_law"]], results[results["is_wrong"] & ~results["is_law"]]
    alarms = laws["findings"].str.split().explode().value_counts().to_dict()
    caught = (wrong["findings"] != "").sum()
    return (
        f"{(100 * by_kind).round(1)}\nFalse alarms in {len(laws)} laws: {alarms or 'none'}\n"
        f"Caught {caught} of {len(wrong)} wrong picks"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("laws", type=Path, nargs="+", help="JSON files of laws")
    parser.add_argument("--noise", type=float, default=0.02)
    parser.add_argument("--rows", type=int, default=200)
    parser.add_argument("--iterations", type=int, default=10)
    parser.add_argument("--maxsize", type=int, default=methods.Budget.maxsize)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", type=Path, default=Path("outputs/uncertainty.csv"))
    args = parser.parse_args()
    laws = [law for path in args.laws for law in json.loads(path.read_text())]
    budget = methods.Budget(60, args.maxsize, args.seed)
    results = pd.DataFrame(
        attempt(law, kind, args.noise, args.rows, budget, args.iterations)
        for law, kind in zip(laws, cycle(KINDS))
    )
    args.output.parent.mkdir(parents=True, exist_ok=True)
    results.to_csv(args.output, index=False)
    print(summary(results))


if __name__ == "__main__":
    main()
