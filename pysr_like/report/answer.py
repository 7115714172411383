"""What a printed model says around its table."""

from typing import Any

import numpy as np

from ..equations import Equation, Front
from ..equations.digits import rounded, written
from ..equations.display import display, number_text
from ..equations.text import constant_names
from .constant_lines import constant_lines
from .diagnosis import serious_findings
from .system_tables import noise_line
from .table_notes import blanks_line, filled_warning, other_times_line, time_clause

LISTED_OUTLIERS = 8
# A rival within this many nats is at least a twentieth as probable as the pick.
CLOSE_RIVAL_NATS = 3.0


def answer(front: Front, position: int) -> str:
    equation = front.equation(position)
    if front.vocabulary.constant_names:
        text = display(equation, constant_names(equation.tree, front.vocabulary))
    else:
        text = written(equation, front.row(position))
    text += time_clause(equation)
    for side in front.vocabulary.left_sides[1:]:
        text = text.replace(f"; {side} = ", f"\n{side} = ")
    return text if front.vocabulary.names_its_parts else f"{front.conclusion.subject} = {text}"


def lines_above(front: Front, position: int) -> list[str]:
    """What belongs with the answer: its named constants, blanks, noise and close rivals."""
    row = front.row(position)
    clock = f"Time is in {front.conclusion.clock}." if front.conclusion.clock else None
    noise = _noise_line(front, row) or noise_line(front, row)
    notes = [clock, blanks_line(front), noise, _rivals_line(front, row)]
    return [*constant_lines(front, position), *filter(None, notes)]


def lines_below(front: Front, position: int | None) -> list[str]:
    noise = front.conclusion.noise
    lines = [f"loss is the {noise.loss_name}."] if noise else []
    lines += filter(None, [other_times_line(front, position)])
    for given, fit in front.conclusion.guesses:
        guess = rounded(Equation(given, front.vocabulary), 6)
        if fit is None:
            lines.append(f"The guess {guess} has no value on some row.")
            continue
        lengths = front.figures([fit]).get("mdl", ())
        figures = f"loss {fit['loss']:.4g}" + "".join(f" and mdl {mdl:.1f}" for mdl in lengths)
        fitted = written(Equation(fit["tree"], front.vocabulary), fit)
        lines.append(f"The guess {guess} fits as {fitted}, with {figures}.")
    if position is None:
        return lines
    findings = [filled_warning(front, position), *serious_findings(front, position)]
    return lines + [f"Warning: {finding}" for finding in findings if finding]


def _noise_line(front: Front, row: Any) -> str | None:
    noise, is_outlier = front.conclusion.noise, front.conclusion.is_outlier
    if noise is None or is_outlier is None or "scatter" not in row:
        return None
    deviation, floor = row["scatter"]["deviation"], row["scatter"]["floor"]
    if noise.loss == "poisson":
        wider = (
            f"the variance is {number_text(deviation**2, 2)} times the mean, as the errors allow"
        )
        size = wider if deviation > 1 + 1e-9 else "the variance is the mean"
    elif noise.is_absolute:
        size = (
            f"as given; χ² is {row['chi2']:.1f} for {row['degrees_of_freedom']} degrees of freedom"
        )
    elif row["exact"]:
        size = "the fit is exact" + " on the other rows" * bool(noise.outliers)
    elif not np.isfinite(deviation):
        size = "too few rows to tell its size"
    elif noise.loss == "squared":
        size = f"root mean square {number_text(np.sqrt(row['loss']), 2)}"
    else:
        least = f", and at least {number_text(deviation * floor, 2)}" if floor else ""
        size = f"{number_text(100 * deviation, 2)}% of the value{least}"
    return f"Noise: {noise.name}; {size}{_outliers_text(np.flatnonzero(is_outlier).tolist())}."


def _outliers_text(rows: list[int]) -> str:
    if len(rows) < 2:
        return "".join(f"; row {row} is left out as an outlier" for row in rows)
    listed = ", ".join(map(str, rows[:LISTED_OUTLIERS])) + ", ..." * (len(rows) > LISTED_OUTLIERS)
    return f"; {len(rows)} outliers are left out (rows {listed})"


def _rivals_line(front: Front, row: Any) -> str | None:
    gaps = [rival["mdl"] - row.get("mdl", np.inf) for rival in front.conclusion.rivals]
    count = sum(0 <= gap < CLOSE_RIVAL_NATS for gap in gaps)
    if count == 0:
        return None
    forms = "Another form fits" if count == 1 else f"{count} other forms fit"
    return f"{forms} about as well: see alternatives()."
