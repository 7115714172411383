"""A tree as a straight list of steps, with templates and user operators written out.

Prediction, the exports and the units of constants are all runs of one program.
"""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from typing import Any, Literal, NamedTuple

from .namespaces import Namespace
from .operators import BUILTINS, LOOK_UP, Formula, Operator, is_builtin
from .tree import ByLevel, Node, Tree, constant_places, fold, split_forest
from .vocabulary import Vocabulary


class Step(NamedTuple):
    """One value of a program.

    ``subject`` is a variable's column, a constant's place among the fitted values, a
    literal's value (a fixed number in the user's source), or an operator's name.
    ``arguments`` are places of earlier steps. A constant ``by_level`` has one, its column of codes.
    """

    kind: Literal["variable", "constant", "by_level", "literal", "builtin", "look_up", "opaque"]
    subject: Any
    arguments: tuple[int, ...] = ()

    @property
    def operator(self) -> Operator:
        return LOOK_UP if self.kind == "look_up" else BUILTINS[self.subject]


@dataclass(frozen=True)
class Program:
    """A row is valid when the steps in ``checked`` are finite on it."""

    steps: tuple[Step, ...]
    result: int
    checked: frozenset[int]

    @cached_property
    def opaque(self) -> dict[str, int]:
        """The arity of each operator that has no formula here."""
        return {s.subject: len(s.arguments) for s in self.steps if s.kind == "opaque"}

    @cached_property
    def _last_uses(self) -> dict[int, int]:
        return {i: place for place, step in enumerate(self.steps) for i in step.arguments}

    def column_of(self, step: Step) -> int:
        """The one by whose levels a constant varies."""
        return int(self.steps[step.arguments[0]].subject)

    def run[Value](
        self, compute: Callable[[Step, list[Value]], Value], keep_all: bool = False
    ) -> dict[int, Value]:
        """The values of the checked steps, given how to compute a step from its arguments.

        The others are let go after their last use, so that their memory is used again.
        """
        values: dict[int, Value] = {}
        for place, step in enumerate(self.steps):
            values[place] = compute(step, [values[i] for i in step.arguments])
            for i in step.arguments:
                if self._last_uses[i] == place and i not in self.checked and not keep_all:
                    values.pop(i, None)
        return values

    def trace(
        self,
        xp: Namespace,
        column: Callable[[int], Any],
        constants: Any,
        functions: Mapping[str, Formula],
        keep_all: bool = False,
        apply: Callable[[Step, Formula, list[Any]], Any] = lambda _, f, arguments: f(*arguments),
    ) -> dict[int, Any]:
        """A `run` on arrays; ``functions`` computes the opaque ones. ``apply`` makes each call."""

        def compute(step: Step, arguments: list[Any]) -> Any:
            match step.kind:
                case "variable":
                    return xp.number(column(step.subject))
                case "constant":
                    return xp.number(constants[step.subject])
                case "by_level":
                    is_known = xp.isfinite(arguments[0])
                    codes = xp.index(xp.where(is_known, arguments[0], 0))
                    return xp.where(is_known, xp.number(constants[step.subject])[codes], math.nan)
                case "literal":
                    return xp.number(step.subject)
                case "opaque":
                    function = functions[step.subject]
                    return apply(step, lambda *given: xp.number(function(*given)), arguments)
            return apply(step, partial(step.operator.array, xp), arguments)

        return self.run(compute, keep_all)

    def outcome(self, xp: Namespace, trace: Mapping[int, Any]) -> tuple[Any, Any]:
        """The result, and the rows on which it is valid."""
        finite = (xp.isfinite(trace[place]) for place in self.checked)
        return trace[self.result], reduce(lambda a, b: a & b, finite)

    def evaluate(
        self,
        xp: Namespace,
        column: Callable[[int], Any],
        constants: Any,
        functions: Mapping[str, Formula],
    ) -> Any:
        """The result on arrays, with NaN on the invalid rows."""
        values, valid = self.outcome(xp, self.trace(xp, column, constants, functions))
        return xp.where(valid, values, math.nan)


def compile_tree(tree: Tree, vocabulary: Vocabulary, keep: Collection[str] = ()) -> Program:
    """Compile a tree. User operators named in ``keep`` stay opaque."""
    places: dict[Step, int] = {}
    checked: set[int] = set()
    numbered = [
        node if place is None else ("fitted", place, node)
        for node, place in zip(tree, constant_places(tree), strict=True)
    ]
    holes: dict[str, list[Node]] = {}
    vectors: dict[str, list[list[Node]]] = {}

    def emit(step: Step) -> int:
        return places.setdefault(step, len(places))

    def write(body: Tree, inputs: Sequence[int], branch: Callable[[str, list[int]], int]) -> int:
        def leaf(node: Node) -> int:
            if node[0] == "fitted" and node[2][0] == "g":
                codes = emit(Step("variable", ByLevel(*node[2]).column))
                return emit(Step("by_level", node[1], (codes,)))
            if node[0] != "x":
                return emit(Step("constant" if node[0] == "fitted" else "literal", node[1]))
            return inputs[node[1]] if inputs else emit(Step("variable", node[1]))

        return fold(body, leaf, branch)[0]

    def call_builtin(name: str, arguments: list[int]) -> int:
        return emit(Step("builtin", name, tuple(arguments)))

    def call(name: str, arguments: list[int]) -> int:
        signature = (name, len(arguments))
        known = signature not in vocabulary.definitions and is_builtin(*signature)
        if not known or BUILTINS[name].hides_invalid:
            checked.update(arguments)
        if known:
            return call_builtin(name, arguments)
        body = vocabulary.definitions.get(signature)
        if body is None or name in keep:
            return emit(Step("opaque", name, tuple(arguments)))
        # The search sees a user's operator as one node, so its inner values go unchecked.
        return write(body, arguments, call_builtin)

    def call_in_template(name: str, arguments: list[int]) -> int:
        if name in holes:
            return write(holes[name], arguments, call)
        if name not in vectors:
            return call(name, arguments)
        entries = [write(entry, (), call) for entry in vectors[name]]
        index = list(places)[arguments[0]]
        if index.kind == "literal":
            return entries[int(index.subject) - 1]
        return emit(Step("look_up", name, (*arguments, *entries)))

    template = vocabulary.template
    if template and template.body is not None:
        holes, vectors = template.split(split_forest(numbered))
        result = write(template.body, (), call_in_template)
    else:
        result = write(numbered, (), call)
    return Program(tuple(places), result, frozenset({result, *checked}))
