import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import sympy

from pysr_like.equations import Equation, Template, Vocabulary, parse


def equation(text, names=("x", "y"), **options):
    vocabulary = Vocabulary(names, list(options.get("definitions", ())), **options)
    return Equation(parse(text, vocabulary, any_builtin=True), vocabulary)


def sum_of_columns(tree, X):
    return X.sum(axis=1)


@pytest.mark.parametrize("rows", [0, 1, 70_001, 1_100_003])
def test_matches_numpy_across_blocks_and_threads(rows):
    X = np.random.default_rng(0).normal(size=(rows, 2))
    with np.errstate(invalid="ignore"):
        expected = 2.5 * np.cos(X[:, 0]) + np.sqrt(X[:, 1])
    np.testing.assert_array_equal(equation("2.5 * cos(x) + sqrt(y)")(X), expected)


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.complex64, np.complex128])
@pytest.mark.parametrize("text", ["x", "1.5", "abs(x) * 1.5"])
def test_result_has_the_type_of_the_fit(dtype, text):
    values = equation(text, dtype=dtype)(np.ones((3, 2)))
    assert (values.dtype, values.shape) == (dtype, (3,))


def test_integers_and_booleans_are_taken_as_floats():
    assert equation("cube(x)")(np.array([[3_000_000, 1]])) == [2.7e19]
    assert equation("x + y")(np.array([[True, True]])) == [2]


@pytest.mark.parametrize("text", ["1 / (1 / x)", "exp(-1 / x)", "min(1, 1 / x)", "log(x) > 1"])
def test_a_value_that_is_not_finite_spoils_its_row_wherever_it_occurs(text):
    assert np.isnan(equation(text)([[0, 0], [1, 1]])).tolist() == [True, False]


def test_a_users_operator_is_one_node_and_shadows_the_builtin():
    body = equation("1 / (1 + exp(-x))").tree
    logistic = equation("exp(y)", definitions={("exp", 1): body})
    assert logistic([[0, 0], [0, -1000]]).tolist() == [0.5, 0]
    assert logistic.sympy() == 1 / (1 + sympy.exp(-sympy.Symbol("y")))


def test_an_opaque_operator_goes_to_the_engine_and_exports_by_name():
    options = {"definitions": {("foo", 2): None}, "evaluate": sum_of_columns}
    assert equation("foo(x, y)", **options)([[1, 2]]) == [3]
    assert equation("x * y", **options)([[1, 2]]) == [2]
    assert str(equation("foo(x, y)", **options).sympy()) == "foo(x, y)"


def test_without_an_engine_an_opaque_operator_needs_a_mapping():
    mapped = equation("foo(x)", sympy_mappings={"foo": lambda x: sympy.erf(x) + 1})
    assert mapped([[0, 0]]) == [1]
    with pytest.raises(ValueError, match="extra_sympy_mappings"):
        equation("foo(x)", definitions={("foo", 1): None})([[0, 0]])


def test_template_with_parameters():
    # f(y) * p[x] + p[2]
    body = [["x", 1], ["f", "f", 1], ["x", 0], ["f", "p", 1], ["f", "*", 2]]
    body += [["c", 2], ["f", "p", 1], ["f", "+", 2]]
    model = equation("f = #1 + 1; p = [10, 20]", template=Template({"f": 1}, {"p": 2}, body))
    np.testing.assert_array_equal(model([[1, 2], [2, 2], [3, 2]]), [50, 80, np.nan])
    assert model.sympy().subs({"x": 2, "y": 2}) == pytest.approx(80)
    assert (str(model.trees.f), model.trees.f([[4]])) == ("#1 + 1.0", [5])


def test_frames_are_matched_by_name_and_left_alone():
    frame = pd.DataFrame({"note": ["a"], "T (°C)": [2], "N": [5.0]})
    model = equation("N - `T (°C)`", names=("N", "T (°C)"))
    assert model(frame) == [3]
    assert list(frame.columns) == ["note", "T (°C)", "N"]
    with pytest.raises(ValueError, match="missing features"):
        model(frame[["note", "N"]])
    with pytest.raises(ValueError, match="has 3 features"):
        model(np.ones((1, 3)))


def test_a_pickle_predicts_in_a_new_process_without_the_heavy_libraries():
    model = equation("inv(x) + (x > y)", sympy_mappings={"foo": lambda x: x})
    script = (
        "import pickle, sys; model = pickle.load(sys.stdin.buffer); "
        "print(model([[2, 1]]), {'sympy', 'pint', 'juliacall', 'matplotlib'} & set(sys.modules))"
    )
    run = subprocess.run(
        [sys.executable, "-c", script], input=pickle.dumps(model), capture_output=True, check=True
    )
    assert run.stdout.decode().strip() == "[1.5] set()"
