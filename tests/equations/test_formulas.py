"""Reading a formula that the user has written."""

from dataclasses import replace

import numpy as np
import pytest

from pysr_like.data.categories import Categories
from pysr_like.data.columns import Columns
from pysr_like.equations import Equation, Vocabulary
from pysr_like.equations.display import display
from pysr_like.equations.formula import read_formula
from pysr_like.equations.misspelling import intended_column

NAMES = ["conc", "flow rate", "site"]
COLUMNS = Columns(NAMES, True, [0, 1, 2], categories=[None, None, Categories(["a", "b"])])
WORDS = Vocabulary(NAMES, table=COLUMNS)


def read(text):
    return read_formula("formula", text, WORDS, ["rate"])


def test_names_are_fitted_and_numbers_are_not():
    formula = read("v = -2 * Vm * conc**2 / (K[site] + sin(pi * `flow rate`)^-1 + Vm)")
    assert (formula.target, formula.names) == ("v", ["Vm", "K"])
    assert ["g", 1.0, 1, 2, 0.0, []] in formula.tree
    equation = Equation(formula.tree, replace(WORDS, constant_names=formula.names))
    assert display(equation, formula.names) == (
        "-2 * Vm * conc^2 / (K[site] + sin(pi * `flow rate`)^-1 + Vm)"
    )
    value = equation.with_constants([3, 5]).on_table(np.array([[2, 0.25, 1]]))
    assert value == pytest.approx(-2 * 3 * 4 / (5 + np.sqrt(2) + 3))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a * conc / (K + cnoc)", "Did you mean conc"),
        ("a * t + b", "reads no column.*conc, `flow rate`"),
        ("a * `flow`", "'flow' is not a variable"),
        ("a * site", r"holds categories.*a\[site\]"),
        ("a[stie] * conc", "'stie' is not a variable"),
        ("a[conc]", "categorical_features"),
        ("a[site] + a * conc", "the same"),
        ("2conc", r"needs its `\*`"),
        ("a * ln(conc)", "Write log"),
        ("a * e^conc", r"exp\("),
        ("log(rate) = a * conc", "only the target's name"),
        ("a * conc - rate", "is the target"),
        ("conc = a * `flow rate`", "also a column"),
        (np.exp, "is text"),
    ],
)
def test_a_slip_is_named(text, message):
    with pytest.raises(ValueError, match=f"`formula`: .*{message}"):
        read(text)


@pytest.mark.parametrize(
    ("name", "columns", "read", "meant"),
    [
        ("tme", ["time"], ["time"], "time"),
        ("temprature", ["temperature", "x"], ["x"], "temperature"),
        ("concc", ["conc"], ["conc"], "conc"),
        ("t", ["T", "x"], ["x"], "T"),
        ("x2", ["x0", "x1"], ["x0", "x1"], "x0"),
        ("x", ["x0", "x1"], ["x1"], "x0"),
        *((name, ["T", "dose"], ["T"], None) for name in ("T0", "Tm", "dose50", "dose0", "k", "t")),
        ("T0", ["T1", "T2"], ["T1"], None),
        ("Vmax", ["Tmax"], ["Tmax"], None),
        ("rate", ["date", "x"], ["x"], None),
    ],
)
def test_a_misspelt_column_is_told_from_a_constant(name, columns, read, meant):
    assert intended_column(name, columns, read) == meant
