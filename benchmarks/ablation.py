"""What does each move and family of features earn? Switch it off, and count the iterations.

python -m benchmarks.ablation benchmarks/laws/development.json outputs/random.json
python -m benchmarks.ablation benchmarks/laws/held_out.json --without bell add_wave

Each fit leaves out a random few, and a regression tells their effects apart. So one fit says
something of several. `--without` compares the whole search with one that lacks all those named.
"""

import argparse
import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, compress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import formulas, methods, tasks
from pysr_like import PySRRegressor

Tuning = dict[str, Any]

# The chance that a fit leaves out any one thing.
SHARE_OFF = 0.15

MOVES = """add_term replace_factors open_bracket add_power add_wave add_peak delete_part
free_powers change_power change_column change_curve change_function bend_term take_limit rewrite
redraw_block cut_across"""
CHANCES = """crossover refit_family shrink_first known_prefactor narrow_mask monomial_block bell
centred_function round_scale dense_ratio shifted_logarithm curve_of_root complementary_arc
exchange_features curve_of_inner redraw_nested"""
KINDS = {
    "term_odds": "product_term mixed_term factor_term two_factor_term",
    "argument_odds": "column_argument product_argument pair_argument",
    "binomial_odds": "pair_bracket saturation function_bracket product_bracket",
    "block_odds": "polynomials monomials random_blocks",
    "rewrite_kind_odds": "factor_out divide_through expand push_inside regroup_logs shift_phase",
}
FAMILIES = """none:product none:sum none:ratio inverse:sum root:sum exp:sum function:product
none:product none:sum none:ratio function:sum root:ratio exp:ratio function:ratio none:product
inverse:sum"""


def switches() -> dict[str, Tuning]:
    """By name, the core's settings that leave one thing out. None keeps a default."""
    found: dict[str, Tuning] = {move: {f"{move}_odds": 0.0} for move in MOVES.split()}
    found |= {name: {name: 0.0} for name in CHANCES.split()}
    for setting, text in KINDS.items():
        names = text.split()
        found |= {n: {setting: [0.0 if n == other else None for other in names]} for n in names}
    families = [family.split(":") for family in FAMILIES.split()]
    for part in ("product", "ratio", "inverse", "root", "exp", "function"):
        found[f"{part}_family"] = {"families": [f for f in families if part not in f]}
    return found


def combined(names: list[str]) -> Tuning:
    """The settings that leave all of these out at once."""
    tuning: Tuning = {}
    for name in names:
        for setting, value in switches()[name].items():
            earlier = tuning.get(setting, value)
            if setting == "families":
                value = [family for family in value if family in earlier]
            elif isinstance(value, list):
                value = [
                    old if new is None else new for old, new in zip(earlier, value, strict=True)
                ]
            tuning[setting] = value
    return tuning


@dataclass(frozen=True)
class Trial:
    table: tasks.Table
    maxsize: int
    # The loss of the law itself.
    goal: float


def trials_of(law: tasks.Law) -> Iterator[Trial]:
    """A law on uniform rows, on rows that span decades, and with noise."""
    names = [variable["name"] for variable in law["variables"]]
    function = formulas.as_function(law["formula"], names)
    for kind, options in {
        "clean": {},
        "uneven": {"uneven": True},
        "noisy": {"noise": 0.01},
    }.items():
        table = tasks.sampled(law, **options).table
        goal = np.mean((function(table.X) - table.y) ** 2) + 1e-18 * np.mean(table.y**2)
        # Amid noise, a long approximation would reach the law's loss too.
        tight = int(1.2 * formulas.size(law["formula"], names)) + 2
        yield Trial(table, min(tight, 35) if kind == "noisy" else 35, float(goal))


def iterations(trial: Trial, tuning: Tuning, seed: int, most: int) -> int:
    """Those taken to fit as well as the law does. A failure counts as twice the `most`."""
    options = methods.shared_options(trial.table, methods.Budget(600, trial.maxsize, seed))
    options |= {"niterations": most, "early_stop_condition": trial.goal, "parallelism": "serial"}
    model = PySRRegressor(**options)
    model._tuning = tuning
    search = model.fit(trial.table.X, trial.table.y)._fitted.run.states[0]["search"]
    if model.equations_["loss"].min() > trial.goal:
        return 2 * most
    return search["satisfied_at"] or search["steps"]


def run(trials: list[Trial], left_out: list[list[str]], seed: int, most: int) -> formulas.Array:
    def one(trial: Trial, names: list[str]) -> int:
        return iterations(trial, combined(names), seed, most)

    with ThreadPoolExecutor(methods.THREADS) as pool:
        return np.array(list(pool.map(one, trials, left_out)))


def effects(took: formulas.Array, off: formulas.Array, names: list[str]) -> pd.DataFrame:
    """The factor on the iterations from leaving each out. Arrays go by round, then by trial."""
    rises = np.log(took) - np.log(took).mean(axis=0)
    design = (off - off.mean(axis=0)).reshape(-1, len(names))
    logs, (squares,), *_ = np.linalg.lstsq(design, rises.ravel())
    variance = squares / (took.size - took.shape[1] - len(names))
    errors = np.sqrt(variance * np.diag(np.linalg.inv(design.T @ design)))
    table = pd.DataFrame({"factor": np.exp(logs), "error": np.exp(logs) * errors}, index=names)
    return table.sort_values("factor").round(2)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("laws", type=Path, nargs="+", help="JSON files of laws")
    parser.add_argument("--without", nargs="+", choices=switches(), metavar="SWITCH")
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--iterations", type=int, default=16)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    laws = [law for path in args.laws for law in json.loads(path.read_text())]

    # What is found at once, or never, tells nothing. A seed of its own decides which those are.
    trials = [trial for law in laws for trial in trials_of(law)]
    pilot = run(trials, [[]] * len(trials), args.seed, args.iterations)
    trials = [t for t, took in zip(trials, pilot, strict=True) if 2 < took <= args.iterations]
    print(f"{len(trials)} of {len(pilot)} trials", flush=True)

    if args.without:
        groups = {"all named": args.without}
        off = np.zeros((args.rounds, len(trials), 1), bool)
        off[1::2] = True
    else:
        groups = {name: [name] for name in switches()}
        shape = (args.rounds, len(trials), len(groups))
        off = np.random.default_rng(args.seed).random(shape) < SHARE_OFF
    took = []
    for number, chosen in enumerate(off, start=1):
        left_out = [list(chain(*compress(groups.values(), row))) for row in chosen]
        took.append(run(trials, left_out, args.seed + number, args.iterations))
        print(f"round {number}: {np.sum(took[-1] <= args.iterations)} found", flush=True)
    print(effects(np.array(took), off, list(groups)).to_string())


if __name__ == "__main__":
    main()
