import itertools
import time

import numpy as np
import pytest

from pysr_like import PySRRegressor
from pysr_like.run.cluster import ClusterSteps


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


@pytest.fixture
def before_step(monkeypatch):
    """Arranges for `action(steps)` to run before the steps with these numbers, from 0."""

    def arrange(numbers, action):
        real_step, calls = ClusterSteps.step, itertools.count()

        def step(self, *arguments):
            if next(calls) in numbers:
                action(self)
            return real_step(self, *arguments)

        monkeypatch.setattr(ClusterSteps, "step", step)

    return arrange


@pytest.fixture
def eventually():
    """Tells whether a condition comes to hold soon."""

    def wait(condition):
        for _ in range(1500):
            if condition():
                return True
            time.sleep(0.02)
        return False

    return wait
