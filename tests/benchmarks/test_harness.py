"""The judges and the laws, on which every reported figure rests."""

from pathlib import Path

import numpy as np
import pytest

from benchmarks import formulas, judges, tasks
from benchmarks.methods import Budget, Fit, Row
from benchmarks.random_laws import random_laws
from benchmarks.recovery import attempt

LAW_FILES = sorted(Path(tasks.__file__).with_name("laws").glob("*.json"))
SINE = {
    "name": "sine",
    "formula": "2*sin(t)",
    "variables": [{"name": "t", "low": 0, "high": 1}],
}


def of_t(formula):
    return formulas.as_function(formula, ["t"])


@pytest.mark.parametrize(
    ("formula", "nodes"),
    [
        ("x", 1),
        ("x*y/(4*pi)", 5),
        ("exp(-x**2/2)", 5),
        ("1 + x - 2 + y", 5),
        ("x**0.43", 5),
        ("x**3", 4),
        ("2**x", 4),
    ],
)
def test_size_counts_nodes_in_the_benchmarks_operators(formula, nodes):
    assert formulas.size(formula, ["x", "y"]) == nodes


def test_an_approximation_passes_only_under_noise():
    series = of_t("2*t - t**3/3 + t**5/80")
    assert tasks.sampled(SINE).judge(of_t("2*cos(t - pi/2)"))
    assert not tasks.sampled(SINE).judge(series)
    assert not tasks.sampled(SINE).judge(of_t("sqrt(-1 - t**2)"))
    assert tasks.sampled(SINE, noise=tasks.Noise(0.02)).judge(series)


def test_the_form_may_have_other_constants_but_must_fit():
    rng = np.random.default_rng(0)
    X = rng.uniform(0, 5, (40, 1))
    y = 0.4 + 0.3 * 2 ** X[:, 0] + 0.1 * rng.standard_normal(40)
    judge = judges.same_form("c0 + c1*2**t", ["t"], {"c0": 0.4, "c1": 0.3}, X, y)
    cubic = np.polynomial.Polynomial.fit(X[:, 0], y, 3)
    assert judge(of_t("0.42 + 0.29*exp(0.7*t)"))
    assert not judge(of_t("2 + 0.1*exp(0.7*t)"))
    assert not judge(lambda X: cubic(X[:, 0]))


def test_an_attempt_judges_the_pick_under_the_first_budget_that_is_enough():
    def method(table, budget):
        texts = ["x0", "2*sin(x0)", "sin(x0) + sin(x0)"]
        rows = [Row(formulas.size(t, ["x0"]), t, formulas.as_function(t, ["x0"])) for t in texts]
        return Fit(rows, rows[budget.seconds > 1], budget.seconds)

    task = tasks.sampled(SINE)
    result = attempt(method, task, [Budget(1), Budget(3), Budget(4)])
    assert result["recovered"]
    assert (result["seconds"], result["equation"]) == (3, "2*sin(t)")
    result = attempt(method, task, [Budget(1)])
    assert result["on_front"] and not result["recovered"]
    assert not task.is_law(9, of_t("2*sin(t)"))


def test_noise_has_the_size_and_the_outliers_that_it_states():
    y, rng = np.geomspace(1, 1000, 20_000), np.random.default_rng(0)
    assert np.std(tasks.Noise(0.1, True).added(y, rng) / y) == pytest.approx(0.1, rel=0.02)
    assert np.std(tasks.Noise(0.1).added(y, rng) - y) == pytest.approx(
        0.1 * np.sqrt(np.mean(y**2)), rel=0.02
    )
    assert np.sum(tasks.Noise(outliers=0.03).added(y, rng) != y) == 600


def test_a_sound_curve_stays_near_between_the_rows_and_beyond():
    x = np.linspace(0, 4, 9)
    judge = judges.sound_curve(of_t("t"), x, x, 0.05)
    assert judge(of_t("t + 0.1"))
    assert not judge(of_t("t + 0.3*sin(2*pi*t)"))
    assert not judge(of_t("t + 0.001*exp(7*(t - 4))"))


@pytest.mark.parametrize("path", LAW_FILES, ids=lambda path: path.stem)
def test_our_laws_are_finite_and_within_the_size_limit(path):
    loaded = tasks.load(path, noise=tasks.CLEAN, units=False, seed=0)
    assert len(loaded) >= 40
    assert all(np.isfinite(task.table.y).all() for task in loaded)
    assert max(formulas.size(task.formula, task.variables) for task in loaded) <= 35


def test_random_laws_follow_their_seed():
    assert random_laws(3, seed=1) == random_laws(3, seed=1) != random_laws(3, seed=2)
