"""The table that ranks formulas beside a model's own equation."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..engine.schema import Description, Findings, Row
from ..equations import Equation
from ..equations.digits import written
from ..equations.noise import NoiseModel
from .figure_table import Figures


class Entrant(NamedTuple):
    name: Any
    given: Equation
    # None if it has no value on some row.
    fit: Row | None


def comparison(entrants: list[Entrant], description: Description, reply: Findings) -> pd.DataFrame:
    if any(entrant.fit and "mdl" not in entrant.fit for entrant in entrants):
        raise ValueError("Formulas are ranked by `mdl`, which needs a loss that measures a fit.")
    table = pd.DataFrame(map(_line, entrants)).sort_values("mdl", kind="stable", ignore_index=True)
    if not np.isfinite(table["mdl"][0]):
        raise ValueError("Neither the model nor any formula has a value on every row of `X`.")
    table["mdl"] -= table["mdl"][0]
    table.insert(1, "weight", np.exp(-table["mdl"]) / np.exp(-table["mdl"]).sum())
    table["mdl"] = table["mdl"].round(4)
    result = Figures(table.drop(columns=["chi2"] if table["chi2"].isna().all() else []))
    if noise := NoiseModel.of(description, reply.get("noise")):
        result.attrs |= {"noise": noise.name, "loss": noise.loss_name}
    return result


def _line(entrant: Entrant) -> dict[str, Any]:
    name, given, fit = entrant
    row: Any = fit or {"complexity": len(given.tree), "loss": np.inf, "mdl": np.inf}
    equation = fit and Equation(fit["tree"], given.vocabulary)
    return {
        "name": name,
        **{key: row.get(key, np.nan) for key in ("mdl", "complexity", "loss", "chi2")},
        "formula": written(equation, row) if equation else "no value on some row",
        "equation": equation and str(equation),
        "lambda_format": equation,
    }
