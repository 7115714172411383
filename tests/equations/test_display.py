"""Equations as a scientist writes them."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pysr_like.equations import Equation, Vocabulary, parse
from pysr_like.equations.digits import rounded
from pysr_like.equations.display import number_text

BINARY, UNARY = [*"+-*/^"], ["neg", "square", "exp", "log", "sin"]
WORDS = Vocabulary(["x", "z"], [(name, 2) for name in BINARY] + [(name, 1) for name in UNARY])
X = np.random.default_rng(0).uniform(0.5, 2, (20, 2))

leaves = st.sampled_from([["x", 0], ["x", 1], *(["c", value] for value in (1.0, -1.0, 2.5, -3.0))])
trees = st.recursive(
    leaves.map(lambda node: [node]),
    lambda parts: (
        st.builds(lambda a, name: [*a, ["f", name, 1]], parts, st.sampled_from(UNARY))
        | st.builds(
            lambda a, b, name: [*a, *b, ["f", name, 2]], parts, parts, st.sampled_from(BINARY)
        )
    ),
    max_leaves=8,
)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("((2.5 * x) / (z + 0.064))", "2.5 * x / (z + 0.064)"),
        ("x + -0.5 * z - -3.0", "x - 0.5 * z + 3"),
        ("-2.0 * x + z", "z - 2 * x"),
        ("x * x * 1.5 / (z * z)", "1.5 * x^2 / z^2"),
        ("x / (1.0 / z)", "x * z"),
        ("8.46 * exp(0.75 * log(x) + -1.0 * z)", "8.46 * x^0.75 * exp(-z)"),
        ("(x ^ 2.0) ^ -1.5", "(x^2)^-1.5"),
        ("square(-1.0 * x) - (x - z)", "(-x)^2 - (x - z)"),
    ],
)
def test_examples(text, shown):
    assert rounded(Equation(parse(text, WORDS), WORDS), 6) == shown


@given(trees)
def test_python_reads_the_text_as_the_same_function(tree):
    equation = Equation(tree, WORDS)
    text, expected = rounded(equation, 6), equation(X)
    assert not any(pair in text for pair in ("+ -", "- -", "--", "* -", "/ -"))
    # Python's own numbers raise or turn complex where NumPy's give NaN.
    source = re.sub(r"\d[\d.]*", r"number(\g<0>)", text).replace("^", "**")
    names = {"x": X[:, 0], "z": X[:, 1], "number": np.float64}
    with np.errstate(all="ignore"):
        values = eval(source, vars(np).copy(), names) + np.zeros(len(X))
    is_tame = np.abs(expected) < 1e6
    np.testing.assert_allclose(values[is_tame], expected[is_tame], rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [
        (212.68, 4, "212.7"),
        (0.06412, 3, "0.0641"),
        (2.4996, 3, "2.50"),
        (-1534.0, 2, "-1500"),
        (9.996, 3, "10.0"),
        (6.674e-11, 3, "6.67e-11"),
        (1.5 - 2j, 2, "(1.5 - 2.0im)"),
    ],
)
def test_numbers_show_their_digits(value, digits, text):
    assert number_text(value, digits) == text
