import warnings

import numpy as np
import pandas as pd
import pytest

from pysr_like import BacksolveMutation, NoEffectWarning, PySRRegressor, jl


def trees(model):
    return [equation.tree for equation in model.equations_["lambda_format"]]


def calls(tree):
    """Each call's name, the sizes of its arguments, the names below it, and its depth."""
    stack, found = [], []
    for node in tree:
        arity = node[2] if node[0] == "f" else 0
        arguments = [stack.pop() for _ in range(arity)][::-1]
        sizes = [size for size, _, _ in arguments]
        below = set().union(*(names for _, names, _ in arguments))
        depth = 1 + max((depth for _, _, depth in arguments), default=0)
        if arity:
            found.append((node[1], sizes, below, depth))
        stack.append((1 + sum(sizes), below | {node[1]} if arity else set(), depth))
    return found


@pytest.mark.parametrize(
    ("keyword", "advice"),
    [
        ("nitterations", "Did you mean `niterations`"),
        ("Maxsize", "Did you mean `maxsize`"),
        ("X_units", "Pass it to `fit`"),
    ],
)
def test_wrong_keywords_name_the_right_one(keyword, advice):
    with pytest.raises(TypeError, match=advice):
        PySRRegressor(**{keyword: 1})


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"maxsize": 10**9}, "`maxsize` must be a whole number from 1 to 1000"),
        ({"complexity_of_variables": 20, "complexity_of_constants": 20}, "`maxsize` is 12"),
        ({"unary_operators": ["log(x) = log(abs(x))"]}, "calls itself without end"),
        ({"niterations": -1}, "`niterations`"),
        ({"timeout_in_seconds": float("nan")}, "`timeout_in_seconds`"),
        ({"precision": 16}, "`precision` must be one of 32, 64"),
        ({"model_selection": "bets"}, "model_selection"),
        ({"model_selection": "validation"}, "X_val"),
        ({"unary_operators": "cos"}, "`unary_operators` must be a list"),
        ({"unary_operators": ["coss"]}, "unary_operators.*unknown operator `coss`"),
        ({"binary_operators": ["cos"]}, "binary_operators.*does not take 2 arguments"),
        ({"unary_operators": ["f(x) = x +* 2"]}, "(?s)unary_operators.*ParseError"),
        ({"unary_operators": ["f(x) = g(x)"]}, "unary_operators.*`f`.*`g` not defined"),
        ({"unary_operators": ['f(x) = "a"']}, "must return `Real`, not `String`"),
        ({"unary_operators": ["f(x::Float32) = x"]}, "precision=32"),
        ({"operators": {1: ["cos"]}, "binary_operators": ["+"]}, "Cannot use `operators` with"),
        ({"constraints": {"coss": 3}}, "`constraints` names 'coss'"),
        ({"constraints": {"*": (1, 2, 3)}}, "arity 2"),
        ({"early_stop_condition": "(loss, size) -> 1"}, "early_stop_condition.*`Bool`"),
        ({"complexity_mapping": "ex -> nothing"}, "complexity_mapping.*`Real`"),
        ({"guesses": ["x0 +"]}, "`guesses`"),
        ({"guesses": ["(" * 100_000 + "x0" + ")" * 100_000]}, "at most 100,000 characters"),
        ({"guesses": ["(" * 10_000 + "x0"]}, "nested more than"),
    ],
)
def test_bad_options_are_named_and_lose_nothing(quick, X, parameters, message):
    model = quick(niterations=0, guesses=["x0"]).fit(X, X[:, 0])
    good = model.get_params()
    with pytest.raises(ValueError, match=message) as caught:
        model.set_params(**parameters).fit(X, X[:, 1])
    assert len(str(caught.value)) < 700 and "Stacktrace" not in str(caught.value)
    np.testing.assert_array_equal(model.set_params(**good).predict(X), X[:, 0])


def test_one_notice_names_the_options_that_do_nothing(quick, X):
    model = quick(niterations=0, turbo=True, mutations={BacksolveMutation(max_terms=3): 1.0})
    with pytest.warns(NoEffectWarning, match="no effect: mutations, turbo") as notices:
        model.fit(X, X[:, 0])
    assert len(notices) == 1


def test_default_options_give_no_warning(quick, X):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert quick().fit(X, X[:, 0] * X[:, 1]).get_best()["complexity"] == 3


def test_every_row_keeps_the_constraints(quick, X):
    y = np.tanh(np.exp(X[:, 0] - 2)) + np.exp(X[:, 1] * X[:, 2] / 4 - X[:, 0])
    model = quick(
        unary_operators=["exp", "tanh"],
        maxsize=20,
        maxdepth=5,
        constraints={"exp": 3, "mult": (-1, 1), "^": (-1, 1)},
        nested_constraints={"tanh": {"exp": 0}},
    ).fit(X, y)
    found = [call for tree in trees(model) for call in calls(tree)]
    assert len(found) > 10
    for name, sizes, below, depth in found:
        assert depth <= 5
        assert name != "exp" or sizes[0] <= 3
        assert name != "*" or sizes[1] == 1
        assert name != "tanh" or "exp" not in below


def test_complexity_is_the_sum_of_the_given_costs(quick, X):
    model = quick(maxsize=25, complexity_of_operators={"*": 3}, complexity_of_constants=2)
    model.fit(X, 2.7 * X[:, 0] * X[:, 1] + X[:, 2], complexity_of_variables=[1, 4, 5])
    cost = {"x": [1, 4, 5].__getitem__, "c": lambda _: 2, "f": lambda name: 3 if name == "*" else 1}
    expected = [sum(cost[node[0]](node[1]) for node in tree) for tree in trees(model)]
    assert model.equations_["complexity"].tolist() == expected


def test_complexity_mapping_replaces_the_costs(quick, X):
    mapping = "ex -> tree_mapreduce(_ -> 2, _ -> 5, +, get_tree(ex))"
    best = quick(complexity_mapping=mapping).fit(X, X[:, 0] + X[:, 1]).get_best()
    assert (best["complexity"], best["loss"]) == (9, 0)


def test_a_guess_is_tuned_and_an_oversize_one_is_reported(quick, X):
    model = quick(niterations=0, maxsize=7, guesses=["x0 * x1 * 2.0", "x0 + x1 + x2 + x0 + x1"])
    with pytest.warns(UserWarning, match=r"x0 \+ x1 \+ x2.*left out"):
        model.fit(X, 3.25 * X[:, 0] * X[:, 1])
    assert model.get_best()["loss"] < 1e-25


def test_early_stop_ends_an_endless_search(quick, X):
    noisy = X[:, 0] + np.random.default_rng(1).normal(0, 0.01, len(X))
    for condition in (1e-3, "done(loss, complexity) = loss < 1e-3 && complexity == 1"):
        model = quick(niterations=10**9, early_stop_condition=condition).fit(X, noisy)
        assert model.equations_["loss"][0] < 1e-3


def test_single_precision_and_complex_data(quick, X):
    single = quick(precision=32).fit(X, X[:, 0] / X[:, 1]).predict(X)
    assert single.dtype == np.float32
    np.testing.assert_allclose(single, X[:, 0] / X[:, 1], rtol=1e-6)
    y = (2 - 1j) * X[:, 0]
    model = quick(binary_operators=["*"]).fit(X, y)
    np.testing.assert_allclose(model.predict(X), y, rtol=1e-6)
    assert model.score(X, y) == pytest.approx(1)


def test_operators_of_any_arity_may_be_defined_or_come_from_jl(quick, X):
    jl.seval("halved(x) = x > 2 ? x / 2 : x")
    operators = {1: ["halved"], 4: ["spread(a, b, c, d) = a * b - c / d"]}
    y = np.where(X[:, 0] > 2, X[:, 0] / 2, X[:, 0]) * X[:, 1] - X[:, 2] / X[:, 1]
    model = quick(operators=operators, niterations=0, guesses=["spread(halved(x0), x1, x2, x1)"])
    np.testing.assert_allclose(model.fit(X, y).predict(X), y)
    assert str(model.sympy()) == "x1*halved(x0) - x2/x1"


def test_an_operator_is_traced_only_when_that_is_faithful(quick, X):
    operator = "twofaced(x) = x isa AbstractFloat ? 2x : 3x"
    model = quick(operators={1: [operator]}).fit(X, 2 * X[:, 0])
    np.testing.assert_array_equal(model.predict(X), 2 * X[:, 0])


def test_typed_arithmetic_exports_and_keeps_its_own_name(quick, X):
    operators = {1: ["over(x::T) where {T<:AbstractFloat} = T(1) / x"], 2: ["times(a, b) = a * b"]}
    model = quick(operators=operators).fit(X, X[:, 0] / X[:, 1])
    assert "over(x1)" in model.get_best()["equation"]
    assert str(model.sympy()) == "x0/x1"


def test_an_operator_that_throws_on_some_values_is_reported_once(quick, X):
    operator = 'picky(x) = x > 4 ? error("too big") : x^3'
    with pytest.warns(UserWarning, match=r"picky.*too big") as caught:
        model = quick(operators={1: [operator], 2: ["+"]}).fit(X, X[:, 0] ** 3 + X[:, 1])
    assert len(caught) == 1
    np.testing.assert_array_equal(model.predict([[2, 1, 0], [5, 1, 0], [1, 1, 0]]), [9, np.nan, 2])
    np.testing.assert_array_equal(model.predict([[2, 1, None], [2, None, 0]]), [9, np.nan])


def test_feature_selection_keeps_names_and_positions(quick):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 8)) * 1e-20, columns=[*"abcdefgh"])
    y = X["c"] + X["g"]
    model = quick(select_k_features=2).fit(X, y)
    assert model.selection_mask_.nonzero()[0].tolist() == [2, 6]
    for table in (X, X.to_numpy(), X[["g", "c"]]):
        np.testing.assert_allclose(model.predict(table), y)


def test_denoising_brings_the_target_nearer_the_law(quick):
    rng = np.random.default_rng(0)
    X = rng.uniform(0, 1e6, (150, 1))
    model = quick(denoise=True, niterations=0, guesses=["x0"], should_optimize_constants=False)
    model.fit(X, X[:, 0] + rng.normal(0, 1e5, 150), Xresampled=X[:50])
    assert model.equations_["loss"].min() < 0.1 * 1e5**2


def test_validation_loss_is_the_users_loss_on_the_held_out_rows(quick, X):
    y = np.exp(X[:, 0])
    model = quick(elementwise_loss="L1DistLoss()", model_selection="validation")
    model.fit(X[:40], y[:40], X_val=X[40:], y_val=y[40:])
    expected = [abs(model.predict(X[40:], i) - y[40:]).mean() for i in model.equations_.index]
    np.testing.assert_allclose(model.equations_["validation_loss"], expected)
    assert model.get_best()["validation_loss"] == pytest.approx(min(expected))


def test_each_output_keeps_its_own_units(quick, X):
    X[:, 1] = X[:, 0]
    model = quick(dimensionless_constants_only=True)
    model.fit(X, X[:, :2], X_units=["m", "s", "kg"], y_units=["s", "m"])
    assert [row["equation"] for row in model.get_best()] == ["x1", "x0"]


def test_a_benchmark_can_set_a_strategy_s_numbers(quick, X):
    y = np.sin(X[:, 0] * X[:, 1]) + X[:, 2]
    model = quick(niterations=1, maxsize=30)
    usual = model.fit(X, y).equations_["equation"].tolist()
    model._tuning = {"term_odds": [0.0, None, None, None], "families": [["root", "sum"]]}
    assert model.fit(X, y).equations_["equation"].tolist() != usual
    model._tuning = {"no_such_odds": 1.0}
    with pytest.raises(ValueError, match="no_such_odds"):
        model.fit(X, y)
