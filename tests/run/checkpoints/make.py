"""Writes samples of the current checkpoint version. Those of released versions never change."""

import shutil
from pathlib import Path

import numpy as np

from pysr_like import PySRRegressor, TypeSpec
from pysr_like.run.checkpoint import FILE_NAME, VERSION


def write_sample(name, X, y, **options):
    PySRRegressor(run_id=name, random_state=0, maxsize=7, **options).fit(X, y)
    folder = Path(__file__).with_name(f"version_{VERSION}_{name}")
    folder.mkdir(exist_ok=True)
    shutil.copy(Path("outputs", name, FILE_NAME), folder)


if __name__ == "__main__":
    X = np.random.default_rng(0).uniform(1, 2, (20, 2))
    write_sample("numbers", X, X[:, 0] * X[:, 1] + 1.5)
    hour = TypeSpec(
        "Hour",
        fields={"n": "Int"},
        sample="rng -> Hour(rand(rng, 0:12))",
        mutate="(rng, hour, temperature) -> Hour(rand(rng, 0:12))",
    )
    write_sample(
        "custom_type",
        [[n] for n in range(13)],
        [(n + 4) % 13 for n in range(13)],
        type_spec=hour,
        operators={2: ["after(a::Hour, b::Hour) = Hour(mod(a.n + b.n, 13))"]},
    )
