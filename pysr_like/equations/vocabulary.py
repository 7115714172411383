"""What the nodes of a fit's trees stand for."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..data.categories import Categories
from ..data.columns import Columns
from .tree import Signature, Tree


@dataclass(frozen=True)
class Template:
    """The fixed part of a template.

    ``expressions`` gives each hole's arity, and ``parameters`` each vector's length.
    ``body`` calls a hole like an operator, and a vector like an operator of its
    1-based index. It is None when the template is not plain arithmetic.
    """

    expressions: Mapping[str, int]
    parameters: Mapping[str, int] = field(default_factory=dict)
    body: Tree | None = None

    def split[Value](
        self, roots: Sequence[Value]
    ) -> tuple[dict[str, Value], dict[str, list[Value]]]:
        """Share out a candidate's roots among the holes and the parameter vectors."""
        rest = iter(roots)
        holes = {name: next(rest) for name in self.expressions}
        vectors = {name: list(islice(rest, n)) for name, n in self.parameters.items()}
        return holes, vectors


@dataclass(frozen=True)
class Vocabulary:
    """Everything that the equations of one fit share.

    Attributes
    ----------
    variable_names
        One name for each column that a tree can refer to.
    operators
        Name and arity of each operator of the search.
    definitions
        The body of each of the user's operators, in which column ``i`` is argument
        ``i``, or None when only Julia can compute it. These shadow the built-ins,
        except inside a body.
    dtype
        The type of the values; ``object`` for a custom type.
    columns
        After feature selection, where each variable stands in the user's table.
    evaluate
        ``(tree, X) -> values`` in Julia, for what Python cannot compute. With
        ``template=False``, it takes the tree of one hole.
    language
        The engine's description of the type, the operators and the template.
    table
        The columns of the user's table, if the equations come from one.
    constant_names
        The names of a formula's constants, by their ids.
    left_sides
        For a system, what each of a candidate's trees gives, such as ``d(x)/dt``.
    """

    variable_names: Sequence[str]
    operators: Sequence[Signature] = ()
    definitions: Mapping[Signature, Tree | None] = field(default_factory=dict)
    dtype: DTypeLike = np.float64
    columns: Sequence[int] | None = None
    template: Template | None = None
    evaluate: Callable[..., NDArray[Any]] | None = None
    language: Mapping[str, Any] | None = None
    sympy_mappings: Mapping[str, Any] | None = None
    torch_mappings: Mapping[Any, Any] | None = None
    jax_mappings: Mapping[Any, Any] | None = None
    table: Columns | None = None
    constant_names: Sequence[str] = ()
    left_sides: Sequence[str] = ()

    @property
    def names_its_parts(self) -> bool:
        """Whether an equation's text has its own left sides."""
        return bool(self.template or self.left_sides)

    @property
    def categories(self) -> dict[int, Categories]:
        """Those of each categorical variable."""
        if not (self.table and self.table.categories):
            return {}
        return {i: levels for i, levels in enumerate(self.table.used_categories) if levels}

    @property
    def is_numeric(self) -> bool:
        return np.dtype(self.dtype).kind in "fc"

    @property
    def has_formulas(self) -> bool:
        """Whether an equation can be written as one formula over numbers."""
        is_one = not self.left_sides and (not self.template or self.template.body is not None)
        return self.is_numeric and is_one

    def positions(self, shape: Sequence[int]) -> Sequence[int]:
        """Where each variable stands in an array of this shape."""
        count = len(self.variable_names)
        if len(shape) == 2 and self.columns and shape[1] > max(self.columns):
            return self.columns
        if len(shape) == 2 and shape[1] == count:
            return range(count)
        raise ValueError(
            f"X must be a table with one column for each of the {count} features of "
            f"the fit, but its shape is {tuple(shape)}."
        )

    def columns_for(self, shape: Sequence[int]) -> Columns:
        """How to read a table of this shape, which may have only the selected columns."""
        names, width = list(self.variable_names), shape[1] if len(shape) == 2 else 0
        if self.table:
            is_selection = width == len(names) < len(self.table.names)
            return self.table.only_used() if is_selection else self.table
        named = not all(re.fullmatch("[x#][0-9]+", name) for name in names)
        if self.columns and width > max(self.columns):
            placed = dict(zip(self.columns, names, strict=True))
            return Columns([placed.get(i, "") for i in range(width)], named, list(self.columns))
        return Columns(names, named, list(range(len(names))))

    def table_of(self, columns: Mapping[int, NDArray[Any]], rows: int) -> NDArray[Any]:
        """A column for each variable, column-major as the engine takes it.

        Those not given are NaN or, since a custom type has no such value, copies of another.
        """
        table = np.empty((rows, len(self.variable_names)), self.dtype, order="F")
        stand_in = np.nan if self.is_numeric else next(iter(columns.values()))
        for variable in range(table.shape[1]):
            table[:, variable] = columns.get(variable, stand_in)
        return table

    def __getstate__(self) -> dict[str, Any]:
        # Mappings are mostly lambdas, which pickle refuses.
        return {k: v for k, v in vars(self).items() if not k.endswith("_mappings")}
