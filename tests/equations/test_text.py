import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pysr_like.equations import Equation, Template, Vocabulary, parse
from pysr_like.equations.operators import BUILTINS

OPERATORS = [(name, arity) for name, operator in BUILTINS.items() for arity in operator.arities]
NAMES = ("x0", "N", "gamma", "flow rate", "T (°C)", 'a"); exit(); ("', "a+b", "`", "2", "pi")
AWKWARD = Vocabulary(NAMES, OPERATORS)
PLAIN = Vocabulary(("x", "y"), OPERATORS)


def trees(constants):
    leaves = st.integers(0, len(NAMES) - 1).map(lambda i: [["x", i]])
    leaves |= constants.map(lambda value: [["c", value]])

    def branches(children):
        def call(signature):
            arguments = st.lists(children, min_size=signature[1], max_size=signature[1])
            return arguments.map(lambda trees: [*(n for t in trees for n in t), ["f", *signature]])

        return (st.sampled_from(OPERATORS[:5]) | st.sampled_from(OPERATORS)).flatmap(call)

    return st.recursive(leaves, branches, max_leaves=8)


@pytest.mark.parametrize("width", [32, 64])
@given(data=st.data())
def test_text_parses_back_to_the_same_tree(width, data):
    tree = data.draw(trees(st.floats(allow_nan=False, allow_infinity=False, width=width)))
    vocabulary = Vocabulary(NAMES, OPERATORS, dtype=f"float{width}")
    assert parse(str(Equation(tree, vocabulary)), vocabulary) == tree


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("cos(y)*2.5 + -0.5", "(cos(y) * 2.5) + -0.5"),
        ("x - y - 1", "(x - y) - 1.0"),
        ("x ^ y ** 2", "x ^ (y ^ 2.0)"),
        ("-x^2", "neg(x ^ 2.0)"),
        ("(-2)^x", "(-2.0) ^ x"),
        ("2^-x * y", "(2.0 ^ neg(x)) * y"),
        ("(x > 0.48) - x", "greater(x, 0.48) - x"),
        ("mult(x, 1.5f-3)", "x * 0.0015"),
        ("x * 1.0000000002", "x * 1.0000000002"),
        ("pi * x", "3.141592653589793 * x"),
    ],
)
def test_layout(text, printed):
    assert str(Equation(parse(text, PLAIN), PLAIN)) == printed


def test_constants_print_in_their_own_precision_or_rounded_on_request():
    single = Vocabulary(("x",), dtype=np.float32)
    assert str(Equation([["c", float(np.float32(0.1))]], single)) == "0.1"
    assert Equation([["c", 2.53819]], PLAIN).text(digits=3) == "2.54"


def test_complex_constant_is_one_node():
    vocabulary = Vocabulary(("x",), OPERATORS, dtype=complex)
    tree = [["x", 0], ["c", -1.5 - 2j], ["f", "*", 2]]
    assert str(Equation(tree, vocabulary)) == "x * (-1.5 - 2.0im)"
    assert parse("x * (-1.5 - 2.0im)", vocabulary) == tree


def test_names_as_pysr_writes_them():
    assert parse("flow_rate * gamma(gamma)", AWKWARD) == [
        ["x", 3],
        ["x", 2],
        ["f", "gamma", 1],
        ["f", "*", 2],
    ]


def test_a_guess_keeps_to_the_operators_of_the_fit():
    vocabulary = Vocabulary(("x",), [("*", 2)])
    assert parse("-x", vocabulary) == [["x", 0], ["c", -1.0], ["f", "*", 2]]
    with pytest.raises(ValueError, match="'cos' with 1 argument is not among"):
        parse("cos(x)", vocabulary)
    assert parse("cos(x)", vocabulary, any_builtin=True) == [["x", 0], ["f", "cos", 1]]


def test_template():
    vocabulary = Vocabulary(("a", "b"), OPERATORS, template=Template({"f": 2, "g": 1}, {"p": 2}))
    tree = parse({"f": "#1 + #2", "g": "cos(#1)", "p": np.array([1.5, -2])}, vocabulary)
    text = str(Equation(tree, vocabulary))
    assert text == "f = #1 + #2; g = cos(#1); p = [1.5, -2.0]"
    assert parse(text, vocabulary) == tree
    for bad in ({"f": "#1"}, {"f": "#1", "g": "#2"}, {"f": "#1", "g": "#1", "p": [1]}, ["#1"]):
        with pytest.raises(ValueError):
            parse(bad, vocabulary)


def test_constants_of_a_custom_type_stay_source():
    vocabulary = Vocabulary(("x",), [("join", 2), ("+", 2)], dtype=object)
    assert parse('join(x + Vec2([1.0, -2]), "a)\\"")', vocabulary) == [
        ["x", 0],
        ["j", "Vec2([1.0, -2])"],
        ["f", "+", 2],
        ["j", '"a)\\""'],
        ["f", "join", 2],
    ]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "ends too early"),
        ("x +", "ends too early"),
        ("(x", "expected '\\)'"),
        ("x y", "character 3: expected an operator"),
        ("z", "'z' is not a variable"),
        ("1e999", "too large"),
        ("2im", "needs complex data"),
        ("(" * 1000 + "x" + ")" * 1000, "more than 200 deep"),
        ("-" * 1000 + "x", "more than 200 deep"),
        ("(" * 100_000 + "x" + ")" * 100_000, "at most 100,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_errors_say_what_is_wrong(text, reason):
    with pytest.raises(ValueError, match=reason):
        parse(text, PLAIN)


def test_a_long_chain_needs_no_recursion():
    equation = Equation(parse("+".join(["x"] * 3000), PLAIN), PLAIN)
    assert equation([[2.0, 0.0]]) == [6000]


@pytest.mark.parametrize(
    "vocabulary",
    [
        PLAIN,
        Vocabulary(("x", "y"), OPERATORS, dtype=complex),
        Vocabulary(("x", "y"), OPERATORS, dtype=object),
        Vocabulary(("x",), OPERATORS, template=Template({"f": 1}, {"p": 1})),
    ],
)
def test_any_text_gives_a_tree_or_a_value_error(vocabulary):
    pieces = [*"xxyy12+-*/^()()[],;=`\"'#. <é\\", "cos(", "max(", "e9", "im", "#1", "; p=[", "**"]
    rng, accepted = random.Random(0), 0
    for _ in range(5000):
        text = "f=" * bool(vocabulary.template) + "".join(rng.choices(pieces, k=rng.randint(1, 7)))
        try:
            tree = parse(text, vocabulary)
        except ValueError:
            continue
        accepted += 1
        assert parse(str(Equation(tree, vocabulary)), vocabulary) == tree, text
    assert accepted > 20
