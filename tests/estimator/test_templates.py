import numpy as np
import pytest
import sympy

from pysr_like import TemplateExpressionSpec, TypeSpec

NAMES = ["a", "b", "c"]


def test_a_template_fills_its_holes_for_each_output_and_exports(quick, X):
    spec = TemplateExpressionSpec("sin(f(a, b)) + c^2", ["f"], NAMES)
    y = np.sin([X[:, 0] + X[:, 1], X[:, 0] * X[:, 1]]).T + X[:, [2]] ** 2
    model = quick(expression_spec=spec).fit(X, y, variable_names=NAMES)
    a, b, c = sympy.symbols(NAMES)
    assert model.sympy() == [sympy.sin(a + b) + c**2, sympy.sin(a * b) + c**2]
    assert [row["complexity"] for row in model.get_best()] == [3, 3]
    np.testing.assert_allclose(model.predict(X), y)


def test_a_hole_without_arguments_is_a_constant(quick, X):
    spec = TemplateExpressionSpec("f(a, b) + g() * c", ["f", "g"], NAMES)
    model = quick(expression_spec=spec).fit(X, X[:, 0] * X[:, 1] + 2.5 * X[:, 2])
    assert str(model.sympy()) == "x0*x1 + 2.5*x2"


def test_an_operator_named_like_a_built_in_does_not_change_the_template(quick, X):
    spec = TemplateExpressionSpec("f(a)^2", ["f"], NAMES)
    model = quick(expression_spec=spec, operators={1: ["square(x) = x + 100"]}, niterations=0)
    model.set_params(guesses=[{"f": "#1"}]).fit(X, X[:, 0] ** 2)
    np.testing.assert_allclose(model.predict(X), X[:, 0] ** 2)


def test_parameters_are_fitted_for_each_category(quick, X):
    spec = TemplateExpressionSpec("p[c] * f(a) + q[1] * b", ["f"], NAMES, {"p": 2, "q": 1})
    X[:, 2] = 1 + np.arange(len(X)) % 2
    y = np.where(X[:, 2] == 1, 0.5, -3.0) * X[:, 0] + 1.75 * X[:, 1]
    model = quick(expression_spec=spec, niterations=0, guesses=[{"f": "#1", "p": [1, 1]}]).fit(X, y)
    np.testing.assert_allclose(model.predict(X), y, atol=1e-6)
    X[5, 2] = 0
    with pytest.raises(ValueError, match=r"combine.*whole number from 1 to 2"):
        model.fit(X, y)


@pytest.mark.parametrize(
    "hole",
    [
        "sin(#1 * #2) / sqrt(#1) - exp(#2) * log(#1)",
        "#1 ^ #2 + tanh(#1) * atan(#1) - erf(#1) * cos(#1)",
        "bump(#1) * gamma(#1)",
    ],
)
def test_derivatives_match_sympys(quick, X, hole):
    unary = "sin cos sqrt exp log tanh atan erf gamma".split()  # noqa: SIM905
    model = quick(
        expression_spec=TemplateExpressionSpec("D(D(f, 1), 2)(a, b) + D(f, 1)(a, b)", ["f"], NAMES),
        operators={1: [*unary, "bump(x) = 1 / (1 + x^2)"], 2: ["+", "-", "*", "/", "^"]},
        guesses=[{"f": hole}],
        niterations=0,
        maxsize=30,
    )
    a, b = sympy.symbols("a b")
    text = hole.replace("#1", "a").replace("#2", "b")
    f = sympy.sympify(text, {"bump": lambda x: 1 / (1 + x**2)})
    y = sympy.lambdify([a, b], f.diff(a, b) + f.diff(a), "scipy")(X[:, 0], X[:, 1])
    np.testing.assert_allclose(model.fit(X, y).predict(X, -1), y, rtol=1e-6)


def test_a_template_over_a_declared_type(quick):
    combine = "ValidVector(map((x, y) -> Word(x.s * p[1].s * y.s), f(a).x, b.x), true)"
    model = quick(
        type_spec=TypeSpec("Word", {"s": "String"}, 'rng -> Word(rand(rng, ("-", "+")))'),
        operators={1: ["shout(w) = Word(uppercase(w.s))"]},
        expression_spec=TemplateExpressionSpec(combine, ["f"], ["a", "b"], {"p": 1}),
        guesses=[{"f": "shout(#1)", "p": ["::"]}],
        niterations=0,
    ).fit([["a", "b"], ["c", "d"]], ["A::b", "C::d"])
    assert model.get_best()["equation"] == 'f = shout(#1); p = ["::"]'
    assert model.predict([["x", "y"]]).tolist() == ["X::y"]


@pytest.mark.parametrize(
    ("combine", "names", "message"),
    [
        ("f(a) + oops", NAMES, "combine.*`oops` not defined"),
        ("a + b", NAMES, "never calls the hole `f`"),
        ("f(a) + f(a, b)", NAMES, "different numbers of arguments"),
        ("f(a); 1.0", NAMES, "must return a ValidVector"),
        ("f(a)", ["a"], "one name per column"),
        ("f(a)", ["a", "b", "f"], "'f' more than once"),
    ],
)
def test_bad_templates_are_named(quick, X, combine, names, message):
    with pytest.raises(ValueError, match=message):
        quick(expression_spec=TemplateExpressionSpec(combine, ["f"], names)).fit(X, X[:, 0])


@pytest.mark.parametrize(
    ("combine", "law"),
    [
        ("1 / (1 + exp(-f(a, b, c)))", lambda a, b, c: 1 / (1 + np.exp(a * np.sin(4.3 * b) / c))),
        ("f(a, b) + g(c)", lambda a, b, c: a * np.exp(-1.7 * b) + np.sin(5.2 * c)),
    ],
)
def test_holes_with_inner_constants_are_found(quick, X, combine, law):
    holes = [name for name in "fg" if f"{name}(" in combine]
    spec = TemplateExpressionSpec(combine, holes, NAMES)
    model = quick(expression_spec=spec, unary_operators=["sin", "exp"], maxsize=20, niterations=30)
    model.fit(X, law(*X.T))
    np.testing.assert_allclose(model.predict(1.5 * X), law(*(1.5 * X).T), atol=1e-8)


def test_weighted_parameters_are_those_of_least_squares(quick):
    rng = np.random.default_rng(0)
    X, sigma = rng.uniform(1, 3, (3000, 3)), rng.uniform(0.01, 1, 3000)
    y = X @ [1.37, -0.82, 2.41] + sigma * rng.normal(size=3000)
    spec = TemplateExpressionSpec("p[1] * a + p[2] * b + p[3] * f(c)", ["f"], NAMES, {"p": 3})
    model = quick(expression_spec=spec, maxsize=1, niterations=0, guesses=[{"f": "#1"}])
    found = model.fit(X, y, weights=sigma**-2).constants()
    expected = np.linalg.lstsq(X / sigma[:, None], y / sigma)[0]
    assert (abs(found["value"] - expected) < 0.01 * found["standard_error"]).all()


def test_a_rare_category_of_a_large_table_gets_its_parameter(quick):
    rng = np.random.default_rng(0)
    X, kind = rng.uniform(1, 3, (60_000, 2)), rng.choice([1, 3], 60_000)
    kind[rng.choice(60_000, 6)] = 2
    y = np.array([0.6, 1.7, -2.2])[kind - 1] * X[:, 0] + 0.01 * rng.normal(size=60_000)
    spec = TemplateExpressionSpec("p[c] * f(a, b)", ["f"], NAMES, {"p": 3})
    model = quick(expression_spec=spec, maxsize=1, niterations=1).fit(np.c_[X, kind], y)
    np.testing.assert_allclose(model.constants()["value"], [0.6, 1.7, -2.2], atol=0.01)


def test_many_categories_leave_no_needless_constant(quick):
    rng = np.random.default_rng(0)
    X, kind = rng.uniform(1, 3, (800, 2)), rng.integers(1, 41, 800)
    y = rng.uniform(1, 5, 40)[kind - 1] * X[:, 0] / X[:, 1] + 0.01 * rng.normal(size=800)
    spec = TemplateExpressionSpec("p[c] * f(a, b)", ["f"], NAMES, {"p": 40})
    model = quick(expression_spec=spec, niterations=10).fit(np.c_[X, kind], y)
    assert model.get_best()["equation"].startswith("f = #1 / #2;")


@pytest.mark.parametrize(
    "way",
    [
        {"expression_spec": TemplateExpressionSpec("f(a, b, c)", ["f"], NAMES)},
        {"loss_function": lambda f, X, y: np.mean((f(X) - y) ** 2)},
    ],
    ids=["template", "objective"],
)
def test_noise_in_a_small_table_is_not_fitted(quick, X, way):
    y = X[:15, 0] / X[:15, 1] + 0.1 * np.random.default_rng(0).normal(size=15)
    assert quick(maxsize=30, **way).fit(X[:15], y).get_best()["complexity"] == 3
