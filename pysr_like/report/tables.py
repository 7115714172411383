"""Tables of an equation's rivals and of the guesses."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..equations import Equation, Front
from ..equations.digits import written
from ..equations.front import Row
from ..equations.system import equation_for
from .figure_table import Figures
lazy from ..equations.intervals import weighed_forms


def alternatives(front: Front) -> pd.DataFrame:
    if not front.rows or not all("mdl" in row for row in front.rows):
        raise ValueError(
            "Rivals are weighed by `mdl`, which this model lacks: it needs a loss that measures "
            "a fit to numbers."
        )
    rows, weights = weighed_forms(front)
    return Figures({"weight": weights} | _equation_columns(front, rows))


def guesses(front: Front) -> pd.DataFrame:
    """A guess that has no value on some row stays as it was given, with an infinite loss."""
    pairs = front.conclusion.guesses
    rows = [fit or {"tree": tree, "complexity": len(tree), "loss": np.inf} for tree, fit in pairs]
    given = [str(Equation(tree, front.vocabulary)) for tree, _ in pairs]
    return Figures({"guess": given} | _equation_columns(front, rows))


def _equation_columns(front: Front, rows: Sequence[Row]) -> dict[str, Any]:
    equations = [equation_for(row["tree"], front.vocabulary) for row in rows]
    return {
        "complexity": [row["complexity"] for row in rows],
        "loss": [row["loss"] for row in rows],
        **front.figures(rows),
        "formula": list(map(written, equations, rows, strict=True)),
        "equation": list(map(str, equations)),
        "lambda_format": equations,
    }
