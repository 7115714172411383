"""LaTeX is read back as a person would read it, and must have the equation's values."""

import random
import re

import numpy as np
import pytest

from pysr_like.equations import Equation, Vocabulary, parse
from pysr_like.export.latex import to_latex


def equation(text, names="abc", **options):
    vocabulary = Vocabulary(list(names), **options)
    return Equation(parse(text, vocabulary, any_builtin=True), vocabulary)


def as_python(latex):
    text = latex.replace(r"\left|", " A(").replace(r"\right|", ")").replace(r"\cdot", "*")
    text = text.replace(r"\left", "").replace(r"\right", "").replace(r"\bmod", "%")
    text = re.sub(r"\\sqrt\[(\d+)\]\{", r"R{\1,", text)
    text = text.replace(r"\frac", "F").replace("}{", ",").replace(r"\sqrt", "S")
    text = text.replace("{", "(").replace("}", ")").replace("^", "**")
    return re.sub(r"(?<=[\d)abcei])\s*(?=[(abceAFRS])|(?<=[\d)abce])\s+(?=\d)", "*", text)


def random_text(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(["a", "b", "c", "1.25", "(-2.5)"])
    forms = ["mod({}, {})"] * 3 + [f"({{}} {sign} {{}})" for sign in "+-*/^"]
    form = rng.choice([*forms, "neg({})", "square({})", "exp({})", "abs({})", "sqrt({})"])
    return form.format(random_text(rng, depth - 1), random_text(rng, depth - 1))


def test_random_equations_read_back():
    rng, X = random.Random(0), np.random.default_rng(0).uniform(0.5, 3, (9, 3))
    scope = dict(zip("abc", X.T, strict=True), e=np.e, A=abs, S=np.sqrt, F=np.divide)
    scope |= {"i": 1j, "R": lambda n, x: x ** (1 / n)}
    compared = 0
    for _ in range(300):
        model = equation(random_text(rng, 3))
        values = model(X)
        if not (abs(values) < 1e4).all():
            continue
        latex = to_latex(model.sympy(), 15)
        # Where mod is a factor or a term, only brackets can say what it takes.
        assert not re.search(r"\\bmod [\w.]+ [^\\]", latex), latex
        np.testing.assert_allclose(eval(as_python(latex), scope), values, 1e-6, 1e-9, err_msg=latex)
        compared += 1
    assert compared > 150


@pytest.mark.parametrize(
    ("one", "other", "names"),
    [
        ("mod(a, mod(b, c))", "mod(mod(a, b), c)", "abc"),
        ("neg(mod(a, b))", "mod(neg(a), b)", "ab"),
        ("exp(x) + e", "e ^ x + e", "ex"),
        ("x0 / x_0", "x_0 / x0", ["x0", "x_0"]),
        ("gamma / γ", "γ / gamma", ["gamma", "γ"]),
    ],
)
def test_different_equations_look_different(one, other, names):
    first, second = (to_latex(equation(text, names).sympy(), 3) for text in (one, other))
    assert first != second


def test_a_subscript_is_shown_whole():
    assert to_latex(equation("T_warm", ["T_warm"]).sympy(), 3) == "T_{warm}"


def test_a_mapping_in_numpy_is_refused_by_name():
    with pytest.raises(ValueError, match=r"extra_sympy_mappings\['wave'\].*sympy\.sin"):
        equation("wave(a)", sympy_mappings={"wave": np.sin}).sympy()
