"""Trees as they cross the bridge: postfix lists of plain nodes.

A node is ``["x", column]``, ``["c", value]`` or ``["f", name, arity]``. A template's
candidate is its trees in a row, then one ``["p", value]`` for each parameter. In Python alone,
``["literal", value]`` is a number that is not fitted.
"""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, TypeVar

Node = Sequence[Any]
Tree = Sequence[Node]
Signature = tuple[str, int]
Value = TypeVar("Value")


def fold(
    tree: Tree,
    leaf: Callable[[Node], Value],
    branch: Callable[[str, list[Value]], Value],
) -> list[Value]:
    """Reduce from the leaves up, without recursion, to one value for each root."""
    stack: list[Value] = []
    for node in tree:
        if node[0] == "f":
            _, name, arity = node
            stack[-arity:] = [branch(name, stack[-arity:])]
        else:
            stack.append(leaf(node))
    return stack


def split_forest(forest: Tree) -> list[list[Node]]:
    """The trees of a template's candidate. Each parameter is a tree of one node."""

    def join(name: str, subtrees: list[list[Node]]) -> list[Node]:
        return [*chain(*subtrees), ["f", name, len(subtrees)]]

    return fold(forest, lambda node: [node], join)


def is_constant(node: Node) -> bool:
    """Whether the node is a fitted value: a constant or a template's parameter."""
    return node[0] in ("c", "p")
