"""How time to recovery grows with rows and columns, and how work spreads over threads.

python -m benchmarks.scale rows columns threads lawless
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import psutil
from sklearn.linear_model import LinearRegression

from benchmarks import methods, tasks
from benchmarks.methods import Budget
from benchmarks.real_tables import r2
from benchmarks.recovery import attempt

FORMULAS = [
    "2.5382*cos(a) + b**2 - 0.5*c",
    "a*b/(1.7 + c**2)",
    "a*exp(-0.8*b) + sqrt(c)",
]
SECONDS = 30


def _task(formula: str, rows: int, columns: int = 3, noise: float = 0) -> tasks.Task:
    names = [f"unused{column}" for column in range(columns)]
    names[0], names[columns // 2], names[-1] = "a", "b", "c"
    variables = [{"name": name, "low": 1, "high": 5} for name in names]
    law = {"name": formula, "formula": formula, "variables": variables}
    return tasks.sampled(law, rows=rows, noise=tasks.Noise(noise))


def recovery_times(shapes: list[tuple[int, int]]) -> pd.DataFrame:
    """Seconds to each law for each (rows, columns); NaN where it is missed."""
    records = []
    with methods.warmed("pysr_like") as method:
        for rows, columns in shapes:
            record: dict[str, Any] = {"rows": rows, "columns": columns}
            for formula in FORMULAS:
                result = attempt(method, _task(formula, rows, columns), [Budget(SECONDS)])
                record[formula] = result["seconds"] if result["recovered"] else None
            records.append(record)
    return pd.DataFrame(records)


def thread_times(iterations: int) -> pd.DataFrame:
    """Seconds for the same work on one thread and on all. Noise keeps the search going."""
    table = _task(FORMULAS[0], rows=1000, noise=0.1).table
    seconds = {}
    for parallelism in ("serial", "multithreading"):
        for count in (1, iterations):  # The first fit starts the engine.
            fit = methods.fit_pysr_like(
                table, Budget(600), parallelism=parallelism, niterations=count
            )
        seconds[parallelism] = fit.seconds
    speedup = seconds["serial"] / seconds["multithreading"]
    return pd.DataFrame([seconds | {"speedup": speedup}]).round(2)


def lawless_fits(seconds: float = 10) -> pd.DataFrame:
    """Test R² on 100 correlated columns, 40 with weak slopes and a few that bend or interact."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(120_000, 100)) + 0.5 * rng.normal(size=(120_000, 1))
    y = X[:, :40] @ (rng.normal(size=40) / np.arange(1, 41)) + X[:, 40] * X[:, 41]
    y += np.tanh(2 * X[:, 42]) + 0.5 * np.abs(X[:, 43]) + rng.normal(size=len(X))
    test, records = slice(100_000, None), []
    with methods.warmed("pysr_like") as method:
        for rows, maxsize in ((1000, 100), (10**4, 100), *((10**5, n) for n in (35, 100, 200))):
            fit = method(tasks.Table(X[:rows], y[:rows]), Budget(seconds, maxsize))
            line = LinearRegression().fit(X[:rows], y[:rows])
            family = [psutil.Process(), *psutil.Process().children(recursive=True)]
            records.append(
                {
                    "rows": rows,
                    "maxsize": maxsize,
                    "size": fit.pick.size,
                    "r2": r2(fit.pick.predict, X[test], y[test]),
                    "linear_r2": r2(line.predict, X[test], y[test]),
                    "seconds": fit.seconds,
                    "peak_GB": sum(map(_peak_bytes, family)) / 1e9,
                }
            )
    return pd.DataFrame(records).round(3)


def _peak_bytes(process: psutil.Process) -> int:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return 1024 * int(status.split("VmHWM:")[1].split()[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=["rows", "columns", "threads", "lawless"])
    parser.add_argument("--rows", type=int, nargs="+", default=[10**3, 10**6, 10**7])
    parser.add_argument("--columns", type=int, nargs="+", default=[3, 100, 200])
    parser.add_argument("--iterations", type=int, default=100)
    args = parser.parse_args()
    parts = {
        "rows": lambda: recovery_times([(rows, 3) for rows in args.rows]),
        "columns": lambda: recovery_times([(1000, count) for count in args.columns]),
        "threads": lambda: thread_times(args.iterations),
        "lawless": lawless_fits,
    }
    for part in args.parts:
        print(parts[part]().to_string(index=False), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
