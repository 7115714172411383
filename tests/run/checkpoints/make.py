"""Writes samples of what users save. Those of released versions never change."""

import pickle
import shutil
from pathlib import Path

import numpy as np

from pysr_like import PySRRegressor, TemplateExpressionSpec, TypeSpec
from pysr_like.estimators.base import PICKLE_VERSION
from pysr_like.run.checkpoint import FILE_NAME, VERSION

HERE = Path(__file__).parent


def write_sample(name, X, y, **options):
    model = PySRRegressor(run_id=name, random_state=0, maxsize=7, **options).fit(X, y)
    folder = HERE / f"version_{VERSION}_{name}"
    if not folder.exists():
        folder.mkdir()
        shutil.copy(Path("outputs", name, FILE_NAME), folder)
    return model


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
    spec = TemplateExpressionSpec("D(f, 1)(a) + b", ["f"], ["a", "b"])
    model = write_sample("template", X, 2 * X[:, 0] + X[:, 1], expression_spec=spec)
    pickled = HERE / f"version_{PICKLE_VERSION}.pkl"
    if not pickled.exists():
        model.set_params(temp_equation_file=True, niterations=0, warm_start=True)
        model.fit(X, 2 * X[:, 0] + X[:, 1])
        pickled.write_bytes(pickle.dumps((model, model.get_best()["lambda_format"])))
