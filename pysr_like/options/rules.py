"""Which equations are allowed, and what each one's complexity is."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .. import checks
from ..engine.schema import Rules
from ..equations.operators import ALIASES, BUILTINS
from ..equations.tree import Signature

MAX_SIZE = 1000


@dataclass(kw_only=True, eq=False, repr=False)
class RuleOptions:
    maxsize: int = 30
    maxdepth: int | None = None
    constraints: Mapping[str, int | Sequence[int]] | None = None
    nested_constraints: Mapping[str, Mapping[str, int]] | None = None
    complexity_of_operators: Mapping[str, float] | None = None
    complexity_of_constants: float | None = None
    complexity_of_variables: float | Sequence[float] | None = None
    complexity_mapping: str | None = None
    dimensionless_constants_only: bool = False


def describe_rules(
    options: RuleOptions,
    operators: Sequence[Signature],
    variable_costs: list[float],
    levels: list[int],
) -> Rules:
    maxdepth = MAX_SIZE if options.maxdepth is None else options.maxdepth
    mapping = options.complexity_mapping
    if mapping is not None:
        checks.source("complexity_mapping", mapping)
    costs = [1.0] * len(operators)
    argument = "complexity_of_operators"
    for position, label, cost in _entries(argument, options.complexity_of_operators, operators):
        costs[position] = _cost(label, cost)
    maxsize = checks.integer("maxsize", options.maxsize, 1, MAX_SIZE)
    constant_cost = _cost("complexity_of_constants", options.complexity_of_constants)
    if mapping is None and round(min(constant_cost, *variable_costs)) > maxsize:
        raise ValueError(
            f"`maxsize` is {maxsize}, less than any variable's or constant's complexity."
        )
    return {
        "maxsize": maxsize,
        "maxdepth": min(checks.integer("maxdepth", maxdepth, 1), MAX_SIZE),
        "constraints": _argument_caps(options.constraints, operators),
        "nested_constraints": _nesting_caps(options.nested_constraints, operators),
        "complexity_of_operators": costs,
        "complexity_of_constants": constant_cost,
        "complexity_of_variables": variable_costs,
        "complexity_mapping": mapping,
        "levels": levels,
    }


def _entries(
    argument: str, table: Any, operators: Sequence[Signature]
) -> Iterator[tuple[int, str, Any]]:
    """Each operator's position, with the entry's name for errors, and its value."""
    names = [name for name, _ in operators]
    for key, value in checks.mapping(argument, table).items():
        name = key if key in names else ALIASES.get(key, key)
        # A rule for a built-in operator that is not in use holds anyway. A typo must not.
        if name not in names and name not in BUILTINS:
            raise ValueError(
                f"`{argument}` names {key!r}, which is not among the operators: {', '.join(names)}."
            )
        for position in (i for i, other in enumerate(names) if other == name):
            yield position, f"{argument}[{key!r}]", value


def _argument_caps(table: Any, operators: Sequence[Signature]) -> list[list[Any]]:
    result = []
    for position, label, given in _entries("constraints", table, operators):
        name, arity = operators[position]
        caps = list(given) if checks.is_sequence(given) else [given] * arity
        if len(caps) == arity:
            result.append([position, [_cap(label, cap) for cap in caps]])
        elif (name, len(caps)) not in operators:
            raise ValueError(
                f"`{label}`: the operator has arity {arity} but constraint tuple has length "
                f"{len(caps)}. Give one cap for each argument, and -1 for none."
            )
    return result


def _nesting_caps(table: Any, operators: Sequence[Signature]) -> list[list[int]]:
    return [
        [outer, inner, cap]
        for outer, outer_label, caps in _entries("nested_constraints", table, operators)
        for inner, label, given in _entries(outer_label, caps, operators)
        if (cap := _cap(label, given)) >= 0
    ]


def _cap(argument: str, cap: Any) -> int:
    """-1 stands for no cap."""
    return min(checks.integer(argument, cap, -1), MAX_SIZE)


def _cost(argument: str, cost: Any) -> float:
    return 1.0 if cost is None else min(checks.number(argument, cost, 0), MAX_SIZE + 1.0)


def variable_costs(options: RuleOptions, at_fit: Any, n_features: int) -> list[float]:
    argument, at_init = "complexity_of_variables", options.complexity_of_variables
    if at_init is not None and at_fit is not None:
        raise ValueError(f"You cannot set `{argument}` at both `fit` and `__init__`.")
    given: Any = at_fit if at_init is None else at_init
    costs = list(given) if checks.is_sequence(given) else [given] * n_features
    if len(costs) != n_features:
        raise ValueError(
            f"The number of elements in `{argument}` is {len(costs)}, but `X` has "
            f"{n_features} columns."
        )
    return [_cost(argument, cost) for cost in costs]
