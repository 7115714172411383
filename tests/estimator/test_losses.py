import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special

from pysr_like import jl
from pysr_like.options.loss_tracing import julia_source

# Of the residual r and the agreement a.
NAMED = {
    "L1DistLoss()": lambda r, a: abs(r),
    "L2DistLoss()": lambda r, a: r**2,
    "LPDistLoss{3}()": lambda r, a: abs(r) ** 3,
    "HuberLoss(0.7)": lambda r, a: special.huber(0.7, r),
    "LogitDistLoss()": lambda r, a: -np.log(4 * special.expit(r) * special.expit(-r)),
    "LogCoshLoss()": lambda r, a: np.log(np.cosh(r)),
    "L1EpsilonInsLoss(0.5)": lambda r, a: np.maximum(abs(r) - 0.5, 0),
    "L2EpsilonInsLoss(0.5)": lambda r, a: np.maximum(abs(r) - 0.5, 0) ** 2,
    "PeriodicLoss(3)": lambda r, a: 1 - np.cos(2 * np.pi * r / 3),
    "QuantileLoss(0.8)": lambda r, a: np.maximum(0.8 * -r, 0.2 * r),
    "ZeroOneLoss()": lambda r, a: a < 0,
    "PerceptronLoss()": lambda r, a: np.maximum(-a, 0),
    "L1HingeLoss()": lambda r, a: np.maximum(1 - a, 0),
    "L2HingeLoss()": lambda r, a: np.maximum(1 - a, 0) ** 2,
    "SmoothedL1HingeLoss(0.5)": lambda r, a: special.huber(0.5, np.maximum(1 - a, 0)) / 0.5,
    "ModifiedHuberLoss()": lambda r, a: 2 * special.huber(2, np.maximum(1 - a, 0)),
    "L2MarginLoss()": lambda r, a: (1 - a) ** 2,
    "LogitMarginLoss()": lambda r, a: np.logaddexp(0, -a),
    "ExpLoss()": lambda r, a: np.exp(-a),
    "SigmoidLoss()": lambda r, a: 1 - np.tanh(a),
    "DWDMarginLoss(2)": lambda r, a: np.where(a <= 2 / 3, 1 - a, 4 / 27 / a**2),
}

TRACEABLE = [
    lambda p, t: np.abs(p - t) ** 1.5,
    lambda p, t: np.where((p > t) & ~(t < 0), 2 * (p - t), (t - p) ** 2),
    lambda p, t: np.log1p(np.clip(p, -0.5, 2) ** 2) - t * np.sqrt(p),
    lambda p, t: (p != t) * 1.0 + -p % 3,
]


def test_named_losses_match_their_definitions():
    p, t = np.random.default_rng(0).normal(0, 2, (2, 40))
    apply = jl.seval("(loss, p, t) -> (@nospecialize; Float64[loss(p[i], t[i]) for i in 1:40])")
    for name, definition in NAMED.items():
        values = apply(jl.seval(name), p, t)
        np.testing.assert_allclose(values, definition(p - t, p * t), 1e-9, 1e-14, err_msg=name)


def test_a_traced_loss_computes_what_numpy_does():
    pairs = [(loss, jl.seval(julia_source(loss, 2))) for loss in TRACEABLE]

    @settings(max_examples=25)
    @given(st.floats(-9, 9), st.floats(-9, 9))
    def agree(p, t):
        for loss, in_julia in pairs:
            with np.errstate(all="ignore"):
                expected = loss(np.array([p]), np.array([t]))[0]
            np.testing.assert_allclose(in_julia(p, t), expected, rtol=1e-12, atol=1e-14)

    agree()


@pytest.mark.parametrize(
    "loss",
    [
        lambda p, t: abs(p - np.mean(p) - t),
        lambda p, t: p - t if p > t else t - p,
        lambda p, t: (p - t) * np.arange(5),
        lambda p, t: (p > t) + (p > 0),
    ],
)
def test_what_julia_would_compute_differently_is_not_traced(loss):
    assert julia_source(loss, 2) is None


MSE = """
function mse(tree, dataset::Dataset{T,L}, options, idx=nothing)::L where {T,L}
    values, ok = eval_tree_array(tree, dataset.X, options)
    return ok ? sum(dataset.weights .* (values .- dataset.y) .^ 2) / sum(dataset.weights) : L(Inf)
end"""


@pytest.mark.parametrize(
    ("parameters", "of_residual"),
    [
        ({}, np.square),
        ({"elementwise_loss": "L1DistLoss()"}, abs),
        ({"elementwise_loss": "cost(p, t, w) = w * abs(p - t)"}, abs),
        ({"elementwise_loss": lambda p, t: abs(p - t)}, abs),
        ({"elementwise_loss": lambda p, t: special.huber(1, p - t)}, lambda r: special.huber(1, r)),
        ({"loss_function": MSE}, np.square),
        ({"loss_function": lambda f, X, y, w: np.average(abs(f(X) - y), weights=w)}, abs),
    ],
)
def test_each_rows_loss_is_the_weighted_loss_of_predict(quick, X, parameters, of_residual):
    y, weights = np.exp(X[:, 0]) + X[:, 1], X[:, 2] ** 2
    model = quick(max_evals=3000, **parameters).fit(X, y, weights=weights)
    rows = model.equations_.index
    expected = [np.average(of_residual(model.predict(X, i) - y), weights=weights) for i in rows]
    assert len(rows) > 1
    np.testing.assert_allclose(model.equations_["loss"], expected, rtol=1e-9)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"elementwise_loss": "f(a) = a"}, r"elementwise_loss.*\(prediction, target\)"),
        ({"elementwise_loss": "f(p, t, w) = w"}, "no `weights`"),
        ({"elementwise_loss": 'f(p, t) = error("broken")'}, "elementwise_loss.*broken"),
        ({"elementwise_loss": lambda p, t: np.mean(p - t)}, "one loss for each"),
        ({"loss_function": "f(p, t) = p - t"}, "loss_function.*use `elementwise_loss`"),
        ({"loss_function": "f(tree, data, options) = nothing"}, "must return `Real`"),
        ({"loss_function": lambda f, X, y: 1 / 0}, "loss_function.*ZeroDivisionError"),
        ({"loss_function": MSE, "elementwise_loss": "L1DistLoss()"}, "Give one loss"),
    ],
)
def test_bad_losses_are_named(quick, X, parameters, message):
    with pytest.raises(ValueError, match=message):
        quick(**parameters).fit(X, X[:, 0])


def test_an_objective_sees_the_tree_as_pysr_presents_it(quick, X):
    jl.seval("seen = Ref{Any}()")
    objective = """
    function inspect(ex::Expression{T}, dataset::Dataset{T}, options::Options) where {T}
        tree = get_tree(ex)
        count_nodes(tree) == 6 || return 2.0
        right = SymbolicRegression.InterfaceDynamicExpressionsModule.DE.get_child(tree, 2)
        seen[] = (
            string_tree(tree, options), compute_complexity(ex, options),
            Tuple(node.degree for node in tree), tree.op, tree.l.op, tree.l.l.feature, right.r.val,
            count(node -> node.degree == 0 && node.constant, tree),
            eval_diff_tree_array(tree, dataset.X, options, 1)[2],
            eval_grad_tree_array(tree, dataset.X, options; variable=false)[2][1, :],
        )
        return 1.0
    end"""
    quick(
        unary_operators=["exp", "sin"],
        binary_operators=["+", "*"],
        loss_function_expression=objective,
        guesses=["sin(x0) * (x2 + 1.5)"],
        niterations=0,
        should_optimize_constants=False,
    ).fit(X, X[:, 0])
    *facts, in_x0, in_constant = jl.seval("seen[]")
    assert facts == ["sin(x0) * (x2 + 1.5)", 6, (2, 1, 0, 2, 0, 0), 2, 2, 1, 1.5, 1]
    np.testing.assert_allclose(in_x0, np.cos(X[:, 0]) * (X[:, 2] + 1.5))
    np.testing.assert_allclose(in_constant, np.sin(X[:, 0]))


@pytest.mark.parametrize("loss", ["LogitMarginLoss()", "L1HingeLoss()", "ZeroOneLoss()"])
def test_a_margin_loss_takes_only_labels_of_minus_one_and_one(quick, X, loss):
    is_high = X[:, 0] > 1.5
    with pytest.raises(ValueError, match="labels of -1 and 1"):
        quick(elementwise_loss=loss).fit(X, is_high.astype(int))
    model = quick(elementwise_loss=loss, model_selection="accuracy").fit(X, 2 * is_high - 1)
    assert np.mean((model.predict(X) > 0) == is_high) > 0.9
