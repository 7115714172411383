"""Every built-in operator has one value in the search, predict, SymPy, PyTorch and JAX."""

import itertools
import math
import pickle
from functools import cache

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from pysr_like import PySRRegressor
from pysr_like.equations import Equation, Template, Vocabulary, parse
from pysr_like.equations.operators import BUILTINS

SIGNATURES = [(name, arity) for name, operator in BUILTINS.items() for arity in operator.arities]
COMPLEX_SIGNATURES = [
    (name, arity)
    for name, arity in SIGNATURES
    if name.removeprefix("a").removesuffix("h") in ("sin", "cos", "tan")
    or name in (*"+-*/^", "neg", "square", "cube", "inv", "sqrt", "abs", "sign", "sinc", "muladd")
    or name in ("exp", "log", "log2", "log10", "log1p")
]
NAMES = ("x", "y", "z")
MODERATE = st.floats(1e-6, 50) | st.floats(-50, -1e-6)
EDGES = {
    1: [0, 1e-11, 0.3, 0.5, 1 - 1e-9, 1, 1 + 1e-9, 1.5, 2, 2.5, 3, 10.5, 171, 172, 800],
    2: [0, 1e-11, 0.5, 1, 2, 3, 800],
    3: [0, 1, 2.5],
}


def equation(text, **options):
    vocabulary = Vocabulary(NAMES, list(options.get("definitions", ())), **options)
    return Equation(parse(text, vocabulary, any_builtin=True), vocabulary)


def call(name, arity, **options):
    tree = [*(["x", i] for i in range(arity)), ["f", name, arity]]
    return Equation(tree, Vocabulary(NAMES, **options))


def edge_rows(arity):
    values = sorted({sign * value for value in EDGES[arity] for sign in (1, -1)})
    rows = np.array(list(itertools.product(values, repeat=arity)), float)
    return np.pad(rows, [(0, 0), (0, 3 - arity)])


def by_sympy(model, X):
    """Values in 30 digits. What is not a real Float64 counts as undefined."""
    function = sympy.lambdify(sympy.symbols(NAMES), model.sympy(), "mpmath")

    def value(row):
        try:
            with mpmath.workdps(30):
                result = complex(function(*map(mpmath.mpf, row)))
        except ZeroDivisionError, ValueError:
            return math.nan
        return result.real if result.imag == 0 and math.isfinite(result.real) else math.nan

    return np.array([value(row) for row in X])


def by_torch(model, X):
    torch = pytest.importorskip("torch")
    return model.pytorch()(torch.tensor(X)).detach().numpy()


def by_jax(model, X):
    jax = pytest.importorskip("jax")
    jax.config.update("jax_enable_x64", True)
    export = model.jax()
    return np.asarray(export["callable"](jax.numpy.asarray(X), export["parameters"]))


@cache
def julia_evaluator(dtype):
    """The search's own evaluator, taken from a fit that has every operator."""
    X = np.ones((2, 3), dtype)
    signatures = COMPLEX_SIGNATURES if np.iscomplexobj(X) else SIGNATURES
    model = PySRRegressor(
        operators={n: [name for name, arity in signatures if arity == n] for n in (1, 2, 3)},
        precision=np.finfo(dtype).bits,
        niterations=0,
        verbosity=0,
    )
    return model.fit(X, X[:, 0]).fronts_[0].vocabulary.evaluate


def by_search(model, X):
    return julia_evaluator(X.dtype)(model.tree, X)


EXPORTS = [by_sympy, by_torch, by_jax]


def assert_same(actual, expected, tolerance=1e-9):
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=1e-14, equal_nan=True)


@pytest.mark.parametrize("export", [by_search, *EXPORTS])
@pytest.mark.parametrize(("name", "arity"), SIGNATURES)
def test_operator_at_the_edges_of_its_domain(export, name, arity):
    model, X = call(name, arity), edge_rows(arity)
    if (export, name) == (by_sympy, "mod"):
        X = X[X[:, 1] != 0]  # mpmath itself gives some remainders by zero a value.
    assert_same(export(model, X), model(X), tolerance=1e-7)


@pytest.mark.parametrize("export", [by_search, *EXPORTS])
@pytest.mark.parametrize(("name", "arity"), SIGNATURES)
@settings(max_examples=3)
@given(X=arrays(float, (20, 3), elements=MODERATE, fill=st.nothing()))
def test_operator_on_any_numbers(export, name, arity, X):
    model = call(name, arity)
    assert_same(export(model, X), model(X), tolerance=1e-7)


@pytest.mark.parametrize(("name", "arity"), SIGNATURES)
def test_search_and_predict_agree_in_single_precision(name, arity):
    model, X = call(name, arity, dtype=np.float32), edge_rows(arity).astype(np.float32)
    assert_same(by_search(model, X), model(X), tolerance=1e-5)


@pytest.mark.parametrize("export", [by_search, by_torch, by_jax])
@pytest.mark.parametrize(("name", "arity"), COMPLEX_SIGNATURES)
def test_operator_on_complex_numbers(export, name, arity):
    X = np.random.default_rng(0).normal(size=(20, 6)).view(complex)
    model = call(name, arity, dtype=complex)
    assert_same(export(model, X), model(X))


@pytest.mark.parametrize("export", [by_search, *EXPORTS])
@pytest.mark.parametrize(
    "text",
    [
        "cbrt(x)",
        "min(31, ceil(max(1.3*y - 0.2, 4 - 0.7*z)) - 0.19)",
        "(x > 0.48) - x",
        "square(exp(sign(0.448))) + 1.5*y",
        "cond((x > y) - 0.5, round(2 * relu(z))) < clamp(x, y, logical_or(z, 1 > 2))",
        "abs(exp(x)) * mod(x * 2.5, 1.5) + protected_sqrt(x * y)",
        "2.5",
    ],
)
def test_whole_equations(export, text):
    X = np.random.default_rng(0).uniform(-5, 5, (50, 3))
    model = equation(text)
    assert np.isfinite(model(X)).all()
    assert_same(export(model, X), model(X))


@pytest.mark.parametrize("export", [by_torch, by_jax])
def test_complex_constants_with_real_inputs(export):
    X = np.random.default_rng(0).normal(size=(20, 3))
    model = equation("sqrt(x) * (1 + 2im)", dtype=complex)
    assert_same(export(model, X), model(X))


@pytest.mark.parametrize("export", EXPORTS)
def test_users_operators_and_templates(export):
    X = np.array([[1, 0.5, 2], [2, -1, 3]])
    expected = np.array([10, 20]) * (np.sin(X[:, 1]) + X[:, 2] ** 2 + 1)
    body = [["x", 0], ["f", "p", 1], ["x", 1], ["x", 2], ["f", "f", 2], ["f", "*", 2]]
    model = equation(
        "f = mapped(#1) + plain(#2); p = [10, 20]",
        template=Template({"f": 2}, {"p": 2}, body),
        definitions={("plain", 1): equation("x^2 + 1").tree, ("mapped", 1): None},
        sympy_mappings={"mapped": sympy.sin},
    )
    assert_same(export(model, X), expected)


def test_mappings_for_pytorch_and_jax():
    torch = pytest.importorskip("torch")
    function = sympy.Function("foo")
    options = {"definitions": {("foo", 1): None}, "sympy_mappings": {"foo": function}}
    X = np.ones((1, 3))
    model = equation(
        "foo(x)",
        torch_mappings={function: torch.sin},
        jax_mappings={function: "jnp.cos"},
        **options,
    )
    assert (by_torch(model, X), by_jax(model, X)) == pytest.approx((math.sin(1), math.cos(1)))
    with pytest.raises(ValueError, match="extra_torch_mappings"):
        equation("foo(x)", **options).pytorch()


def test_pytorch_trains_and_pickles():
    torch = pytest.importorskip("torch")
    module = pickle.loads(pickle.dumps(equation("2 * (x - 3)^2").pytorch()))
    values = module(torch.tensor([[5.0, 0, 0]]))
    values.sum().backward()
    assert values.dtype == torch.float32
    assert module.constants.grad.tolist() == pytest.approx([4, -8, 8 * math.log(2)])


def test_jax_compiles_and_differentiates():
    jax = pytest.importorskip("jax")
    export = equation("2 * sin(3 * x)").jax()
    gradient = jax.jit(jax.grad(lambda p: export["callable"](np.ones((1, 3)), p).sum()))
    assert gradient(export["parameters"]).tolist() == pytest.approx([math.sin(3), 2 * math.cos(3)])


def test_names_are_symbols_whatever_they_spell():
    names = ("N", "E", "gamma", "lambda", "exec", "flow rate", 'a"); exit(); ("')
    vocabulary = Vocabulary(names)
    tree = parse(" + ".join(f"`{name}`" for name in names), vocabulary, any_builtin=True)
    assert Equation(tree, vocabulary).sympy() == sum(map(sympy.Symbol, names))


def test_custom_types_refuse_to_export():
    with pytest.raises(ValueError, match="type_spec does not support sympy"):
        Equation([["x", 0]], Vocabulary(NAMES, dtype=object)).sympy()
