"""In words, the parts of a known shape that the data contradict."""

import math
from collections.abc import Sequence

from ..engine.schema import Requirement
from ..equations import Front
from ..equations.text import quote


def objection(front: Front) -> str | None:
    if not front.conclusion.objections:
        return None
    names = list(map(quote, front.vocabulary.variable_names))
    claims = ", and that it ".join(_claim(part, names) for part in front.conclusion.objections)
    return (
        f"The data contradict the requirement that {front.conclusion.subject} {claims}. The "
        "equation keeps it all the same, and so fits worse. Check the requirement and the data."
    )


def _claim(requirement: Requirement, names: Sequence[str]) -> str:
    column, low, high = requirement["column"], requirement["low"], requirement["high"]
    if column is not None:
        return (
            f"never {'falls' if low == 0 else 'rises'} as {names[column]} grows (`monotonic_cst`)"
        )
    if low == high:
        sides = zip(names, requirement["box"], strict=True)
        place = " and ".join(f"{name} = {a:g}" for name, (a, b) in sides if a == b)
        return f"is {low:g} at {place or 'a point'} (`passes_through`)"
    limits = [f"at least {low:g}"] * math.isfinite(low) + [f"at most {high:g}"] * math.isfinite(
        high
    )
    return f"is {' and '.join(limits)} (`bounds`)"
