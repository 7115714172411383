import numpy as np
import pytest

from pysr_like import PySRRegressor


@pytest.fixture
def table():
    """Noisy, so that no search of it ends early."""
    rng = np.random.default_rng(0)
    X = rng.uniform(-2, 2, (60, 3))
    return X, np.cos(2 * X[:, 0]) * X[:, 1] + X[:, 2] ** 2 + 0.1 * rng.normal(size=60)


@pytest.fixture
def regressor():
    """Makes a quiet, seeded estimator whose run folder is outputs/run."""
    defaults = {
        "niterations": 3,
        "random_state": 0,
        "progress": False,
        "verbosity": 0,
        "run_id": "run",
    }
    return lambda **options: PySRRegressor(**{"unary_operators": ["cos"]} | defaults | options)


@pytest.fixture
def rows():
    """Gives a model's front exactly."""
    return lambda model: [
        (row["complexity"], row["loss"], row["tree"])
        for front in model.fronts_
        for row in front.rows
    ]
