"""Equations of a fixed outer form, whose holes the search fills."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .. import checks
from ..engine.schema import TemplateSource


@dataclass
class ExpressionSpec:
    """No template: the search writes the whole equation. This is the default."""


@dataclass
class TemplateExpressionSpec:
    """A formula with holes, such as `sin(f(x, y)) + p[1] * g(z)`.

    Parameters
    ----------
    combine : str
        Julia source for the formula. `D(f, i)` is the derivative of the hole `f` in
        its argument `i`.
    expressions : list of str
        The names of the holes. Each takes as many arguments as `combine` gives it.
    variable_names : list of str
        What `combine` calls the columns of `X`, by position.
    parameters : dict, optional
        Names and lengths of vectors to fit. `combine` reads them as `p[1]`, or as
        `p[column]` with a column of categories counted from 1.
    """

    combine: str
    expressions: Sequence[str]
    variable_names: Sequence[str]
    parameters: Mapping[str, int] | None = None

    def describe(self, n_features: int) -> TemplateSource:
        """Check the template against the table's width and give it as plain data."""
        holes = _identifiers("expressions", self.expressions)
        variables = _identifiers("variable_names", self.variable_names)
        lengths = checks.mapping("parameters", self.parameters)
        vectors = _identifiers("parameters", list(lengths))
        checks.distinct("expression_spec", holes + variables + vectors)
        if not holes:
            raise ValueError("`expressions` must name at least one hole.")
        if len(variables) != n_features:
            raise ValueError(
                f"The template's `variable_names` has {len(variables)} names, but `X` "
                f"has {n_features} columns. Give one name per column."
            )
        return {
            "combine": checks.source("combine", self.combine),
            "expressions": holes,
            "variable_names": variables,
            "parameters": [
                [name, checks.integer(f"parameters[{name!r}]", lengths[name], 1, 10_000)]
                for name in vectors
            ],
        }


def _identifiers(argument: str, names: Any) -> list[str]:
    return [checks.identifier(argument, n) for n in checks.sequence(argument, names)]
