"""The equations of one output, and their table."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..data.units import Units
from .conclusion import Conclusion
from .equation import Equation
from .selection import scores
from .system import equation_for
from .vocabulary import Vocabulary

Row = Mapping[str, Any]

FIGURES = ("mdl", "chi2", "validation_loss")

_EXPORTS: dict[str, Callable[[Equation], Any]] = {
    "sympy": Equation.sympy,
    "jax": Equation.jax,
    "torch": Equation.pytorch,
}


class Front:
    """The best equation of each complexity.

    Parameters
    ----------
    rows
        Plain data: ``tree``, ``complexity``, ``loss``, and what `assess` adds.
    units
        The units of the variables and of this output.
    formats
        ``"torch"`` and ``"jax"``, for those that get a column in the table.
    conclusion
        The target's name, the noise, the rivals and the guesses.

    Attributes
    ----------
    summary
        The table, without the exports until `table` is read. Importing SymPy and
        building its expressions takes longer than a warm fit.
    """

    def __init__(
        self,
        rows: Sequence[Row],
        vocabulary: Vocabulary,
        loss_scale: str = "log",
        units: Units | None = None,
        formats: Sequence[str] = (),
        conclusion: Conclusion | None = None,
    ):
        self.rows = list(rows)
        self.vocabulary = vocabulary
        self.loss_scale = loss_scale
        self.units = units
        self.formats = tuple(formats)
        self.conclusion = conclusion or Conclusion()
        self.equations = [equation_for(row["tree"], vocabulary) for row in rows]
        self.summary = self._summarize()
        self._pending = ["sympy", *formats] if vocabulary.has_formulas else []

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = self.rows, self.vocabulary, self.loss_scale, self.units, self.formats
        return Front, (*arguments, self.conclusion)

    def _summarize(self) -> pd.DataFrame:
        complexity = np.array([row["complexity"] for row in self.rows], int)
        loss = np.array([row["loss"] for row in self.rows], float)
        columns: dict[str, Any] = {"complexity": complexity, "loss": loss}
        columns["equation"] = [str(equation) for equation in self.equations]
        if self.loss_scale == "log" and not (loss < 0).any():
            columns["score"] = scores(complexity.astype(float), loss)
        columns |= self.figures(self.rows)
        if self.vocabulary.template or not self.vocabulary.is_numeric:
            columns["julia_expression"] = self.equations  # PySR's name for it
        table = pd.DataFrame(columns | {"lambda_format": self.equations})
        if self.conclusion.noise:
            table.attrs["loss"] = self.conclusion.noise.loss_name
        return table

    def figures(self, rows: Sequence[Row]) -> dict[str, Any]:
        """The optional columns of a table of these rows. `mdl` counts from the front's least."""
        names = [name for name in FIGURES if any(name in row for row in self.rows)]
        columns = {name: np.array([row.get(name, np.nan) for row in rows], float) for name in names}
        if "mdl" in columns:
            lengths = [row["mdl"] for row in self.rows if np.isfinite(row.get("mdl", np.nan))]
            columns["mdl"] -= min(lengths, default=0.0)
        return columns

    @property
    def table(self) -> pd.DataFrame:
        """The model's ``equations_``. A user's edits to it count in later picks."""
        pending, self._pending = self._pending, []
        for name in pending:
            exports = _export_all(name, list(self.summary["lambda_format"]))
            place = len(self.summary.columns) - (name == "sympy")
            self.summary.insert(place, f"{name}_format", exports)
        return self.summary

    @table.setter
    def table(self, table: pd.DataFrame) -> None:
        self.summary, self._pending = table, []

    def equation(self, position: int) -> Equation:
        equation: Equation = self.summary["lambda_format"].array[position]
        return equation

    def row(self, position: int) -> Row:
        """The plain data behind a position of the table."""
        return self.rows[self.equations.index(self.equation(position))]


def _export_all(name: str, equations: list[Equation]) -> Any:
    exports, failure = np.full(len(equations), None), None
    for position, equation in enumerate(equations):
        try:
            exports[position] = _EXPORTS[name](equation)
        except Exception as error:  # A user's mapping may raise anything.
            failure = error
    if failure is not None:
        warnings.warn(f"{name}_format is None in some rows: {failure}", stacklevel=4)
    return exports
