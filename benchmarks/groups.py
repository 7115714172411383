"""How often are a law's form and its varying constants found, and what do many levels cost?

python -m benchmarks.groups benchmarks/grouped_laws.json --seconds 10 --seed 1
python -m benchmarks.groups benchmarks/grouped_laws.json --only saturation --levels 100 1000 10000
"""

import argparse
import json
import re
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import formulas, tasks
from pysr_like import PySRRegressor

LEVELS = (5, 12, 30, 80, 200)
ROWS_OF_A_LEVEL = range(8, 16)
# The deviation of the logarithm of a constant that varies, and the noise's share of rms(y).
SPREAD, NOISE = 0.25, 0.02
OPTIONS: dict[str, Any] = {"temp_equation_file": True, "verbosity": 0, "random_state": 0}


@dataclass(frozen=True)
class Experiment:
    X: pd.DataFrame
    y: formulas.Array
    fresh: pd.DataFrame
    deviation: float
    varying: list[str]
    formula: str


def experiment(law: tasks.Law, rng: np.random.Generator, levels: int) -> Experiment:
    """One or two of the law's constants vary. The fresh rows are on wider ranges."""
    names, constants = [v["name"] for v in law["variables"]], law["constants"]
    varying = list(rng.choice(list(constants), rng.integers(1, 3), replace=False))
    level = np.repeat(np.arange(levels), rng.choice(ROWS_OF_A_LEVEL))
    X, fresh = (tasks.points(law["variables"], len(level), rng, wide) for wide in (False, True))
    values = [
        value * np.exp(SPREAD * (name in varying) * rng.standard_normal(levels))[level]
        for name, value in constants.items()
    ]
    y = formulas.as_function(law["formula"], [*names, *constants])(np.column_stack([X, *values]))

    def table(cells: formulas.Array) -> pd.DataFrame:
        return pd.DataFrame(cells, columns=names).assign(group=pd.Categorical(level))

    noise = tasks.Noise(NOISE)
    formula = re.sub(
        r"\w+", lambda word: word[0] + "[group]" * (word[0] in varying), law["formula"]
    )
    fresh = np.maximum(fresh, X.min(axis=0) / 2)
    return Experiment(
        table(X), noise.added(y, rng), table(fresh), noise.deviation(y), varying, formula
    )


def attempt(given: Experiment, **limits: Any) -> dict[str, Any]:
    """A right pick is short, has as many varying constants, and follows the law's own fit."""
    operators = {"binary_operators": list("+-*/^"), "unary_operators": ["exp", "log"]}
    start = time.perf_counter()
    found = PySRRegressor(**operators, **limits, **OPTIONS).fit(given.X, given.y)
    seconds = time.perf_counter() - start
    law = PySRRegressor(formula=given.formula, **OPTIONS).fit(given.X, given.y)
    gap = np.sqrt(np.mean((found.predict(given.fresh) - law.predict(given.fresh)) ** 2))
    pick = found.get_best()
    is_right = (
        pick["equation"].count("[group]") == len(given.varying)
        and pick["complexity"] <= 1.5 * law.get_best()["complexity"] + 2
        and gap < given.deviation / 2
    )
    return {"right": is_right, "seconds": round(seconds, 2), "pick": str(found).splitlines()[0]}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("laws", type=Path)
    parser.add_argument("--seconds", type=float, help="a limit, beside that of the iterations")
    parser.add_argument("--iterations", type=int, default=100)
    parser.add_argument("--levels", type=int, nargs="+", help="by default, one count at random")
    parser.add_argument("--only", nargs="+", help="take the laws with these names")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    records = []
    for place, law in enumerate(json.loads(args.laws.read_text())):
        rng = np.random.default_rng([args.seed, place])
        counts = args.levels or [rng.choice(LEVELS)]
        for levels in counts if law["name"] in (args.only or [law["name"]]) else []:
            given = experiment(law, rng, levels)
            found = attempt(given, niterations=args.iterations, timeout_in_seconds=args.seconds)
            records.append({"levels": levels, "law": given.formula} | found)
            print(*records[-1].values(), sep="  ", flush=True)
    print(f"{sum(record['right'] for record in records)} of {len(records)} right")


if __name__ == "__main__":
    main()
