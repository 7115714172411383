"""Equations as text, in PySR's layout: ``(cos(x3) * 2.5) + -0.5``."""

import re
from typing import Any, NamedTuple

import numpy as np

from .tree import Node, Tree, fold
from .vocabulary import Vocabulary

INFIX = ("+", "-", "*", "/", "^")


class _Piece(NamedTuple):
    text: str
    is_infix: bool = False


def format_tree(tree: Tree, vocabulary: Vocabulary, digits: int | None = None) -> str:
    """The tree's text. Without ``digits``, it parses back to the very same tree."""

    def leaf(node: Node) -> _Piece:
        return _Piece(format_leaf(node, vocabulary, digits))

    return join_roots([piece.text for piece in fold(tree, leaf, _branch)], vocabulary)


def join_roots(roots: list[str], vocabulary: Vocabulary) -> str:
    """The text of one tree, or those of a template's holes and parameters."""
    if vocabulary.template is None:
        return roots[0]
    holes, vectors = vocabulary.template.split(roots)
    parts = holes | {name: f"[{', '.join(texts)}]" for name, texts in vectors.items()}
    return "; ".join(f"{name} = {text}" for name, text in parts.items())


def format_leaf(node: Node, vocabulary: Vocabulary, digits: int | None = None) -> str:
    if node[0] == "x":
        if vocabulary.template:
            return argument_name(node[1])
        return quote(vocabulary.variable_names[node[1]])
    if not vocabulary.is_numeric:
        return str(node[-1])
    value: Any = np.dtype(vocabulary.dtype).type(node[1])
    if not np.iscomplexobj(value):
        return _real(value, digits)
    sign = "-" if np.signbit(value.imag) else "+"
    return f"({_real(value.real, digits)} {sign} {_real(abs(value.imag), digits)}im)"


def argument_name(position: int) -> str:
    """What a template's hole calls one of its arguments."""
    return f"#{position + 1}"


def quote(name: str) -> str:
    """A name as it stands in an equation: in backticks, unless it is one word."""
    is_bare = name.isidentifier() or re.fullmatch("#[0-9]+", name)
    return str(name) if is_bare else f"`{name.replace('`', '``')}`"


def _real(value: Any, digits: int | None) -> str:
    # NumPy prints the fewest digits that tell a value from its neighbours.
    return repr(float(str(value) if digits is None else f"{value:.{digits}g}"))


def _branch(name: str, arguments: list[_Piece]) -> _Piece:
    if name == "-" and len(arguments) == 1:
        return _Piece(f"-({arguments[0].text})")
    if name not in INFIX or len(arguments) != 2:
        return _Piece(f"{name}({', '.join(piece.text for piece in arguments)})")
    left, right = (f"({p.text})" if p.is_infix else p.text for p in arguments)
    if name == "^" and left.startswith("-"):
        left = f"({left})"
    return _Piece(f"{left} {name} {right}", is_infix=True)
