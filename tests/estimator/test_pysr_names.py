"""Names and habits that scripts written for PySR rely on."""

import pickle

import numpy as np
import pytest
import sympy
from pysr_like.julia_import import SymbolicRegression
from sklearn.base import clone

import pysr_like
from pysr_like import NoEffectWarning, TemplateExpressionSpec, jl, plugins
from pysr_like.engine import journalling

CALLING_PYTHON = """
using PythonCall
using SymbolicRegression: Dataset
function through_python(tree, dataset::Dataset, options)
    return PythonCall.GIL.@lock pyconvert(Float64, objective(tree, dataset, options))
end
"""


def test_a_python_objective_shares_its_variables_with_the_caller(quick, X):
    slope, calls, losses = 2, 0, []

    def objective(tree, dataset, options):
        nonlocal calls
        calls += 1
        values, ok = jl.SymbolicRegression.eval_tree_array(tree, dataset.X, options)
        error = np.asarray(values) - slope * np.asarray(dataset.y)
        losses.append(float(np.mean(error**2)) if ok else np.inf)
        return losses[-1]

    jl.objective = objective
    jl.seval(CALLING_PYTHON)
    model = quick(loss_function="through_python", niterations=0, guesses=["1.5 * x0"])
    for slope in (2, 5):
        calls, losses[:] = 0, []
        np.testing.assert_allclose(model.fit(X, X[:, 0]).predict(X), slope * X[:, 0], rtol=1e-6)
        assert calls == len(losses) > 0
        assert model.equations_["loss"].min() == min(losses)


def test_two_python_functions_share_a_variable(quick, X):
    seen = set()
    jl.first_one, jl.second_one = lambda: seen.add(1), lambda: seen.add(2)
    loss = "(p, t) -> (PythonCall.GIL.@lock (first_one(); second_one()); abs(p - t))"
    quick(elementwise_loss=loss, niterations=0, should_optimize_constants=False).fit(X, X[:, 0])
    assert seen == {1, 2}


def test_an_equation_is_an_expression_in_julia(quick, X):
    spec = TemplateExpressionSpec("f(a, c) + b", ["f"], ["a", "b", "c"])
    model = quick(expression_spec=spec, niterations=0, guesses=[{"f": "2.5 * #2"}])
    expression = model.fit(X, 2.5 * X[:, 2] + X[:, 1]).get_best()["julia_expression"]
    values, _ = SymbolicRegression.eval_tree_array(expression.trees.f, X[:, :2].T, None)
    np.testing.assert_allclose(values, 2.5 * X[:, 1])
    constants = jl.seval("ex -> filter_map(n -> n.constant, n -> n.val, get_tree(ex))")
    assert list(constants(expression)) == [2.5]


def test_plugins_are_accepted_and_named_as_inert(quick, X):
    with pytest.warns(NoEffectWarning, match="plugins"):
        quick(plugins=[plugins.SimulatedAnnealingPlugin(alpha=1)], niterations=0).fit(X, X[:, 0])


@pytest.mark.parametrize("library", ["jax", "torch"])
def test_any_sympy_expression_exports(X, library):
    module = pytest.importorskip(library)
    a, b = sympy.symbols("a b")
    expression = sympy.sympify(
        "1.5 * cos(a) + sqrt(2 * b) + Max(0, a, b) * erf(b) / log(2) + Heaviside(a - 1)"
        "+ cot(b / 2) + sinc(a) - Abs(a - b)**3 + Piecewise((a, a > b), (b, True)) + atan2(a, b)"
    )
    export = getattr(pysr_like, f"sympy2{library}")(expression, [a, b], selection=[2, 0])
    if library == "jax":
        values, parameters = export[0](X, export[1]), export[1]
    else:
        values, parameters = export(module.tensor(X)).detach(), export.constants.detach()
    expected = sympy.lambdify([a, b], expression, "scipy")(X[:, 2], X[:, 0])
    np.testing.assert_allclose(values, expected, atol=1e-4)
    assert parameters.tolist() == [1.5]


def test_julia_functions_in_place_of_source(quick, X):
    model = quick(
        unary_operators=[jl.seval("stair(x) = x > 1.5 ? 3.0 : 0.0"), jl.cos],
        elementwise_loss=jl.seval("spread = 1.0; (p, t) -> spread + abs(p - t)"),
        complexity_mapping=jl.seval("ex -> 2 * count_nodes(ex)"),
        early_stop_condition=jl.seval("(loss, size) -> loss <= 1"),
        guesses=["stair(x0)"],
        niterations=0,
        temp_equation_file=False,
        run_id="run",
    )
    y = 3.0 * (X[:, 0] > 1.5)
    best = clone(model).fit(X, y).get_best()
    assert (best.equation, best.complexity, best.loss) == ("stair(x0)", 4, 1)
    unfitted = pickle.dumps(model)
    journalling.session.clear()
    loaded = pysr_like.PySRRegressor.from_file("outputs/run", warm_start=True)
    assert loaded.fit(X, y).get_best().loss == 1
    assert pickle.loads(unfitted).fit(X, y).get_best().loss == 1


def test_an_objective_reads_the_operators_and_limits(quick, X):
    loss = """function (tree, data, options)
        (; unaops, binops, ops) = options.operators
        known = unaops == (exp, safe_sqrt, sq) && unaops[1] === exp && binops === ops[2] === (+, *)
        return known && options.nops == (3, 2) ? options.maxsize + options.maxdepth / 10 : 0.0
    end"""
    operators = {1: ["exp", "sqrt", "sq(x) = x^2"], 2: ["+", "*"]}
    model = quick(operators=operators, loss_function=loss, maxdepth=5, niterations=0)
    assert model.fit(X, X[:, 0]).get_best().loss == 12.5


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"loss": "L1DistLoss()"}, {"elementwise_loss": "L1DistLoss()"}),
        ({"ncyclesperiteration": 5}, {"ncycles_per_iteration": 5}),
        ({"useFrequencyInTournament": False}, {"use_frequency_in_tournament": False}),
        ({"multithreading": False, "procs": 0}, {"parallelism": "serial", "procs": 0}),
        ({"multithreading": False, "procs": 2}, {"parallelism": "multiprocessing", "procs": 2}),
        ({"weights": [1], "julia_project": "here"}, {}),
    ],
)
def test_old_keywords_warn_and_set_the_present_ones(quick, old, new):
    with pytest.warns(FutureWarning, match=next(iter(old))):
        model = quick(**old)
    assert clone(model).get_params() == quick(**new).get_params()


def test_a_subclass_may_assign_equations(X):
    class Resetting(pysr_like.PySRRegressor):
        def fit(self, X, y):
            self.equations_ = None
            assert self.equations_ is None
            return super().fit(X, y)

    model = Resetting(niterations=1, temp_equation_file=True, progress=False)
    assert model.fit(X, X[:, 0]).fit(X, X[:, 1]).get_best().equation == "x1"


def test_abstract_classes_and_old_functions(X):
    spec = TemplateExpressionSpec("f(a)", ["f"], ["a"])
    assert isinstance(spec, pysr_like.AbstractExpressionSpec)
    assert isinstance(pysr_like.TensorBoardLoggerSpec(), pysr_like.AbstractLoggerSpec)
    assert isinstance(pysr_like.AddNodeMutation(), pysr_like.AbstractMutation)
    with pytest.warns(FutureWarning):
        table = pysr_like.pysr(
            X, X[:, 1], niterations=1, progress=False, variable_names=list("abc")
        )
    assert list(table.equation) == ["b"]
    with pytest.raises(NotImplementedError, match="latex"):
        pysr_like.best_tex()
