"""What a system's row says of each state: its equation, its noise and its outliers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..equations import Front
from ..equations.digits import row_digits
from ..equations.display import number_text
from ..equations.front import Row
from ..equations.text import quote
from .figure_table import Figures
lazy from ..export.latex import to_latex

# A disturbance that is worth fewer free numbers than this changes no simulation much.
NOTABLE_FREEDOM = 3.0


def latex(front: Front, position: int, precision: int | None) -> list[str]:
    digits = row_digits(front, position) if precision is None else precision
    return [to_latex(side, digits) for side in front.equation(position).sympy()]


def noise(row: Row, names: Sequence[str]) -> pd.DataFrame:
    """A relative `deviation` is a share of `hypot(value, floor)`."""
    table = pd.DataFrame(row["states"], index=list(names))
    table.insert(0, "kind", np.where(np.isfinite(table["floor"]), "relative", "normal"))
    return Figures(table[["kind", "deviation", "floor", "disturbance"]])


def outliers(row: Row, names: Sequence[str]) -> pd.DataFrame:
    pairs = zip(names, row["states"], strict=True)
    found = [(name, place) for name, state in pairs for place in state["outliers"]]
    return pd.DataFrame(found, columns=["state", "row"])


def noise_line(front: Front, row: Row) -> str | None:
    if "states" not in row:
        return None
    pairs = zip(map(quote, front.vocabulary.variable_names), row["states"], strict=False)
    return f"Noise: {'; '.join(f'{name}, {_scatter_text(state)}' for name, state in pairs)}."


def _scatter_text(state: Any) -> str:
    if state["is_fine"]:
        size = "none"
    elif np.isfinite(state["floor"]):
        size = f"{number_text(100 * state['deviation'], 2)}% of the value"
    else:
        size = f"± {number_text(state['deviation'], 2)}"
    count = len(state["outliers"])
    return size + f", with {count} outlier{'s' * (count > 1)} left out" * (count > 0)


def disturbed(front: Front, position: int) -> str | None:
    states, names = front.row(position).get("states", ()), front.vocabulary.variable_names
    pushed = [
        quote(name)
        for name, state in zip(names, states, strict=False)
        if state["disturbance"] > 0 and state["freedom"] > NOTABLE_FREEDOM
    ]
    if not pushed:
        return None
    return (
        f"The recording strays from the equation{'s' * (len(pushed) > 1)} of {', '.join(pushed)} "
        "by more than noise, so a long simulation will drift from it. Either chance drives the "
        "system, or a state, an input, `explicit_time` or an operator is missing. The errors allow "
        "for it."
    )
