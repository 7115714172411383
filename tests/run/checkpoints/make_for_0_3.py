"""Wrote `saved_by_0_3`: run it with version 0.3 of the package."""

import pickle
import shutil
from pathlib import Path

import numpy as np

from pysr_like import PySRRegressor

HERE = Path(__file__).with_name("saved_by_0_3")

if __name__ == "__main__":
    rng = np.random.default_rng(0)
    X = rng.uniform(1, 2, (40, 2))
    y = 2.7 * X[:, 0] * X[:, 1] + rng.normal(0, 0.05, 40)
    options = {"maxsize": 7, "niterations": 2, "random_state": 0, "progress": False}
    model = PySRRegressor(run_id="noisy", output_directory="outputs", **options).fit(X, y)
    HERE.mkdir(exist_ok=True)
    (HERE / "noisy.pkl").write_bytes(pickle.dumps((model, model.fronts_[0])))
    shutil.copy("outputs/noisy/checkpoint.bin", HERE)
