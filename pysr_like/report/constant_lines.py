"""What a printed model says of the constants that its answer only names."""

import math
from typing import Any

from ..data.categories import Label
from ..equations import Front
from ..equations.display import number_text
from ..equations.text import constant_names, indexed_name
from ..equations.tree import constant_nodes, name_id
from .constant_units import constant_units

LISTED_LEVELS = 6
LABEL_LENGTH = 24
# For a constant that has no error to go by.
PLAIN_DIGITS = 6


def constant_lines(front: Front, position: int) -> list[str]:
    """One for each constant that belongs to a formula, or varies by level."""
    equation, words = front.equation(position), front.vocabulary
    nodes, names = constant_nodes(equation.tree), constant_names(equation.tree, words)
    row = front.row(position)
    errors = row.get("standard_errors", [0.0] * len(nodes))
    if row.get("degrees_of_freedom") == 0:
        errors = [math.inf if math.isnan(error) else error for error in errors]
    lines = []
    for place, unit in enumerate(constant_units(front, position).texts):
        node = nodes[place]
        name = indexed_name(names[place], node, words)
        if constant := equation.by_level.get(place):
            labels = words.categories[constant.column].labels
            lines.append(
                f"  {name}: {len(labels):,} level{'s' * (len(labels) > 1)}, pooled "
                f"{_measured(node[1], errors[place], unit)}, spread "
                f"{number_text(constant.spread, 2)}{_listed(labels, equation.values[place][1:])}"
            )
        elif name_id(node) is not None:
            lines.append(f"  {name} = {_measured(node[1], errors[place], unit)}")
    return lines


def label_text(label: Label) -> str:
    """On one short line."""
    text = " ".join(str(label).split())
    return text if len(text) <= LABEL_LENGTH else f"{text[: LABEL_LENGTH - 3]}..."


def _listed(labels: list[Label], values: Any) -> str:
    if len(labels) > LISTED_LEVELS:
        return ""
    pairs = zip(map(label_text, labels), values, strict=True)
    return f" ({', '.join(f'{label}: {_rounded(v, values.std() / 3)}' for label, v in pairs)})"


def _measured(value: float, error: float, unit: str | None) -> str:
    """An error is 0 if the fit is exact or gives none, and NaN if the constant cannot vary."""
    text = _rounded(value, error)
    if error > 0:
        text += f" ± {number_text(error, 2) if math.isfinite(error) else 'inf'}"
    return text + f" {unit}" * (unit not in (None, "1")) + " (held fixed)" * math.isnan(error)


def _rounded(value: float, error: float) -> str:
    """Down to the second digit of the error."""
    if not (value and 0 < error < math.inf):
        return f"{value:.{PLAIN_DIGITS}g}"
    digits = math.floor(math.log10(abs(value))) - math.floor(math.log10(error)) + 2
    return number_text(value, min(max(digits, 2), 15))
