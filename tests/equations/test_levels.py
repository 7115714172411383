"""A row with a constant that varies by level, built by hand: its values, text and exports."""

import pickle

import numpy as np
import pandas as pd
import pytest
import sympy
from scipy import stats
from sympy.core.symbol import Str

from pysr_like.data.categories import Categories
from pysr_like.data.columns import Columns
from pysr_like.equations import Equation, Front, Vocabulary
from pysr_like.equations.intervals import prediction_interval
from pysr_like.estimators.results import row_latex
from pysr_like.report.answer import answer, lines_above
from pysr_like.report.constant_tables import constants

TEXT, NUMBERS = ["oak", "$x_1$", "1 + 1"], [2, 0, 1]
X = np.array([1.0, 2, 3, 4])
# The third level has no offset of its own, and the fourth row's level is unseen.
EXPECTED = np.array([2.5, 1.5, 2, 2]) * X + 0.25


def front_with(labels, offsets=(0.5, -0.5)):
    columns = Columns(["x", "site"], True, [0, 1], categories=[None, Categories(labels)])
    varying = ["g", 2.0, None, 1, 0.5, np.array(offsets)]
    errors = np.r_[np.full(len(labels), 0.1), 0.6]
    row = {
        "tree": [varying, ["x", 0], ["f", "*", 2], ["c", 0.25], ["f", "+", 2]],
        "complexity": 5,
        "loss": 0.01,
        "degrees_of_freedom": 20,
        "digits": 3,
        "best_fits": [2.0, 0.25],
        "standard_errors": [0.3, 0.05],
        "level_errors": [errors],
        "covariance_root": [[0.3, 0], [0, 0.05]],
        "level_roots": [np.c_[errors, 0 * errors]],
        "scatter": {"deviation": 0.1, "floor": np.inf},
    }
    return Front([row], Vocabulary(columns.names, table=columns))


def table_of(labels):
    return pd.DataFrame({"site": [*labels, "new" if labels is TEXT else 7], "x": X})


def test_text_names_the_constant_and_a_line_sums_up_its_levels():
    front = front_with(TEXT)
    assert front.summary["equation"][0] == "(c1[site] * x) + 0.25"
    assert answer(front, 0) == "y = c1[site] * x + 0.25"
    assert lines_above(front, 0) == [
        "  c1[site]: 3 levels, pooled 2.00 ± 0.30, spread 0.50 "
        "(oak: 2.50, $x_1$: 1.50, 1 + 1: 2.00)"
    ]
    assert front.equation(0) != front_with(TEXT, [0.5, 0.1]).equation(0)


def test_constants_have_a_row_for_the_pool_and_for_each_level():
    table = constants(front_with(NUMBERS), 0)
    assert table["name"].tolist() == ["c1"] * 4 + ["c2"]
    assert table["level"].tolist() == [None, *NUMBERS, None]
    assert table["value"].tolist() == table["best_fit"].tolist() == [2, 2.5, 1.5, 2, 0.25]
    assert table["standard_error"].tolist() == [0.3, 0.1, 0.1, 0.1, 0.05]
    reach = (table["high_95"] - table["value"]) / table["standard_error"]
    np.testing.assert_allclose(reach, stats.t.ppf(0.975, [2, 20, 20, 20, 20]))


def test_an_unseen_level_has_the_pooled_value_and_a_wider_interval():
    bounds = prediction_interval(front_with(TEXT), 0, np.c_[X, [1, 2, 3, 0]], 0.95)
    scale = np.sqrt(0.1**2 + 0.05**2 + (X * [0.1, 0.1, 0.1, 0.6]) ** 2)
    np.testing.assert_allclose(bounds.T, stats.t.interval(0.95, [20, 20, 20, 2], EXPECTED, scale))


@pytest.mark.parametrize("labels", [TEXT, NUMBERS])
def test_numpy_and_sympy_take_labels(labels):
    equation, table = front_with(labels).equation(0), table_of(labels)
    np.testing.assert_allclose(pickle.loads(pickle.dumps(equation))(table), EXPECTED)
    expression, (x, site) = equation.sympy(), sympy.symbols("x site")
    assert pickle.loads(pickle.dumps(expression)) == expression
    np.testing.assert_allclose(sympy.lambdify([x, site], expression)(X, table["site"]), EXPECTED)
    label = Str(labels[1]) if labels is TEXT else labels[1]
    assert float(expression.subs({site: label, x: 2})) == EXPECTED[1]
    assert float(expression.evalf(3).subs({site: labels[0], x: 1})) == EXPECTED[0]


def test_latex_lists_the_levels_as_text():
    assert row_latex(front_with(TEXT), 0, 2, with_levels=True).endswith(
        r"c_{1}\left[{\text{site}}\right] = \begin{cases} 2.5 & \text{oak} \\ "
        r"1.5 & \text{\$x\_1\$} \\ 2.0 & \text{1 + 1} \\ 2.0 & \text{otherwise} \end{cases}"
    )


def torch_values_and_gradient(equation, table):
    torch = pytest.importorskip("torch")
    module = equation.pytorch()
    values = module(torch.tensor(table))
    values.nansum().backward()
    return values.detach().numpy(), module.constants.grad.numpy()


def jax_values_and_gradient(equation, table):
    jax = pytest.importorskip("jax")
    function, parameters = equation.jax().values()
    values, slopes = jax.vjp(lambda given: jax.jit(function)(table, given), parameters)
    return values, slopes(np.ones_like(values))[0]


@pytest.mark.parametrize("run", [torch_values_and_gradient, jax_values_and_gradient])
def test_levels_are_trainable_and_raw_numbers_are_never_taken_for_codes(run):
    values, gradient = run(front_with(NUMBERS).equation(0), np.c_[X, [*NUMBERS, 3]])
    np.testing.assert_allclose(values, EXPECTED)
    np.testing.assert_allclose(gradient, [4, 1, 2, 3, 4])
    numbers = Categories(TEXT).numbers
    values, _ = run(front_with(TEXT).equation(0), np.c_[X, [numbers[1], 1, 0, numbers[0]]])
    np.testing.assert_allclose(values, EXPECTED * [1, np.nan, np.nan, 1])


def test_ten_thousand_levels_print_briefly_and_export():
    labels, offsets = [f"s{i}" for i in range(10_000)], np.linspace(-1, 1, 10_000)
    front = front_with(labels, offsets)
    assert len("".join([answer(front, 0), *lines_above(front, 0), str(front.table)])) < 600
    function = sympy.lambdify(sympy.symbols("x site"), front.equation(0).sympy())
    np.testing.assert_allclose(function(1, labels), 2.25 + offsets)


def test_a_named_constant_is_one_constant_wherever_it_stands():
    k = ["n", 3.0, 0]
    tree = [k, ["x", 0], ["f", "*", 2], k, ["literal", 2.0], ["f", "^", 2], ["f", "+", 2]]
    equation = Equation(tree, Vocabulary(["x"], constant_names=["k"]))
    assert equation.constants == [3]
    np.testing.assert_allclose(equation.with_constants([5])(X[:, None]), 5 * X + 25)
