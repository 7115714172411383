"""Making room in a problem for formulas that the user has written."""

from collections.abc import Iterable

from ..engine.schema import Compiled, Description
from ..equations.formula import Formula
from ..options.rules import MAX_SIZE

_ARITHMETIC = [("+", 2), ("-", 2), ("*", 2), ("/", 2), ("^", 2), ("neg", 1)]


def with_room_for(
    formulas: Iterable[Formula], argument: str, description: Description, compiled: Compiled
) -> tuple[Description, Compiled]:
    """With no limit on size, and the built-in operators that are missing after the others."""
    wanted = list(_ARITHMETIC)
    for formula in formulas:
        wanted += formula.operators
        if len(formula.tree) > MAX_SIZE:
            raise ValueError(
                f"`{argument}` takes up to {MAX_SIZE:,} numbers, names and operators in a formula, "
                f"and one has {len(formula.tree):,}."
            )
    present = {(operator["name"], operator["arity"]) for operator in compiled["operators"]}
    sources, operators = list(description["operators"]), list(compiled["operators"])
    rules = description["rules"].copy()
    rules["maxsize"] = rules["maxdepth"] = MAX_SIZE
    for name, arity in dict.fromkeys(wanted):
        if (name, arity) not in present:
            sources.append({"source": name, "arity": arity, "argument": argument})
            operators.append({"name": name, "arity": arity, "builtin": True, "body": None})
            rules["complexity_of_operators"] = [*rules["complexity_of_operators"], 1.0]
    roomy: Description = {**description, "operators": sources, "rules": rules}
    return roomy, {**compiled, "operators": operators}
