"""An equation's terms as columns, whose weighted sum gives it again."""

from collections.abc import Sequence
from typing import NamedTuple

from .equation import Equation
from .front import Front
from .tree import Node


class _Term(NamedTuple):
    tree: Sequence[Node]
    sign: int
    deviation: float

    @property
    def is_linear(self) -> bool:
        return len(self.tree) == 1 or sorted(
            node[1] if node[0] == "f" else node[0] for node in self.tree
        ) == ["*", "c", "x"]


def components(picks: Sequence[tuple[Front, int]], most: int) -> list[Equation]:
    """At most so many, shared among the outputs. The least of a pick's terms share one."""
    found: list[Equation] = []
    for order, (front, position) in enumerate(picks):
        room = -((len(found) - most) // (len(picks) - order))
        terms = _varying_terms(front, position)
        # A linear model can weigh plain columns by itself, so the others stand alone first.
        terms.sort(key=lambda term: (term.is_linear, -term.deviation))
        groups = [[term] for term in terms[: room - 1]] + [terms[room - 1 :]] if room else []
        equations = [Equation(_sum_of(group), front.vocabulary) for group in groups if group]
        found += [equation for equation in equations if equation not in found]
    return found or [picks[0][0].equation(picks[0][1])]


def _varying_terms(front: Front, position: int) -> list[_Term]:
    row = front.row(position)
    spans = row.get("terms") or [[0, len(row["tree"]), 1, 1.0]]
    return [_Term(row["tree"][start:stop], sign, size) for start, stop, sign, size in spans if size]


def _sum_of(terms: list[_Term]) -> list[Node]:
    """But for its sign."""
    tree = list(terms[0].tree)
    for term in terms[1:]:
        tree += [*term.tree, ["f", "+" if term.sign == terms[0].sign else "-", 2]]
    return tree
