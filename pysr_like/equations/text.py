"""Equations as text, in PySR's layout: ``(cos(x3) * 2.5) + -0.5``."""

import re
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from .tree import ByLevel, Node, Tree, constant_nodes, constant_places, fold, name_id
from .vocabulary import Vocabulary

INFIX = ("+", "-", "*", "/", "^")


class _Piece(NamedTuple):
    text: str
    is_infix: bool = False


def format_tree(tree: Tree, vocabulary: Vocabulary, digits: int | None = None) -> str:
    """The tree's text. Without ``digits`` or levels, it parses back to the same values."""
    texts = iter(leaf_texts(tree, vocabulary, digits))
    roots = fold(tree, lambda _: _Piece(next(texts)), _branch)
    return join_roots([piece.text for piece in roots], vocabulary)


def leaf_texts(tree: Tree, vocabulary: Vocabulary, digits: int | None = None) -> list[str]:
    """One for each leaf. A constant that varies by level stands as ``c1[column]``."""
    names = constant_names(tree, vocabulary) if vocabulary.categories else []
    return [
        indexed_name(names[place], node, vocabulary)
        if place is not None and node[0] == "g"
        else format_leaf(node, vocabulary, digits)
        for node, place in zip(tree, constant_places(tree), strict=True)
        if node[0] != "f"
    ]


def constant_names(tree: Tree, vocabulary: Vocabulary) -> list[str]:
    """A formula's own, a template's `p[1]`, or else `c1`, `c2` and so on, but for those taken."""
    vectors = vocabulary.template.parameters if vocabulary.template else {}
    parameters = (f"{name}[{i + 1}]" for name, length in vectors.items() for i in range(length))
    taken = {*vocabulary.variable_names, *vocabulary.constant_names}
    free = (f"c{n}" for n in count(1) if f"c{n}" not in taken)
    return [
        next(parameters if node[0] == "p" else free)
        if name_id(node) is None
        else vocabulary.constant_names[node[2]]
        for node in constant_nodes(tree)
    ]


def indexed_name(name: str, node: Node, vocabulary: Vocabulary) -> str:
    """A constant's name, with the column by whose levels it varies, if there is one."""
    if node[0] != "g":
        return name
    return f"{name}[{quote(vocabulary.variable_names[ByLevel(*node).column])}]"


def join_roots(roots: list[str], vocabulary: Vocabulary) -> str:
    """The text of one tree, of a system's equations, or of a template's holes and parameters."""
    if vocabulary.left_sides:
        return "; ".join(map("{} = {}".format, vocabulary.left_sides, roots, strict=True))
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
