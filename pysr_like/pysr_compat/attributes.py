"""Attributes of a fitted model that only scripts for PySR read."""

from typing import Any


class PySRAttributes:
    _fitted: Any
    _fronts: Any

    # Scripts hand PySR's options to `eval_tree_array`. Here an equation carries all that it needs.
    julia_options_ = None

    @property
    def equation_file_contents_(self) -> list[Any]:
        """For each output, the columns of `equations_` that `hall_of_fame.csv` holds."""
        return [front.summary[["complexity", "loss", "equation"]] for front in self._fronts()]

    @property
    def julia_state_(self) -> list[Any] | None:
        """For each output, the state of its search as plain data. None before a fit."""
        return self._fitted.run.states if hasattr(self, "_fitted") else None
