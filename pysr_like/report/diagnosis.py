"""The known ways in which symbolic regression fails, checked on a front."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from ..data.units import format_unit, has_shifted_zero
from ..equations import Front
from ..equations.selection import heights, knee
from ..equations.text import format_leaf, quote
from ..equations.tree import is_constant
from .constant_units import constant_units

ROWS_PER_NODE = 10
IRRELEVANT_COLUMNS = 5
# At a clear knee, the loss was falling this many times faster than it does afterwards.
KNEE_SHARPNESS = 10
# A knee that leaves more than this share of the first row's loss explains little.
KNEE_LOSS_SHARE = 0.75
VALIDATION_RISE = 1.1


class Diagnosis(Mapping[str, str]):
    """Findings in plain words, by name. It is empty, and so false, when all is well."""

    def __init__(self, findings: Mapping[str, str]):
        self._findings = dict(findings)

    def __getitem__(self, name: str) -> str:
        return self._findings[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._findings)

    def __len__(self) -> int:
        return len(self._findings)

    def __repr__(self) -> str:
        return "\n".join(f"- {text}" for text in self.values()) or "No sign of trouble found."


def diagnose(front: Front, position: int) -> Diagnosis:
    findings = {name: check(front, position) for name, check in _CHECKS.items()}
    return Diagnosis({name: text for name, text in findings.items() if text})


def clear_knee(front: Front) -> int | None:
    """The knee's position, unless the loss only falls by degrees."""
    table = front.summary
    at = knee(table)
    if front.row(at).get("exact") or (table["loss"].iloc[at] == 0 and "score" in table):
        return at
    complexity, height = table["complexity"].to_numpy(), heights(table)
    drop = height[0] - height[at]
    if at == 0 or ("score" in table and drop < -np.log(KNEE_LOSS_SHARE)):
        return None
    before = drop / (complexity[at] - complexity[0])
    after = (height[at] - height[-1]) / max(complexity[-1] - complexity[at], 1)
    # A front that just ends has a knee only if its last step was a cliff.
    has_tail = complexity[-1] >= 1.25 * complexity[at]
    is_cliff = height[at - 1] - height[at] >= drop / 3
    return at if before >= KNEE_SHARPNESS * after and (has_tail or is_cliff) else None


def _no_knee(front: Front, position: int) -> str | None:
    if clear_knee(front) is not None:
        return None
    return (
        "The front has no knee: no size of equation stands out from the others, so these are "
        "approximations rather than a law. There may be no short law, or it may need other "
        "operators, other columns or a longer search."
    )


def _few_rows(front: Front, position: int) -> str | None:
    row = front.row(position)
    needed = ROWS_PER_NODE * row["complexity"]
    # An exact fit is no accident once rows outnumber nodes.
    if row.get("n_samples", needed) >= (2 * row["complexity"] if row.get("exact") else needed):
        return None
    return (
        f"Too few rows: {row['n_samples']} for an equation of complexity {row['complexity']}, "
        f"where about {needed} are advised. Other equations may fit as well by chance. "
        "Get more data, choose a smaller equation, or test it on new measurements."
    )


def _irrelevant_columns(front: Front, position: int) -> str | None:
    equation = front.equation(position)
    if front.vocabulary.template:
        return None
    used = {node[1] for node in equation.tree if node[0] == "x"}
    names = front.vocabulary.variable_names
    unused = [quote(name) for column, name in enumerate(names) if column not in used]
    if len(unused) < max(IRRELEVANT_COLUMNS, len(used)):
        return None
    return (
        f"Many columns look irrelevant: the equation leaves out {len(unused)} of {len(names)} "
        f"({', '.join(unused[:5])}{', ...' * (len(unused) > 5)}). Each one slows the search and "
        "gives it more ways to fit noise. Drop them, or set select_k_features, and fit again."
    )


def _singularity(front: Front, position: int) -> str | None:
    if not front.row(position).get("singular"):
        return None
    return (
        "The equation has a singularity within the data's range: between the rows, it divides "
        "by zero or leaves a function's domain. Unless the true law does too, choose another."
    )


def _validation_rises(front: Front, position: int) -> str | None:
    if "validation_loss" not in front.summary:
        return None
    losses = front.summary["validation_loss"].to_numpy()
    best = int(np.argmin(losses))
    is_worse = losses > losses[best] + (VALIDATION_RISE - 1) * abs(losses[best])
    is_picked = position > best and is_worse[position]
    if front.row(best).get("exact") or not (is_picked or is_worse[-1]):
        return None
    text = (
        f"The validation loss turns upward after complexity {front.row(best)['complexity']} "
        f"(index {best}): larger equations are fitting noise."
    )
    return text + ' The chosen one is among them; try model_selection="validation".' * int(
        is_picked
    )


def _loose_constants(front: Front, position: int) -> str | None:
    nodes = filter(is_constant, front.equation(position).tree)
    errors = front.row(position).get("standard_errors", [])
    loose = [
        format_leaf(node, front.vocabulary, digits=4)
        for node, error in zip(nodes, errors, strict=False)
        if error > abs(node[1])
    ]
    if not loose:
        return None
    return (
        f"The data do not pin down the constants {', '.join(loose)}: their standard errors "
        "exceed their values. A smaller equation probably does as well."
    )


def _uneven_noise(front: Front, position: int) -> str | None:
    if not front.row(position).get("uneven_noise"):
        return None
    return (
        "The residuals grow with the size of the prediction, so the largest rows steer the fit. "
        "If y is measured to a percentage, fit with weights=1/y**2, or fit log(y)."
    )


def _mixed_scales(front: Front, position: int) -> str | None:
    clash = constant_units(front, position).clash
    if clash is None:
        return None
    return (
        f"The equation mixes units that differ by a factor of {clash}, with no constant to "
        "convert them. It holds for the numbers as given, but not as a law between quantities. "
        "Convert the columns to matching units and fit again."
    )


def _shifted_zero(front: Front, position: int) -> str | None:
    units: Any = front.units
    shifted = [u for u in (*units.X, *units.y) if u and has_shifted_zero(u)] if units else []
    if not shifted:
        return None
    return (
        f"Zero on the scale {format_unit(shifted[0])} is a convention, so the equation holds only "
        "for readings on that scale. Laws are often shorter in absolute units, such as kelvin."
    )


_CHECKS: dict[str, Callable[[Front, int], str | None]] = {
    "no_knee": _no_knee,
    "few_rows": _few_rows,
    "irrelevant_columns": _irrelevant_columns,
    "singularity": _singularity,
    "validation_rises": _validation_rises,
    "loose_constants": _loose_constants,
    "uneven_noise": _uneven_noise,
    "mixed_scales": _mixed_scales,
    "shifted_zero": _shifted_zero,
}
