"""Wrote `saved_by_0_2`: run it with version 0.2 of the package, whose modules its pickles name."""

import pickle
import shutil
from pathlib import Path

import numpy as np

import pysr_like
from pysr_like import PySRRegressor, TemplateExpressionSpec, TypeSpec, jl

HERE = Path(__file__).with_name("saved_by_0_2")
X = np.random.default_rng(0).uniform(1, 2, (20, 2))


def fitted(name, y, X_units=None, y_units=None, **options):
    small = {"random_state": 0, "maxsize": 5, "niterations": 1, "progress": False}
    model = PySRRegressor(run_id=name, output_directory="outputs", **small | options)
    return model.fit(X, y, X_units=X_units, y_units=y_units)


def save(name, value):
    (HERE / f"{name}.pkl").write_bytes(pickle.dumps(value))


if __name__ == "__main__":
    HERE.mkdir(exist_ok=True)
    product = X[:, 0] * X[:, 1]
    model = fitted("units", product, X_units=["m", "kg"], y_units="m * kg")
    save("units", (model, model.equations_, model.fronts_[0]))
    inert = {
        "mutations": {pysr_like.BacksolveMutation(max_terms=3): 0.5},
        "plugins": [pysr_like.SimulatedAnnealingPlugin(alpha=1)],
    }
    save("inert", (fitted("inert", product, **inert), inert, pysr_like.NoEffectWarning))
    model = fitted("python_loss", product, loss_function=lambda f, X, y: np.mean((f(X) - y) ** 2))
    save("python_loss", (model, model.equations_))
    specs = TypeSpec("Hour", {"n": "Int"}), TemplateExpressionSpec("f(a)", ["f"], ["a"])
    save("specs", (*specs, pysr_like.ExpressionSpec(), pysr_like.TensorBoardLoggerSpec()))
    jl.unrelated_table = np.array([0.123456789, 9.87654321])
    jl.seval('unrelated_text = "unrelated words"; step = 3.0; jump(x) = x > 1.5 ? step : 0.0')
    model = fitted("jl", 3.0 * (X[:, 0] > 1.5), unary_operators=["jump"], maxsize=2)
    save("jl", (model, model.equations_, jl.jump))
    (HERE / "jl").mkdir(exist_ok=True)
    shutil.copy("outputs/jl/checkpoint.bin", HERE / "jl")
