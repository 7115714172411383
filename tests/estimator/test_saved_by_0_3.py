"""What users saved with version 0.3, which had no findings and no model of noise."""

import pickle
import shutil
from pathlib import Path

import numpy as np

from pysr_like import PySRRegressor

SAMPLES = Path(__file__).parents[1] / "run" / "checkpoints" / "saved_by_0_3"


def test_a_checkpoint_and_a_pickle_open_whole_and_go_on():
    rng = np.random.default_rng(0)
    X = rng.uniform(1, 2, (40, 2))
    law = 2.7 * X[:, 0] * X[:, 1]
    pickled, front = pickle.loads((SAMPLES / "noisy.pkl").read_bytes())
    shutil.copytree(SAMPLES, "run")
    for model in (pickled, PySRRegressor.from_file("run")):
        assert (model.model_selection, model.noise_) == ("best", None)
        assert model.fronts_[0].rows == front.rows
        np.testing.assert_allclose(model.predict(X), law, rtol=0.01)
        assert model.constants()["standard_error"].between(0.001, 0.01).all()
        assert repr(model).startswith("y = 2.7") and not model.diagnose()
        assert len(model.alternatives()) == 1
    model.set_params(warm_start=True, niterations=1).fit(X, law + rng.normal(0, 0.05, 40))
    assert model.noise_ == "normal"
