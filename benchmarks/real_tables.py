"""Test R² of each method's own pick and of its closest fit, on tables without a known law.

python -m benchmarks.real_tables DATA/blackbox --methods pysr_like operon
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from benchmarks import methods, tasks
from benchmarks.formulas import Array, Function
from benchmarks.methods import Budget, Method


def r2(predict: Function, X: Array, y: Array) -> float:
    """Minus infinity for an equation that is undefined on some row."""
    score = 1 - np.mean((predict(X) - y) ** 2) / np.var(y)
    return float(score) if np.isfinite(score) else -np.inf


def measure(method: Method, path: Path, budget: Budget) -> dict[str, Any]:
    _, X, y = tasks.read_csv(path)
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=3)
    fit = method(tasks.Table(X_train, y_train), budget)
    return {
        "table": path.stem,
        "train_r2": r2(fit.pick.predict, X_train, y_train),
        "test_r2": r2(fit.pick.predict, X_test, y_test),
        "size": fit.pick.size,
        "closest_r2": r2(fit.rows[-1].predict, X_test, y_test),
        "closest_size": fit.rows[-1].size,
        "seconds": fit.seconds,
        "equation": fit.pick.equation,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="CSV files with the target last")
    parser.add_argument("--seconds", type=float, default=10.0)
    parser.add_argument("--output", type=Path, default=Path("outputs/real_tables.csv"))
    methods.add_arguments(parser)
    args = parser.parse_args()
    budget = Budget(args.seconds, args.maxsize, args.seed)
    records = []
    for name in args.methods:
        with methods.warmed(name, args.pysr_env) as method:
            for path in sorted(args.folder.glob("*.csv")):
                records.append({"method": name} | measure(method, path, budget))
    results = pd.DataFrame(records)
    args.output.parent.mkdir(parents=True, exist_ok=True)
    results.to_csv(args.output, index=False)
    print(results.drop(columns="equation").round(3).to_string(index=False))
    print(
        results.groupby("method")[["test_r2", "size", "closest_r2", "closest_size"]]
        .mean()
        .round(3)
        .to_string()
    )


if __name__ == "__main__":
    main()
