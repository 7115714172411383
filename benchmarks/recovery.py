"""How many known laws does each method hand over, and how soon?

python -m benchmarks.recovery benchmarks/laws/development.json --every 4
python -m benchmarks.recovery DATA/feynman.json --methods pysr_like operon --seconds 1 2 5
python -m benchmarks.recovery DATA/srsd.json --noise 0.01 --relative --seconds 3
python -m benchmarks.recovery DATA/nist/nist.json --maxsize 45 --seconds 3
python -m benchmarks.recovery DATA/empirical/empirical.json --seconds 30
"""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import formulas, methods, tasks
from benchmarks.methods import Budget, Method
from benchmarks.tasks import Task


def attempt(method: Method, task: Task, budgets: Sequence[Budget]) -> dict[str, Any]:
    """Fit afresh under each budget until the method's own pick is the law.

    The time is that of the last fit. It is the time to recovery when the method stops
    at an exact law, and otherwise an upper bound that more budgets make tighter.
    """
    for budget in budgets:
        fit = method(task.table, budget)
        if is_picked := task.is_law(fit.pick.size, fit.pick.predict):
            break
    return {
        "law": task.name,
        "recovered": is_picked,
        "on_front": any(task.is_law(row.size, row.predict) for row in fit.rows),
        "seconds": round(fit.seconds, 3),
        "size": fit.pick.size,
        "law_size": formulas.size(task.formula, task.variables),
        "equation": _with_names(fit.pick.equation, task.variables),
        "formula": task.formula,
    }


def summary(results: pd.DataFrame) -> pd.DataFrame:
    """Per method: laws handed over, laws on the front, and the median time."""
    columns = results.assign(seconds=results["seconds"].where(results["recovered"]))
    return columns.groupby("method", sort=False).agg(
        laws=("law", "size"),
        recovered=("recovered", "sum"),
        on_front=("on_front", "sum"),
        median_seconds=("seconds", "median"),
    )


def plot(results: pd.DataFrame, path: Path) -> None:
    """Draw the share of laws recovered against time, one line per method."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    start, end = results["seconds"].min() / 2, results["seconds"].max() * 1.1
    for method, rows in results.groupby("method", sort=False):
        times = np.sort(rows.loc[rows["recovered"], "seconds"])
        shares = 100 * np.arange(len(times) + 1) / len(rows)
        axes.step([start, *times, end], [*shares, shares[-1]], where="post", label=method)
    axes.set(xscale="log", xlabel="seconds", ylabel="laws recovered (%)", ylim=(0, 101))
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=150)


def _with_names(equation: str, names: Sequence[str]) -> str:
    """Methods see unnamed columns: x0, x1, ... or, in Operon, X1, X2, ..."""
    return re.sub(r"\b([xX])(\d+)\b", lambda m: names[int(m[2]) - (m[1] == "X")], equation)


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("laws", type=Path, help="a JSON file of laws")
    parser.add_argument("--seconds", type=float, nargs="+", default=[5.0])
    parser.add_argument("--noise", type=float, default=0.0, help="share of rms(y)")
    parser.add_argument("--relative", action="store_true", help="noise is a share of each y")
    parser.add_argument("--outliers", type=float, default=0.0, help="share of the rows")
    parser.add_argument("--rows", type=int, default=1000)
    parser.add_argument("--units", action="store_true")
    parser.add_argument("--every", type=int, default=1, help="take every k-th law")
    parser.add_argument("--only", nargs="+", help="take the laws with these names")
    parser.add_argument("--quiet", action="store_true", help="print only the summary")
    parser.add_argument("--output", type=Path, default=Path("outputs/recovery.csv"))
    methods.add_arguments(parser)
    return parser.parse_args()


def main() -> None:
    args = _arguments()
    noise = tasks.Noise(args.noise, args.relative, args.outliers)
    loaded = tasks.load(args.laws, noise=noise, units=args.units, seed=args.seed, rows=args.rows)
    chosen = [t for t in loaded[:: args.every] if not args.only or t.name in args.only]
    budgets = [Budget(limit, args.maxsize, args.seed) for limit in sorted(args.seconds)]
    args.output.parent.mkdir(parents=True, exist_ok=True)
    records = []
    for name in args.methods:
        with methods.warmed(name, args.pysr_env) as method:
            for task in chosen:
                records.append({"method": name} | attempt(method, task, budgets))
                pd.DataFrame(records).to_csv(args.output, index=False)
                if not args.quiet:
                    print(_line(records[-1]), flush=True)
    results = pd.DataFrame(records)
    plot(results, args.output.with_suffix(".png"))
    print(summary(results).to_string())


def _line(record: dict[str, Any]) -> str:
    verdict = "found " if record["recovered"] else "passed" if record["on_front"] else "MISSED"
    layout = "{method} {law:<24} {} {seconds:5.2f} s  size {size:2}/{law_size:<2}  {equation}"
    return layout.format(verdict, **record)


if __name__ == "__main__":
    main()
