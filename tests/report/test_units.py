import numpy as np
import pytest

from pysr_like import PySRRegressor
from pysr_like.data.units import Units
from pysr_like.equations import Front, parse
from pysr_like.estimators.remote import Remote
from pysr_like.report.constant_units import constant_units


@pytest.mark.parametrize(
    ("text", "kg_m_s_A_K"),
    [
        ("kg * m / s^2", (1, 1, -2, 0, 0)),
        ("m^-1*s^-1", (0, -1, -1, 0, 0)),
        ("kg*m^2/(s^3*A)", (1, 2, -3, -1, 0)),
        ("J/V", (0, 0, 1, 1, 0)),
        ("nm", (0, 1, 0, 0, 0)),
        ("μm·s⁻¹", (0, 1, -1, 0, 0)),
        ("km/h", (0, 1, -1, 0, 0)),
        ("1/s", (0, 0, -1, 0, 0)),
        ("1e3 m", (0, 1, 0, 0, 0)),
        ("m^(1//2)", (0, 0.5, 0, 0, 0)),
        ("m/sqrt(Hz)", (0, 1, 0.5, 0, 0)),
        ("°C", (0, 0, 0, 0, 1)),
        ("deg C", (0, 0, 0, 0, 1)),
        ("W/degC", (1, 2, -3, 0, -1)),
        ("Nm", (1, 2, -2, 0, 0)),
        ("G", (1, 0, -2, -1, 0)),
        ("Constants.M_sun", (1, 0, 0, 0, 0)),
        ("Constants.R_earth / yr", (0, 1, -1, 0, 0)),
        ("Constants.h", (1, 2, -1, 0, 0)),
        ("Constants.G", (-1, 3, -2, 0, 0)),
        ("Constants.c^2", (0, 2, -2, 0, 0)),
        *((text, (0, 0, 0, 0, 0)) for text in ("", "1", "%", "deg", "dB", None)),
    ],
)
def test_spellings(text, kg_m_s_A_K):
    assert Units.parse([text], "m", 1, 1).X_dimensions == [[*kg_m_s_A_K, 0, 0]]


@pytest.mark.parametrize(
    ("X_units", "y_units", "message"),
    [
        (["m", "blorp"], None, "X_units: cannot read the unit 'blorp'"),
        (["m", "m +"], None, "X_units: cannot read"),
        (["m", "statC"], None, "no counterpart in SI"),
        (["m", "0 m"], None, "X_units: cannot read"),
        (["m", "m^1e999"], None, "X_units: cannot read"),
        (["m", "m^9^9^9^9"], None, "X_units: cannot read"),
        (["m", "m"], "m/(s", "y_units: cannot read"),
        (["m"], None, "X_units must be a list of 2"),
        ("ms", None, "X_units must be a list of 2"),
        (None, ["m", "s"], "y_units must be a list of 1"),
    ],
)
def test_errors(X_units, y_units, message):
    with pytest.raises(ValueError, match=message):
        Units.parse(X_units, y_units, 2, 1)


def test_reach():
    Units.parse(["kg", "km/h"], "J", 2, 1).check_reachable()
    with pytest.raises(ValueError, match=r"y_units \(J/V\) cannot be built from X_units \(nm, V\)"):
        Units.parse(["nm", "V"], "J/V", 2, 1).check_reachable()


def solve(text, X_units, y_units):
    model = PySRRegressor(
        binary_operators=[*"+-*/^", "max", ">"],
        unary_operators=["exp", "sqrt", "sin"],
        niterations=0,
        guesses=["1.0"],
        progress=False,
    ).fit(np.eye(2), [1, 2], variable_names=["a", "b"], X_units=X_units, y_units=y_units)
    vocabulary, units = model.fronts_[0].vocabulary, model.fronts_[0].units
    tree = parse(text, vocabulary)
    row = {"tree": tree, "complexity": 1, "loss": 1.0}
    row["units"] = Remote(model._fitted.description).units(tree)
    return constant_units(Front([row], vocabulary, units=units), 0)


@pytest.mark.parametrize(
    ("text", "X_units", "y_units", "expected"),
    [
        ("0.5 * a * b^2", ["kg", "m/s"], "J", ["1", "1"]),
        ("3 * a * b + 4", ["nm", "V"], "J/V", ["J/(nm*V^2)", "J/V"]),
        (
            "1000 * a + b",
            ["km", "m"],
            "m",
            [
                "m/km",
            ],
        ),
        ("2 * exp(a / 3) * b", ["ms", ""], "mV", ["mV", "ms"]),
        ("2 * sqrt(a + 3)", ["cm", ""], "s", ["s/cm^0.5", "cm"]),
        ("2 * (a / 3)^1.37", ["m", ""], "s", ["s", "m", "1"]),
        ("sin(0.017 * a)", ["deg", ""], "", ["1/deg"]),
        ("2 * (a - 3)", ["°C", ""], "Ω", ["Ω/°C", "°C"]),
        ("2 * a + 3", ["Constants.M_sun", ""], None, ["[y]/M_sun", "[y]"]),
        ("a * b + 3", ["m", "s"], None, ["m*s"]),
        ("2 * max(a, 3) * (b > 4)", ["1e3 m", "s"], "m", ["1/1e3", "1e3*m", "s"]),
    ],
)
def test_units_of_constants(text, X_units, y_units, expected):
    found = solve(text, X_units, y_units)
    assert (found.texts, found.clash) == (expected, None)


def test_a_sum_of_unlike_scales_gets_no_units_but_is_noticed():
    found = solve("2 * (a + b)", ["km", "m"], "m")
    assert (found.texts, found.clash) == ([None], "m/km")
