import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

from pysr_like import PySRRegressor


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def fitted(X, y):
    options = {"niterations": 4, "maxsize": 9, "random_state": 0, "progress": False}
    return PySRRegressor(temp_equation_file=True, **options).fit(X, y)


def test_one_input_has_points_curve_band_and_outliers_on_log_axes():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"$mass": np.exp(rng.uniform(0, 9, 80))})
    y = pd.Series(2.3 * X["$mass"] * (1 + 0.05 * rng.normal(size=80)), name="rate")
    y[11] *= 10
    model = fitted(X, y)
    ax = model.plot_fit(X, y)
    ax.figure.canvas.draw()
    assert (ax.get_xscale(), ax.get_yscale(), ax.get_ylabel()) == ("log", "log", "rate")
    assert ax.figure.axes[1].get_xlabel() == "$mass"
    points, band, outlier = ax.collections
    np.testing.assert_array_equal(points.get_offsets(), np.delete(np.c_[X, y], 11, axis=0))
    assert outlier.get_offsets()[:, 0].tolist() == [X["$mass"][11]]
    grid, curve = ax.lines[0].get_data()
    np.testing.assert_allclose(curve, model.predict(pd.DataFrame({"$mass": grid})))
    highest = model.predict_interval(X).max()
    assert band.get_paths()[0].vertices[:, 1].max() == pytest.approx(highest)


def test_each_column_in_use_has_a_panel_whose_points_follow_its_curve():
    rng = np.random.default_rng(0)
    X = rng.uniform(1, 3, (100, 3))
    y = 2.3 * X[:, 0] / X[:, 2] + 0.01 * rng.normal(size=100)
    panels = fitted(X, y).plot_fit(X, y).figure.axes
    assert [ax.get_xlabel() for ax in panels] == ["x0", "x2"]
    for ax in panels:
        x, points = ax.collections[0].get_offsets().T
        np.testing.assert_allclose(points, np.interp(x, *ax.lines[0].get_data()), atol=0.04)


def test_titles_side_by_side_do_not_collide():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.uniform(1, 3, (50, 2)), columns=["inlet temperature", "outlet pressure"])
    y = 2.3 * X.iloc[:, 0] ** 2 / X.iloc[:, 1] + 0.01 * rng.normal(size=50)
    model = fitted(X, y)
    figure, (left, right) = pyplot.subplots(1, 2, figsize=(8, 4), layout="constrained")
    model.plot_front(ax=left)
    model.plot_fit(X, y, ax=right)
    figure.canvas.draw()
    assert not left.title.get_window_extent().overlaps(right.title.get_window_extent())


def test_targets_are_found_by_name_and_times_state_their_unit_and_origin():
    X, days = pd.DataFrame({"date": pd.date_range("2024-03-01", periods=20)}), np.arange(20.0)
    y = pd.DataFrame({"up": 2 * days, "down": 5 - days})
    model = fitted(X, y)
    for ax in model.plot_fit(X, y[["down", "up"]]):
        np.testing.assert_array_equal(ax.collections[0].get_offsets()[:, 1], y[ax.get_ylabel()])
        assert ax.figure.axes[1].get_xlabel() == "date (days since 2024-03-01)"
    assert model.score(X, y[["down", "up"]]) == pytest.approx(1)
