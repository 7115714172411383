import numpy as np
import pytest

from pysr_like import PySRRegressor


@pytest.fixture
def X():
    return np.random.default_rng(0).uniform(0.5, 3, (60, 3))


@pytest.fixture
def quick():
    """Makes models with a small budget, which write no files."""

    def make(**parameters):
        small = {"niterations": 3, "maxsize": 12, "random_state": 0, "progress": False}
        return PySRRegressor(**small | {"temp_equation_file": True} | parameters)

    return make
