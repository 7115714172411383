"""A model holds the `jl` definitions that its own source needs, and no others."""

import pickle
from pathlib import Path

import numpy as np
import pytest

from pysr_like import PySRRegressor, TemplateExpressionSpec, jl
from pysr_like.engine import Engine, journalling, lease
from pysr_like.engine.journalling import Excerpt
from pysr_like.engine.needs import free_names, python_names
from pysr_like.run import load_checkpoint

PRIVATE = np.random.default_rng(1).normal(size=50)


@pytest.fixture
def fit(quick, X):
    def fit(**options):
        options |= {"niterations": 0, "guesses": ["x0"], "temp_equation_file": False}
        return quick(run_id="run", **options).fit(X, X[:, 0])

    return fit


def held(model):
    saved = Path("outputs/run/checkpoint.bin").read_bytes()
    return saved + pickle.dumps(model) + pickle.dumps(model.equations_)


def evaluate(engine, source):
    operands = [{"kind": "main"}, {"kind": "plain", "value": source}]
    return journalling.cook(engine, {"kind": "seval", "id": source, "operands": operands})["plain"]


def test_built_in_operators_hold_nothing(fit):
    jl.private_table = PRIVATE
    jl.gamma = PRIVATE
    jl.seval('Base.:+(a::String, b::Nothing) = "secret"')
    model = fit(unary_operators=["gamma"])
    assert load_checkpoint("outputs/run").description["journal"] == []
    assert PRIVATE.tobytes() not in held(model)


def test_what_is_kept_is_enough_for_a_new_engine_and_no_more(fit, tmp_path):
    (tmp_path / "more.jl").write_text("from_file() = in_file\n")
    jl.x = jl.weights = jl.overwritten = PRIVATE
    jl.overwritten = 1.0
    jl.include(str(tmp_path / "more.jl"))
    jl.seval("""
        redefined(x) = "secret"; in_file = 2.0  # secret
        using LinearAlgebra
        begin
            items = [4.0]
            beside = (items, "secret")
        end
        alias = items
        add_item(x) = push!(alias, x)
        add_item(8.0)
        length(items) + length("secret")
        struct Cents; n::Float64; end
        struct Unused; end
        for op in (:+, :-); @eval Base.$op(a::Cents, b::Cents) = Cents($op(a.n, b.n)); end
        Base.:+(::Unused, ::Unused) = "secret"
        Base.abs(::Nothing) = 64.0
        macro doubled(code); :(2 * $(esc(code))); end
        module Inner; export inner; const values = Float64[]; inner() = sum(values); end
        using .Inner
        push!(Inner.values, 256.0)
        base = 512.0; copied = base; base = "secret"
        drawn = rand()
        redefined(x) = x
        total(x) = overwritten + from_file() + sum(items) + (Cents(8) + Cents(8)).n + norm([32]) +
            abs(nothing) + @doubled(64) + inner() + copied + redefined(drawn) + handled["k"]
    """)
    table = jl.seval('Dict("k" => 0.0)')
    jl.setindex_b(table, 1024.0, "k")
    jl.handled = table
    model = fit(elementwise_loss="(x, weights) -> abs2(x - weights) + total((; x).x)")
    assert PRIVATE.tobytes() not in held(model)
    assert b"secret" not in held(model)
    expected = 2047 + jl.drawn
    with lease(1, Excerpt(load_checkpoint("outputs/run").description["journal"], None)) as engine:
        assert evaluate(engine, "total(0)") == pytest.approx(expected, abs=1e-9)


def test_a_shadowed_operator_belongs_to_the_models_fitted_under_it(quick, X):
    spec = TemplateExpressionSpec("ValidVector(copy(f(a).x), true)", ["f"], ["a", "b", "c"])
    options = {"unary_operators": ["cube"], "guesses": [{"f": "cube(#1)"}], "niterations": 0}
    before = quick(expression_spec=spec, **options).fit(X, X[:, 0] ** 3)
    jl.seval("cube(x) = x > 0 ? sqrt(x) : x")
    after = quick(expression_spec=spec, **options).fit(X, np.sqrt(X[:, 0]))
    np.testing.assert_allclose(before.predict(X), X[:, 0] ** 3)
    journalling.session.clear()
    np.testing.assert_allclose(pickle.loads(pickle.dumps(after)).predict(X), np.sqrt(X[:, 0]))


def test_python_functions_bring_only_their_own_needs(fit):
    jl.seval('floor_of_loss() = 7.0; weights = "secret"')
    private = PRIVATE.copy()
    jl.unrelated = lambda: private.sum()
    jl.related = lambda: jl.floor_of_loss()
    model = fit(loss_function=lambda f, X, y: np.mean((f(X) - y) ** 2) + jl.related())
    assert model.equations_.loss.min() == 7
    assert b"floor_of_loss() = 7.0" in held(model)
    assert b"secret" not in held(model)
    assert PRIVATE.tobytes() not in held(model)


def reads_julia(data):
    return jl.seval("by_source + 1") + jl.by_name + data.field


def test_names_that_python_code_uses():
    names = set(python_names(lambda data: reads_julia(data)))
    assert {"by_source", "by_name"} <= names
    assert "field" not in names
    assert python_names(lambda: np.pi) == []


def test_arguments_locals_and_fields_are_not_globals():
    source = """
    function loss(tree, data::D{T}; by=default) where {T}
        p, ok = [i for i in data.X if i > limit]
        let a = outer; return (name = a, b = own(p, ok, by, T, Main.data)) end
    end
    """
    expected = {"D", "default", ">", "limit", "outer", "Main", "data"}
    assert free_names(["own(x...) = x"], [source]) == expected


@pytest.mark.parametrize("parallelism", ["serial", "multithreading"])
def test_engines_are_reused_as_definitions_change(fit, parallelism, monkeypatch):
    jl.seval("lifted(p, t) = abs2(p - t) + lift")
    for lift in (1.0, 2.0, 3.0, 4.0):
        jl.lift, jl.other = lift, lift
        model = fit(elementwise_loss="lifted", parallelism=parallelism)
        assert model.equations_.loss.min() == lift
        fit(parallelism=parallelism)
        if lift == 2:
            monkeypatch.setattr(Engine, "__init__", lambda *_: pytest.fail("a new engine"))


def test_a_warm_start_takes_a_redefinition_and_drops_the_old_one(fit, X):
    jl.seval("shifted(p, t) = abs2(p - t) + 1.25")
    fit(elementwise_loss="shifted")
    journalling.session.clear()
    model = PySRRegressor.from_file("outputs/run", warm_start=True)
    assert model.fit(X, X[:, 0]).equations_.loss.min() == 1.25
    jl.seval("shifted(p, t) = abs2(p - t) + 2.5")
    assert model.fit(X, X[:, 0]).equations_.loss.min() == 2.5
    assert b"+ 1.25" not in held(model)


def test_a_fit_shares_its_engine_with_jl_after_another_session(fit):
    jl.seval("of_another_session = 1")
    journalling.session.clear()
    jl.seval("calls = Threads.Atomic{Int}(0)")
    fit(elementwise_loss="(p, t) -> (Threads.atomic_add!(calls, 1); abs(p - t))")
    assert jl.seval("calls[]") > 0


def test_a_python_loss_may_use_imports_that_have_not_run_yet(run_python):
    source = """
    lazy import math
    import pysr_like
    lazy from pysr_like import jl

    def loss(predict, X, y):
        return math.fabs(jl.tripled(float(((predict(X) - y) ** 2).mean())))

    pysr_like.jl.seval("tripled(x) = 3x")
    model = pysr_like.PySRRegressor(
        loss_function=loss, niterations=0, guesses=["x0"], should_optimize_constants=False
    )
    model.fit([[1], [2], [4]], [2, 3, 5])
    print(model.guesses_["loss"].item())
    """
    assert float(run_python(source).split()[-1]) == pytest.approx(3)
