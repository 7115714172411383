"""What we ask of Julia about a problem, apart from searching it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .data.cells import as_objects, plain_table
from .engine import lease
from .equations.tree import Tree

_LANGUAGE = ("numbers", "type", "operators", "template", "variable_names", "journal")


@dataclass(frozen=True)
class Remote:
    description: dict[str, Any]
    threads: int | None = None
    # Seconds after which a request is taken to loop for ever, and its engine is ended.
    patience: float | None = None

    def compile(self, X: NDArray[Any]) -> dict[str, Any]:
        """Give the operators' names and bodies, and the template's arities and body."""
        return dict(self._call("compile", self.language, X=X[:8]))

    def constants(self, given: list[dict[str, Any]]) -> list[Any]:
        return list(self._call("constants", self.language, constants=given))

    def allowed_guesses(self, output: int, trees: list[Any]) -> list[bool]:
        return list(self._call("allowed_guesses", self.description, output=output, guesses=trees))

    def predict(self, tree: Tree, X: NDArray[Any], template: bool = True) -> NDArray[Any]:
        """With `template=False`, the tree is one of a template's holes."""
        language = self.language if template else self.language | {"template": None}
        if language["type"] is None:
            return np.asarray(self._call("predict", language, tree=tree, X=X))
        values = self._call("predict", language, tree=tree, X=plain_table(X, "X"))
        if None in values:
            raise ValueError(
                f"The equation has no value at row {values.index(None)} of `X`: an operator "
                "threw, or `is_valid` rejected a value."
            )
        return as_objects(values)

    def losses(self, trees: list[Any], X: Any, y: Any, weights: Any = None) -> list[float]:
        if weights is None and self.description["weighted"]:
            weights = np.ones(len(y))
        return list(self._call("losses", self.description, trees=trees, X=X, y=y, weights=weights))

    @property
    def language(self) -> dict[str, Any]:
        return {key: self.description[key] for key in _LANGUAGE}

    def _call(self, request: str, description: dict[str, Any], **fields: Any) -> Any:
        with lease(self.threads, journal=self.description["journal"]) as engine:
            return engine.request(request, {"description": description, **fields}, self.patience)
