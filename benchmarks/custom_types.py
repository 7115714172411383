"""Warm time to zero loss for the examples with custom types, over several seeds.

python -m benchmarks.custom_types --seeds 3 --only affine_cipher game_of_life
"""

import argparse
import importlib
import time
from typing import Any

import pandas as pd

# The time after which a seed has failed.
LIMITS = {
    "affine_cipher": 10,
    "affine_freemod": 30,
    "game_of_life": 10,
    "morton_interleave": 60,
    "turtle_graphics": 180,
}
ZERO = 1e-9


def measure(name: str, seeds: int) -> dict[str, Any]:
    """A seed that fails counts in the median with the time that it was given."""
    search = importlib.import_module(f"examples.{name}").search
    quiet = {"verbosity": 0, "progress": False, "temp_equation_file": True}
    search(**quiet, timeout_in_seconds=0.5)
    records = []
    for seed in range(seeds):
        start = time.perf_counter()
        model = search(
            **quiet,
            random_state=seed,
            niterations=10**6,
            timeout_in_seconds=LIMITS[name],
            early_stop_condition=ZERO,
        )
        records.append({"seconds": time.perf_counter() - start, **model.equations_.iloc[-1]})
    runs = pd.DataFrame(records)
    solved = runs[runs["loss"] < ZERO]
    return {
        "example": name,
        "solved": f"{len(solved)}/{seeds}",
        "median_seconds": round(runs["seconds"].median(), 2),
        "slowest": round(runs["seconds"].max(), 2),
        "sizes": f"{solved['complexity'].min()}-{solved['complexity'].max()}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--only", nargs="+", choices=list(LIMITS), default=list(LIMITS))
    args = parser.parse_args()
    layout = "{example:18} solved {solved}  median {median_seconds} s  slowest {slowest} s"
    for name in args.only:
        print((layout + "  sizes {sizes}").format(**measure(name, args.seeds)), flush=True)


if __name__ == "__main__":
    main()
