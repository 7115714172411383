"""Node-rows a second on one thread: our evaluator beside DynamicExpressions with `turbo`.

python -m benchmarks.evaluation --pysr-env PREFIX
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import methods
from benchmarks.formulas import Array
from pysr_like import jl

TREES, NODES, COLUMNS, ROWS = 100, 21, 5, 1000
BINARY = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}
UNARY = {"sin": np.sin, "cos": np.cos, "exp": np.exp, "log": np.log}
# With `turbo`, the peer calls some trees with far larger values invalid.
LARGEST = 1e12
SCRIPT = Path(__file__).with_suffix(".jl")


def random_tree(
    rng: np.random.Generator, X: Array, size: int, functions: bool
) -> tuple[list[str], Array]:
    """Postfix tokens and their values, which are NaN wherever any node is invalid or huge."""
    if size == 1:
        if rng.random() < 0.5:
            constant = rng.normal()
            return [repr(constant)], np.full(ROWS, constant)
        column = rng.integers(COLUMNS)
        return [f"x{column + 1}"], X[:, column]
    if size == 2 or (functions and rng.random() < 1 / 3):
        name = str(rng.choice(list(UNARY)))
        tokens, argument = random_tree(rng, X, size - 1, functions)
        values = UNARY[name](argument)
    else:
        name = str(rng.choice(list(BINARY)))
        share = int(rng.choice(range(1, size - 1, 1 if functions else 2)))
        left, a = random_tree(rng, X, share, functions)
        right, b = random_tree(rng, X, size - 1 - share, functions)
        tokens, values = left + right, BINARY[name](a, b)
    return [*tokens, name], np.where(abs(values) < LARGEST, values, np.nan)


def write_case(path: Path, functions: bool) -> None:
    """A line for each column of the data, then one for each valid tree."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(ROWS, COLUMNS))
    lines = [" ".join(map(repr, column.tolist())) for column in X.T]
    while len(lines) < COLUMNS + TREES:
        with np.errstate(all="ignore"):
            tokens, values = random_tree(rng, X, NODES, functions)
        if np.isfinite(values).all():
            lines.append(" ".join(tokens))
    path.write_text("\n".join(lines))


def peer_seconds(prefix: Path, case: Path) -> float:
    program = "include(ARGS[1]); print(time_peer(ARGS[2]))"
    command = [prefix / "bin/julia", "-O3", "-e", program, SCRIPT, case]
    return float(subprocess.check_output(command, env=methods.pysr_environment(prefix)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pysr-env", type=Path, required=True)
    args = parser.parse_args()
    jl.seval(SCRIPT.read_text())
    rates = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, functions in (("arithmetic", False), ("with functions", True)):
            case = Path(folder, "case.txt")
            write_case(case, functions)
            seconds = np.array([jl.time_ours(str(case)), peer_seconds(args.pysr_env, case)])
            rates[name] = TREES * NODES * ROWS / seconds / 1e9
    table = pd.DataFrame(rates, index=["pysr_like", "DynamicExpressions"]).T
    table["ratio"] = table["pysr_like"] / table["DynamicExpressions"]
    print("billion node-rows a second", table.round(2).to_string(), sep="\n")


if __name__ == "__main__":
    main()
