"""What we ask of Julia about a problem, apart from searching it."""

import math
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ..data.cells import as_objects, plain_table
from ..engine import lease
from ..engine.schema import Compiled, Constant, Description, Findings, Language, Task, UnitExponents
from ..equations.tree import Tree
from .definitions import held_definitions, needed_definitions


@dataclass(frozen=True)
class Remote:
    # `allowed_guesses`, `units` and `losses` need a whole `Description`.
    description: Language
    threads: int | None = None
    # Seconds after which a request is taken to loop for ever, and its engine is ended.
    patience: float | None = None

    def compile(self, X: NDArray[Any]) -> Compiled:
        """Give the operators' names and bodies, and the template's arities and body."""
        return cast(Compiled, self._call("compile", self.language, X=X[:8]))

    def constants(self, given: list[Constant]) -> list[Any]:
        """They may use definitions that the model, which keeps only their values, does not hold."""
        language, sources = self.language, [item["source"] for item in given if "source" in item]
        language["journal"] = needed_definitions(
            language, language["journal"], self.threads, sources
        )
        return list(
            replace(self, description=language)._call("constants", language, constants=given)
        )

    def allowed_guesses(self, output: int, trees: list[Any]) -> list[bool]:
        return list(self._call("allowed_guesses", self.description, output=output, guesses=trees))

    def predict(self, tree: Tree, X: NDArray[Any], template: bool = True) -> NDArray[Any]:
        """With `template=False`, the tree is one of a template's holes."""
        language = self.language
        if not template:
            language["template"] = None
        if language["type"] is None:
            return np.asarray(self._call("predict", language, tree=tree, X=X))
        values = self._call("predict", language, tree=tree, X=plain_table(X, "X"))
        if None in values:
            raise ValueError(
                f"The equation has no value at row {values.index(None)} of `X`: an operator "
                "threw, or `is_valid` rejected a value."
            )
        return as_objects(values)

    def units(self, tree: Tree) -> UnitExponents:
        return cast(UnitExponents, self._call("units", self.description, tree=tree))

    def losses(self, trees: list[Any], X: Any, y: Any, weights: Any = None) -> list[float]:
        if weights is None and cast(Description, self.description)["weighted"]:
            weights = np.ones(len(y))
        return list(self._call("losses", self.description, trees=trees, X=X, y=y, weights=weights))

    def compare(self, task: Task, formulas: list[Any]) -> list[Findings]:
        """For each output, the fits of its guesses and then of the formulas, under one noise."""
        fields: dict[str, Any] = {**task, "formulas": formulas, "seconds": math.inf}
        return list(self._call("compare", **fields))

    @property
    def language(self) -> Language:
        keys = Language.__annotations__
        return cast(Language, {key: part for key, part in self.description.items() if key in keys})

    def _call(self, request: str, description: Language, **fields: Any) -> Any:
        with lease(self.threads, held_definitions(self.description, self.threads)) as engine:
            return engine.request(request, {"description": description, **fields}, self.patience)
