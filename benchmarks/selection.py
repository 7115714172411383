"""How often does each rule pick the true law, when it is on the front?

python -m benchmarks.selection benchmarks/laws/development.json
python -m benchmarks.selection DATA/feynman.json --every 2

A row is the true law when the judge accepts it and it is no larger than the law as
written, so a law with a spurious term counts as a wrong pick.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import formulas, methods, tasks
from pysr_like import PySRRegressor

RULES = ("auto", "knee", "validation", "best", "score", "accuracy")


def attempt(law: tasks.Law, noise: float, rows: int, budget: methods.Budget) -> dict[str, Any]:
    """One search, judged under every rule. Validation has a quarter as many rows again."""
    task = tasks.sampled(law, rows=rows, noise=tasks.Noise(noise), seed=budget.seed)
    held_out = tasks.sampled(
        law, rows=rows // 4, noise=tasks.Noise(noise), seed=budget.seed + 1
    ).table
    model = PySRRegressor(**methods.shared_options(task.table, budget))
    model.fit(task.table.X, task.table.y, X_val=held_out.X, y_val=held_out.y)
    size = formulas.size(task.formula, task.variables)
    with np.errstate(all="ignore"):
        is_law = [
            row.complexity <= size and task.judge(row.lambda_format)
            for row in model.equations_.itertuples()
        ]
    picks = {rule: model.set_params(model_selection=rule).get_best().name for rule in RULES}
    right = {rule: is_law[position] for rule, position in picks.items()}
    return {"law": task.name, "noise": noise, "on_front": any(is_law)} | right


def summary(results: pd.DataFrame) -> pd.DataFrame:
    """Per noise level: laws, laws on the front, and each rule's per cent of those."""
    by_noise = results.groupby("noise")
    counts = by_noise.agg(laws=("law", "size"), on_front=("on_front", "sum"))
    shares = by_noise[list(RULES)].sum().div(counts["on_front"], axis=0)
    return counts.join((100 * shares).round())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("laws", type=Path, help="a JSON file of laws")
    parser.add_argument("--noise", type=float, nargs="+", default=[0.01, 0.1])
    parser.add_argument("--seconds", type=float, default=1.0)
    parser.add_argument("--rows", type=int, default=1000)
    parser.add_argument("--every", type=int, default=1, help="take every k-th law")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", type=Path, default=Path("outputs/selection.csv"))
    args = parser.parse_args()
    laws = json.loads(args.laws.read_text())[:: args.every]
    budget = methods.Budget(args.seconds, seed=args.seed)
    results = pd.DataFrame(
        attempt(law, noise, args.rows, budget) for noise in args.noise for law in laws
    )
    args.output.parent.mkdir(parents=True, exist_ok=True)
    results.to_csv(args.output, index=False)
    print(summary(results).to_string())


if __name__ == "__main__":
    main()
