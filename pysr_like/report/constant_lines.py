"""What a printed model says of the constants that its answer only names."""

import math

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
    errors = front.row(position).get("standard_errors", [math.nan] * len(nodes))
    lines = []
    for place, unit in enumerate(constant_units(front, position).texts):
        node, error = nodes[place], errors[place]
        name, unit = (
            indexed_name(names[place], node, words),
            "" if unit in (None, "1") else f" {unit}",
        )
        if constant := equation.by_level.get(place):
            labels, values = words.categories[constant.column].labels, equation.values[place][1:]
            line = (
                f"{name}: {len(labels):,} levels, pooled {_measured(node[1], error)}{unit}, "
                f"spread {number_text(constant.spread, 2)}"
            )
            if len(labels) <= LISTED_LEVELS:
                texts = (
                    number_text(value, _digits(value, constant.spread / 3)) for value in values
                )
                line += f" ({', '.join(map('{}: {}'.format, map(label_text, labels), texts))})"
            lines.append(line)
        elif name_id(node) is not None:
            lines.append(f"{name} = {_measured(node[1], error)}{unit}")
    return [f"  {line}" for line in lines]


def label_text(label: Label) -> str:
    """On one short line."""
    text = " ".join(str(label).split())
    return text if len(text) <= LABEL_LENGTH else f"{text[: LABEL_LENGTH - 3]}..."


def _measured(value: float, error: float) -> str:
    text = number_text(value, _digits(value, error))
    if math.isnan(error):
        return text
    return f"{text} ± {number_text(error, 2) if math.isfinite(error) else 'inf'}"


def _digits(value: float, error: float) -> int:
    """Down to the second digit of the error."""
    if not (value and 0 < error < math.inf):
        return PLAIN_DIGITS
    count = math.floor(math.log10(abs(value))) - math.floor(math.log10(error)) + 2
    return min(max(count, 2), 15)
