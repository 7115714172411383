import pickle

import numpy as np
import pandas as pd
import pytest
import sympy
from scipy.integrate import solve_ivp
from scipy.optimize import least_squares

from pysr_like import PySRDynamics, PySRRegressor

TIMES = np.linspace(0, 12, 120)


def dynamics(**parameters):
    quiet = {"niterations": 4, "random_state": 0, "progress": False, "temp_equation_file": True}
    return PySRDynamics(**quiet | parameters)


def solved(slopes, start, times=TIMES):
    return solve_ivp(slopes, times[[0, -1]], start, t_eval=times, rtol=1e-11, atol=1e-13).y.T


def hunt(_, x, rates=(1.1, 0.4, 0.15, 0.7)):
    return [rates[0] * x[0] - rates[1] * x[0] * x[1], rates[2] * x[0] * x[1] - rates[3] * x[1]]


def noisy(path, size, seed=0):
    return path + size * np.random.default_rng(seed).normal(size=path.shape)


def terms(model):
    """For each equation, the coefficient of each term by its text."""
    return [
        {str(term): float(c) for term, c in sympy.expand(rate).as_coefficients_dict().items()}
        for rate in model.sympy()
    ]


def assert_terms(model, expected, rel):
    assert terms(model) == [pytest.approx(own, rel=rel) for own in expected]


HUNT = [{"hare": 1.1, "hare*lynx": -0.4}, {"hare*lynx": 0.15, "lynx": -0.7}]


@pytest.fixture(scope="module")
def pelts():
    return pd.DataFrame(noisy(solved(hunt, [9, 2]), 0.1), index=TIMES, columns=["hare", "lynx"])


@pytest.fixture(scope="module")
def hunted(pelts):
    return dynamics().fit(pelts)


def test_constants_and_errors_are_those_of_least_squares_on_the_trajectory(hunted, pelts):
    assert_terms(hunted, HUNT, 0.03)

    def misses(point):
        return (solved(lambda t, x: hunt(t, x, point[:4]), point[4:]) - pelts.to_numpy()).ravel()

    best = least_squares(misses, [1.1, 0.4, 0.15, 0.7, 9, 2], diff_step=1e-6)
    errors = np.sqrt(np.diag(np.linalg.inv(best.jac.T @ best.jac)) * np.mean(best.fun**2))[:4]
    table = hunted.constants()
    assert list(table["state"]) == ["hare", "hare", "lynx", "lynx"]
    assert (np.abs(np.abs(table["best_fit"]) - best.x[:4]) < errors / 2).all()
    np.testing.assert_allclose(table["standard_error"], errors, rtol=0.2)
    np.testing.assert_allclose(hunted.noise_["deviation"], 0.1, rtol=0.2)


def test_simulate_predict_and_score_agree_with_scipy(hunted, pelts):
    rates = np.abs(hunted.constants()["value"]).to_numpy()
    expected = solved(lambda t, x: hunt(t, x, rates), [3, 4])
    np.testing.assert_allclose(hunted.simulate({"lynx": 4, "hare": 3}, TIMES), expected, rtol=1e-6)
    slopes = np.transpose(hunt(0, pelts.to_numpy().T, rates))
    np.testing.assert_allclose(hunted.predict(pelts[["lynx", "hare"]]), slopes)
    assert hunted.score(pelts) > 0.98


def test_a_model_prints_and_plots_each_equation(hunted):
    lines = str(hunted).splitlines()
    assert [line.split(" = ")[0] for line in lines[:2]] == ["d(hare)/dt", "d(lynx)/dt"]
    assert len(hunted.latex()) == 2
    assert not hunted.diagnose()
    assert hunted.alternatives()["weight"].iloc[0] > 0.5
    *series, plane = hunted.plot_fit()
    assert [ax.get_ylabel() for ax in series] == ["hare", "lynx"]
    assert (plane.get_xlabel(), plane.get_ylabel()) == ("hare", "lynx")


def test_a_saved_model_simulates_and_goes_on_and_keeps_no_recording(pelts):
    model = dynamics(temp_equation_file=False, run_id="run", niterations=2).fit(pelts)
    for copy in (pickle.loads(pickle.dumps(model)), PySRDynamics.from_file("outputs/run")):
        np.testing.assert_array_equal(copy.simulate([3, 4], TIMES), model.simulate([3, 4], TIMES))
        with pytest.raises(ValueError, match="keeps no recording"):
            copy.plot_fit()
    with pytest.raises(ValueError, match="holds a PySRDynamics"):
        PySRRegressor.from_file("outputs/run")
    copy.set_params(warm_start=True).fit(pelts)
    whole = dynamics(niterations=4, parallelism="serial").fit(pelts)
    assert list(copy.equations_["equation"]) == list(whole.equations_["equation"])


def test_uneven_times_gaps_blanks_and_outliers_in_several_trajectories():
    rng = np.random.default_rng(1)
    times = [np.sort(rng.uniform(0, 12, 90)), np.delete(TIMES, np.r_[30:36, 60:90])]
    paths = [
        noisy(solved(hunt, [9, 2], times[0]), 0.05),
        noisy(solved(hunt, [3, 5], times[1]), 0.05),
    ]
    paths[0][::7, 1], paths[1][20, 0] = np.nan, 40.0
    model = dynamics().fit(paths, t=times, variable_names=["hare", "lynx"])
    assert_terms(model, HUNT, 0.02)
    assert model.outliers_.to_dict("records") == [{"state": "hare", "row": 110}]


def test_clean_chaos_gives_round_constants():
    def lorenz(_, x):
        return [10 * (x[1] - x[0]), x[0] * (28 - x[2]) - x[1], x[0] * x[1] - 8 / 3 * x[2]]

    model = dynamics().fit(solved(lorenz, [-8, 7, 27], np.arange(300) * 0.02), t=0.02)
    expected = [
        {"x0": -10, "x1": 10},
        {"x0": 28, "x0*x2": -1, "x1": -1},
        {"x0*x1": 1, "x2": -8 / 3},
    ]
    assert_terms(model, expected, 1e-9)


def test_a_rational_rate_under_relative_noise():
    path = solved(lambda _, x: -1.6 * x / (2.2 + x), [9])
    model = dynamics().fit(path * noisy(np.ones_like(path), 0.01), t=TIMES)
    np.testing.assert_allclose(model.predict([[0.5], [30]])[:, 0], [-0.296, -1.49], rtol=0.03)
    assert model.noise_["kind"].item() == "relative"


def test_a_position_alone_gives_a_second_derivative_with_units():
    swing = solved(lambda _, x: [x[1], -4.3 * np.sin(x[0]) - 0.2 * x[1]], [2.5, 0])
    model = dynamics(order=2, unary_operators=["sin"])
    model.fit(
        pd.Series(noisy(swing[:, 0], 0.02), name="angle"), t=TIMES, X_units=["1"], t_units="s"
    )
    assert_terms(model, [{"sin(angle)": -4.3, "angle_dot": -0.2}], 0.02)
    assert set(model.constants()["unit"]) == {"1/s", "1/s^2"}
    assert np.abs(model.simulate([2.5, 0], TIMES) - swing).max() < 0.1


def test_an_input_and_the_time_can_drive_a_system():
    path = solved(lambda t, x: 1.7 * np.sin(t**2 / 6) - 0.6 * x + 0.13 * t, [1])
    model = dynamics(explicit_time=True).fit(noisy(path, 0.02), t=TIMES, u=np.sin(TIMES**2 / 6))
    assert_terms(model, [{"u0": 1.7, "x0": -0.6, "t": 0.13}], 0.02)
    assert np.abs(model.simulate([1], TIMES, u=lambda t: np.sin(t**2 / 6)) - path).max() < 0.05


def test_dates_known_errors_and_a_guess():
    days = pd.date_range("2024-01-01", periods=40)
    cases = pd.Series(noisy(20 * np.exp(-0.08 * np.arange(40)), 0.1), days, name="cases")
    model = dynamics(niterations=0, guesses=[{"cases": "-0.1 * cases"}]).fit(cases, sigma=0.1)
    assert_terms(model, [{"cases": -0.08}], 0.02)
    assert "Time is in days since 2024-01-01." in str(model)
    vaguer = dynamics(niterations=0, guesses=model.guesses).fit(cases, sigma=0.3)
    errors = [own.constants()["standard_error"].item() for own in (model, vaguer)]
    assert errors[1] / errors[0] == pytest.approx(3, rel=0.05)


def test_each_equation_keeps_the_rules(pelts):
    model = dynamics(maxsize=5, binary_operators=["-", "*"]).fit(pelts)
    for system in model.fronts_[0].equations:
        assert max(len(part.tree) for part in system.parts) <= 5
    assert model.equations_["complexity"].max() > 5


def test_a_long_recording_is_fitted_on_all_of_its_points():
    times = np.linspace(0, 12, 12_000)
    path = noisy(solved(hunt, [9, 2], times), 0.1)
    model = dynamics(niterations=2).fit(path, t=times, variable_names=["hare", "lynx"])
    assert_terms(model, HUNT, 0.004)
    assert model.constants()["standard_error"].max() < 0.002


@pytest.mark.parametrize(
    ("X", "arguments", "message"),
    [
        (np.arange(9.0), {"t": [0, 1, 2, 2, 4, 5, 6, 7, 8]}, "Times must increase"),
        (np.arange(4.0), {"t": 1}, "Too few points"),
        (np.column_stack([np.arange(9.0), np.ones(9)]), {"t": 1}, "'x1' never moves"),
        (np.arange(9.0), {}, "Give the times"),
        (np.arange(9.0), {"t": np.arange(8)}, "9 rows for 8 times"),
        (np.arange(9.0), {"t": 1, "u": np.ones(3)}, "`u` has 3 rows"),
        (np.arange(9.0), {"t": 1, "X_units": ["m"]}, "unit of time"),
        (np.ones((9, 30)), {"t": 1}, "at most 20"),
    ],
)
def test_bad_recordings_are_refused(X, arguments, message):
    with pytest.raises(ValueError, match=message):
        dynamics().fit(X, **arguments)
