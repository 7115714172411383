"""Reading equation text, from guesses and from ``hall_of_fame.csv``, into trees."""

import cmath
import math
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NoReturn

import numpy as np

from .operators import ALIASES, is_builtin
from .text import argument_name, quote
from .tokens import Token, tokenize
from .tree import Node
from .vocabulary import Template, Vocabulary

MAX_DEPTH = 200

_PRECEDENCE = {"<": 1, "<=": 1, ">": 1, ">=": 1, "+": 2, "-": 2, "*": 3, "/": 3}
_SIGN, _POWER = 4, 5
_PRECEDENCE |= {"^": _POWER, "**": _POWER}
_NAMED_NUMBERS = {"pi": math.pi, "π": math.pi, "ℯ": math.e, "im": 1j}
_BRACKETS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


def parse(
    source: str | Mapping[str, Any], vocabulary: Vocabulary, any_builtin: bool = False
) -> list[Node]:
    """The tree of an equation. No part of the text is run.

    A template takes ``"f = #1 + #2; p = [1, 2]"`` or the same as a dict. A constant
    of a custom type becomes ``["j", source]``, for Julia to evaluate. With
    ``any_builtin``, built-in operators that the fit does not have are accepted too.
    """
    if vocabulary.template:
        return _parse_template(source, vocabulary.template, vocabulary, any_builtin)
    if not isinstance(source, str):
        raise ValueError(f"An equation must be a string, not {type(source).__name__}.")
    return Parser(source, vocabulary, variables_by_name(vocabulary), any_builtin).equation()


def variables_by_name(vocabulary: Vocabulary) -> dict[str, int]:
    names = vocabulary.variable_names
    # PySR writes a name's spaces as underscores.
    variables = {name.replace(" ", "_"): i for i, name in enumerate(names)}
    return variables | {name: i for i, name in enumerate(names)}


def _parse_template(
    source: str | Mapping[str, Any],
    template: Template,
    vocabulary: Vocabulary,
    any_builtin: bool,
) -> list[Node]:
    parts = _assignments(source) if isinstance(source, str) else source
    allowed = {*template.expressions, *template.parameters}
    if not isinstance(parts, Mapping) or not (set(template.expressions) <= set(parts) <= allowed):
        raise ValueError(
            f"This template takes a dict with the keys {list(template.expressions)}, "
            f"and optionally {list(template.parameters)}; got {source!r:.200}."
        )
    tree: list[Node] = []
    for name, arity in template.expressions.items():
        arguments = {argument_name(i): i for i in range(arity)}
        tree += Parser(str(parts[name]), vocabulary, arguments, any_builtin).equation()
    for name, length in template.parameters.items():
        if name not in parts and not vocabulary.is_numeric:
            raise ValueError(f"With a custom type, give the parameters {name!r} too.")
        given = parts.get(name, [1.0] * length)
        text = given if isinstance(given, str) else f"[{', '.join(map(str, given))}]"
        values = Parser(text, vocabulary, {}, any_builtin).vector()
        if len(values) != length:
            raise ValueError(f"{name!r} must hold {length} constants; got {text:.200}.")
        tree += [["p", node[1]] if node[0] == "c" else node for node in values]
    return tree


def _assignments(text: str) -> dict[str, str]:
    ends = [t.start for t in tokenize(text) if t.text == ";" or t.kind == "end"]
    parts = (text[a + 1 : b].partition("=") for a, b in pairwise([-1, *ends]))
    return {name.strip(): value for name, _, value in parts}


class Parser:
    """Precedence climbing, which writes the postfix tree as it goes."""

    # The kind of node that a written number becomes.
    number_kind = "c"

    def __init__(
        self,
        text: str,
        vocabulary: Vocabulary,
        variables: Mapping[str, int],
        any_builtin: bool,
    ):
        self.text = text
        self.vocabulary = vocabulary
        self.variables = variables
        self.any_builtin = any_builtin
        self.operators = {*map(tuple, vocabulary.operators)}
        self.unread = tokenize(text)[::-1]
        self.tree: list[Node] = []

    def equation(self) -> list[Node]:
        self.expression(0, depth=0)
        self.expect("")
        return self.tree

    def vector(self) -> list[Node]:
        opening = self.expect("[")
        if self.items("]", depth=0) != len(self.tree):
            self.fail(opening, "parameters must be plain constants")
        self.expect("")
        return self.tree

    @property
    def next(self) -> Token:
        return self.unread[-1]

    def take(self) -> Token:
        if self.next.kind == "end":
            self.fail(self.next, "it ends too early")
        return self.unread.pop()

    def expect(self, text: str) -> Token:
        if self.next.text != text:
            self.fail(self.next, f"expected {repr(text) if text else 'an operator'}")
        return self.unread.pop()

    def fail(self, token: Token, reason: str) -> NoReturn:
        raise ValueError(
            f"Cannot read the equation {self.text!r:.200} at character {token.start + 1}: {reason}."
        )

    def expression(self, floor: int, depth: int) -> None:
        if depth > MAX_DEPTH:
            self.fail(self.next, f"it is nested more than {MAX_DEPTH} deep")
        self.operand(depth + 1)
        while (precedence := _PRECEDENCE.get(self.next.text, 0)) > floor:
            token = self.take()
            # Only powers group to the right.
            self.expression(precedence - (precedence == _POWER), depth + 1)
            if not self.join_complex(token.text):
                self.apply(token, "^" if precedence == _POWER else token.text, 2)

    def items(self, closing: str, depth: int) -> int:
        self.expression(0, depth)
        count = 1
        while self.next.text == ",":
            self.take()
            self.expression(0, depth)
            count += 1
        self.expect(closing)
        return count

    def operand(self, depth: int) -> None:
        token = self.take()
        name = token.name
        if self.next.text == "(" and self.is_function(token):
            self.take()
            self.apply(token, name, self.items(")", depth))
        elif token.text == "(":
            self.expression(0, depth)
            self.expect(")")
        elif token.text in ("+", "-"):
            self.expression(_SIGN, depth)
            if token.text == "-":
                self.negate(token)
        elif token.kind in ("name", "quoted", "argument") and name in self.variables:
            self.variable(token)
        elif not self.vocabulary.is_numeric and token.kind not in ("quoted", "argument"):
            self.custom_constant(token)
        elif token.kind == "number":
            value = float(name.removesuffix("im").replace("f", "e"))
            self.number(token, complex(0, value) if name.endswith("im") else value)
        elif name in _NAMED_NUMBERS:
            self.number(token, _NAMED_NUMBERS[name])
        elif token.kind == "name" and self.next.text == "[":
            self.tree.append(["g", 1.0, self.name_id(token), self.index(), 0.0, []])
        else:
            self.other_name(token)

    def variable(self, token: Token) -> None:
        column = self.variables[token.name]
        if column in self.vocabulary.categories:
            self.fail(
                token,
                f"{token.name!r:.50} holds categories, which are no numbers. A constant can vary "
                f"by them, as in a[{token.text:.50}]",
            )
        self.tree.append(["x", column])

    def index(self) -> int:
        """The column in ``[Subject]``."""
        self.take()
        token = self.take()
        if token.name not in self.variables:
            self.not_a_variable(token)
        if self.variables[token.name] not in self.vocabulary.categories:
            self.fail(
                token,
                f"{token.name!r:.50} is not categorical in this model. Fit with it among the "
                "`categorical_features`, or load a checkpoint: a CSV file holds no levels",
            )
        self.expect("]")
        return self.variables[token.name]

    def name_id(self, token: Token) -> int | None:
        """Outside a formula, the name of a constant means nothing."""
        return None

    def other_name(self, token: Token) -> None:
        self.not_a_variable(token)

    def not_a_variable(self, token: Token) -> NoReturn:
        own_names = {column: name for name, column in self.variables.items()}
        known = ", ".join(map(quote, own_names.values()))
        self.fail(token, f"{token.name!r:.50} is not a variable (they are {known:.200})")

    def is_function(self, token: Token) -> bool:
        if self.vocabulary.is_numeric:
            return token.kind == "name"
        names = {name for name, _ in self.operators}
        return token.text not in ("+", "-") and token.text in names

    def number(self, token: Token, value: complex) -> None:
        dtype: np.dtype[Any] = np.dtype(self.vocabulary.dtype)
        if isinstance(value, complex) and dtype.kind != "c":
            self.fail(token, "a complex constant needs complex data")
        with np.errstate(over="ignore"):
            rounded = dtype.type(value).item()
        if not cmath.isfinite(rounded):
            self.fail(token, f"{token.text:.50} is too large for {dtype}")
        self.tree.append([self.number_kind, rounded])

    def custom_constant(self, first: Token) -> None:
        """Take a literal or a constructor call, such as ``Vec2([1.0, 2.0])``, whole."""
        if first.kind in ("symbol", "stray") and first.text != "[":
            self.fail(first, f"unexpected {first.text!r}")
        last, level = first, _BRACKETS.get(first.text, 0)
        while level > 0 or _BRACKETS.get(self.next.text) == 1:
            last = self.take()
            level += _BRACKETS.get(last.text, 0)
        self.tree.append(["j", self.text[first.start : last.end]])

    def negate(self, token: Token) -> None:
        kind, value, *_ = self.tree[-1]
        if kind in (self.number_kind, "j"):
            self.tree[-1] = [kind, f"-{value}" if kind == "j" else -value]
        elif ("-", 1) in self.operators:
            self.apply(token, "-", 1)
        elif self.allows("neg", 1) or not self.vocabulary.is_numeric:
            self.apply(token, "neg", 1)
        else:
            self.number(token, -1.0)
            self.apply(token, "*", 2)

    def join_complex(self, sign: str) -> bool:
        """Read ``1.0 + 2.0im`` as the one constant that it was printed from."""
        left, right = self.tree[-2:]
        if sign not in ("+", "-") or left[0] != "c" or right[0] != "c":
            return False
        if not isinstance(right[1], complex) or left[1].imag or right[1].real:
            return False
        imaginary = right[1].imag if sign == "+" else -right[1].imag
        self.tree[-2:] = [["c", complex(left[1].real, imaginary)]]
        return True

    def allows(self, name: str, arity: int) -> bool:
        if (name, arity) in self.operators:
            return True
        mapped = name in (self.vocabulary.sympy_mappings or {})
        return self.any_builtin and (mapped or is_builtin(name, arity))

    def apply(self, token: Token, name: str, arity: int) -> None:
        if (name, arity) not in self.operators:
            name = ALIASES.get(name, name)
        if not self.allows(name, arity):
            self.fail(
                token,
                f"{name!r:.50} with {arity} argument{'s' * (arity > 1)} is not among "
                "the model's operators; add it to them",
            )
        self.tree.append(["f", name, arity])
