"""What users saved with version 0.2, whose pickles name modules that have moved since."""

import importlib
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import pysr_like
from pysr_like import PySRRegressor, moved

SAMPLES = Path(__file__).parents[1] / "run" / "checkpoints" / "saved_by_0_2"
X = np.random.default_rng(0).uniform(1, 2, (20, 2))
PRODUCT, JUMP = X[:, 0] * X[:, 1], 3.0 * (X[:, 0] > 1.5)


def load(name):
    return pickle.loads((SAMPLES / f"{name}.pkl").read_bytes())


@pytest.mark.parametrize("old", [*moved.PATHS, "tables.columns", "model.fitted"])
def test_an_old_path_gives_the_module_itself(old):
    if old.endswith("_export"):
        pytest.importorskip(old.split(".")[1].removesuffix("_export"))
    module = importlib.import_module(f"pysr_like.{old}")
    assert module.__name__ != f"pysr_like.{old}"
    assert module is importlib.import_module(module.__name__)


def test_units_and_tables():
    model, table, front = load("units")
    np.testing.assert_allclose(model.predict(X), PRODUCT)
    np.testing.assert_allclose(table.lambda_format.iloc[-1](X), PRODUCT)
    assert model.y_units_ == "m * kg"
    assert front.units == model.fronts_[0].units


def test_specs_mutations_and_plugins():
    model, inert, warning = load("inert")
    assert inert["mutations"] == {pysr_like.BacksolveMutation(max_terms=3): 0.5}
    assert warning is pysr_like.NoEffectWarning
    assert model.plugins in (inert["plugins"], None)  # Functions need the Python that saved them.
    assert load("specs")[0] == pysr_like.TypeSpec("Hour", {"n": "Int"})


def test_a_python_loss():
    model, table = load("python_loss")
    np.testing.assert_allclose(table.lambda_format.iloc[-1](X), PRODUCT)
    np.testing.assert_allclose(model.predict(X), PRODUCT)
    pickled = table.lambda_format[0].vocabulary.evaluate.__self__.description["python_loss"]
    assert b"pysr_like.python_loss" in pickled
    if model.loss_function.__name__ == "<lambda>":
        assert pickle.loads(pickled).function(lambda _: PRODUCT, X, PRODUCT + 2) == pytest.approx(4)


def test_a_jl_function_predicts_and_a_warm_start_drops_the_rest():
    model, table, _ = load("jl")
    np.testing.assert_allclose([model.predict(X), table.lambda_format.iloc[-1](X)], [JUMP, JUMP])
    shutil.copytree(SAMPLES / "jl", "run")
    assert b"unrelated" in Path("run/checkpoint.bin").read_bytes()
    model = PySRRegressor.from_file("run", warm_start=True, niterations=0).fit(X, JUMP)
    assert b"unrelated" not in Path("run/checkpoint.bin").read_bytes() + pickle.dumps(model)
    np.testing.assert_allclose(PySRRegressor.from_file("run").predict(X), JUMP)
