"""Trees as they cross the bridge: postfix lists of plain nodes.

| Node | Is |
|---|---|
| ``["x", column]``, ``["f", name, arity]`` | a variable, and an operator |
| ``["c", value]``, ``["literal", value]`` | a fitted constant, and a number that is never fitted |
| ``["n", value, id]`` | a formula's named constant. Those of one ``id`` are one constant |
| ``["g", pooled, id, column, spread, offsets]`` | a constant that varies by level: see `ByLevel` |

A template's candidate is its trees in a row, then one ``["p", value]`` for each parameter.
"""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, NamedTuple

Node = Sequence[Any]
Tree = Sequence[Node]
Signature = tuple[str, int]


def fold[Value](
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


class ByLevel(NamedTuple):
    """The fields of a constant that varies by the levels of a categorical `column`.

    For the code `i` it is `pooled + offsets[i - 1]`, or `pooled` where there is no such offset.
    `spread` is the standard deviation among levels, and `id` is None outside a formula.
    """

    kind: str
    pooled: float
    id: int | None
    column: int
    spread: float
    offsets: Any


def constant_places(tree: Tree) -> list[int | None]:
    """For each node that is fitted, its place among the distinct constants, by first appearance."""
    places: dict[tuple[str, int], int] = {}

    def place(position: int, node: Node) -> int:
        key = ("node", position) if name_id(node) is None else ("name", node[2])
        return places.setdefault(key, len(places))

    return [place(i, n) if n[0] in ("c", "p", "n", "g") else None for i, n in enumerate(tree)]


def constant_nodes(tree: Tree) -> list[Node]:
    """One node for each distinct constant."""
    pairs = zip(constant_places(tree), tree, strict=True)
    return list({place: node for place, node in pairs if place is not None}.values())


def name_id(node: Node) -> int | None:
    """Which of a formula's named constants the node is, if any."""
    return node[2] if node[0] in ("n", "g") else None
