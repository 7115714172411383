import numpy as np
import pytest

from examples import boyle_description_length, kinetic_energy, pendulum_units


def test_kinetic_energy_is_found_with_every_set_of_operators():
    assert kinetic_energy.compare_operator_sets(seeds=[0]) == [1, 1, 1]


def test_gplearn_is_set_the_same_problem():
    pytest.importorskip("gplearn")
    X, y = kinetic_energy.measurements(seed=1)
    model = kinetic_energy.search_with_gplearn(seed=1, generations=2)
    assert model.score(X, y) > 0.5


def test_pendulum():
    model = pendulum_units.main()
    assert model.predict([[1.0, 1.0, 100.0]]) == pytest.approx(2 * np.pi, rel=0.01)
    assert model.constants()["unit"].tolist() == ["1"]
    assert "mass" not in model.get_best()["equation"]


def test_boyle():
    model = boyle_description_length.main()
    assert model.get_best()["complexity"] == 3
    assert model.predict([[1.0]]) == pytest.approx(48 * 29.125, rel=0.01)
