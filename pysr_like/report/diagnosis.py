"""The known ways in which symbolic regression fails, checked on a front."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
lazy from scipy.special import chdtrc

from ..data.units import format_unit, has_shifted_zero
from ..equations import Front
from ..equations.text import constant_names, format_leaf
from ..equations.tree import Tree, constant_nodes, constant_places
from .constant_units import constant_units
from .objections import objection
from .system_tables import disturbed

# An equation within this many nodes of `maxsize` has no room for another term.
SPARE_NODES = 2
# Below this correlation with their neighbours, residuals hardly change a constant's error.
SERIOUS_PATTERN = 0.3
VALIDATION_RISE = 1.5
# A χ² that is less probable than this rejects the fit.
REJECTING_CHANCE = 1e-3
# A log loss of so little over all rows is what keeps the constants of separable classes finite.
SEPARATED_NATS = 3.0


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


def serious_findings(front: Front, position: int) -> list[str]:
    """Those that a printed model shows without being asked."""
    is_strong = front.row(position).get("pattern", 0) >= SERIOUS_PATTERN
    checks = [_pattern] * is_strong + [
        disturbed,
        _rejected,
        _contradicted_shape,
        _singularity,
        _few_rows,
        _separated,
        _loose_constants,
        _mixed_scales,
    ]
    return [text for check in checks if (text := check(front, position))]


def _pattern(front: Front, position: int) -> str | None:
    correlation = front.row(position).get("pattern")
    if not correlation:
        return None
    return (
        f"The residuals follow a pattern: those of nearby rows have a correlation of "
        f"{correlation:.2f}. Either the equation misses part of the law, or the errors are not "
        "independent, as in a time series. In both cases the standard errors are too small."
    )


def _rejected(front: Front, position: int) -> str | None:
    row = front.row(position)
    chi2, freedom = row.get("chi2", 0), row.get("degrees_of_freedom", 0)
    if freedom < 1 or not chdtrc(freedom, chi2) < REJECTING_CHANCE:
        return None
    return (
        f"χ² rejects the fit (p < {REJECTING_CHANCE}): the residuals are "
        f"{np.sqrt(chi2 / freedom):.3g} times as large as `sigma` says. Either the errors are "
        "understated or the form is wrong. In both cases the standard errors are too small."
    )


def _contradicted_shape(front: Front, position: int) -> str | None:
    return objection(front)


def _size_limit(front: Front, position: int) -> str | None:
    row, maxsize = front.row(position), front.conclusion.maxsize
    # With no pattern left, an equation that just fits the limit may well be the law.
    if maxsize is None or row["complexity"] < maxsize - SPARE_NODES or not row.get("pattern"):
        return None
    return (
        f"The equation has used up maxsize={maxsize} and still misses something, so it is an "
        "approximation. A larger `maxsize` will fit more closely."
    )


def _few_rows(front: Front, position: int) -> str | None:
    row, constants = front.row(position), len(front.equation(position).constants)
    if row.get("exact") or row.get("n_samples", np.inf) > 2 * constants:
        return None
    return (
        f"Too few rows: {row['n_samples']} for {constants} constants. Many forms fit so few by "
        "chance, so test this one on new measurements."
    )


def _separated(front: Front, position: int) -> str | None:
    row = front.row(position)
    if (
        front.conclusion.label is None
        or row["loss"] * row.get("n_samples", np.inf) > SEPARATED_NATS
    ):
        return None
    return (
        "The formula tells these rows' classes apart almost without fail, so they show where the "
        "boundary is and not how sharp. Trust the ratios of its constants, and not their size."
    )


def _singularity(front: Front, position: int) -> str | None:
    if not front.row(position).get("singular"):
        return None
    return (
        "The equation has a singularity within the data's range: between the rows, it divides "
        "by zero or leaves a function's domain. The data show no sign of that."
    )


def _validation_rises(front: Front, position: int) -> str | None:
    if "validation_loss" not in front.summary or front.row(position).get("exact"):
        return None
    losses = front.summary["validation_loss"].to_numpy()
    best = int(np.argmin(losses[: position + 1]))
    if losses[position] <= losses[best] + (VALIDATION_RISE - 1) * abs(losses[best]):
        return None
    return (
        f"The simpler equation at index {best} does far better on the validation rows, so this "
        'one is fitting noise. model_selection="validation" picks by those rows.'
    )


def _loose_constants(front: Front, position: int) -> str | None:
    tree, words = front.equation(position).tree, front.vocabulary
    places, names = constant_places(tree), constant_names(tree, words)
    errors = front.row(position).get("standard_errors", [])
    # Levels may well scatter about a pooled value of zero.
    loose = [
        names[place] if node[0] == "n" else format_leaf(node, words, digits=4)
        for place, (node, error) in enumerate(zip(constant_nodes(tree), errors, strict=False))
        if error > abs(node[1]) and node[0] != "g" and not _is_phase(tree, places.index(place))
    ]
    if not loose:
        return None
    return (
        f"The data do not pin down the constants {', '.join(loose)}: their standard errors "
        "exceed their values."
    )


def _is_phase(tree: Tree, place: int) -> bool:
    """A phase is as loose as the origin is far, and zero is no special value of it."""
    after = [node[1] for node in tree[place + 1 : place + 3] if node[0] == "f"]
    return len(after) == 2 and after[0] in ("+", "-") and after[1] in ("sin", "cos")


def _uneven_noise(front: Front, position: int) -> str | None:
    row, noise = front.row(position), front.conclusion.noise
    if not row.get("uneven_noise") or (noise and noise.is_inferred):
        return None
    return (
        "The residuals grow with the size of the prediction, so the largest rows steer the fit. "
        'With noise="auto" and no loss of your own, the search allows for that.'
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
    "pattern": _pattern,
    "disturbed": disturbed,
    "chi2": _rejected,
    "shape": _contradicted_shape,
    "size_limit": _size_limit,
    "few_rows": _few_rows,
    "separated": _separated,
    "singularity": _singularity,
    "validation_rises": _validation_rises,
    "loose_constants": _loose_constants,
    "uneven_noise": _uneven_noise,
    "mixed_scales": _mixed_scales,
    "shifted_zero": _shifted_zero,
}
