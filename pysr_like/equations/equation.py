"""One equation of a fit."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..data.blanks import complete_rows
from ..data.cells import cell_table
from ..data.numbers import as_numbers, check_integers
from .operators import Formula
from .prediction import predict
from .program import Program, compile_tree
from .text import argument_name, format_tree
from .tree import ByLevel, Node, Tree, constant_nodes, constant_places, split_forest
from .vocabulary import Vocabulary
lazy from ..export.jax_export import to_jax
lazy from ..export.symbolic import mapped_functions, to_sympy
lazy from ..export.torch_export import EquationModule


class Equation:
    """A tree and its meaning. Call it on an array or a DataFrame to predict."""

    def __init__(self, tree: Tree, vocabulary: Vocabulary):
        self.tree = tree
        self.vocabulary = vocabulary

    def __reduce__(self) -> tuple[Any, ...]:
        return Equation, (self.tree, self.vocabulary)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Equation) or self.text() != other.text():
            return False
        # The text holds no tables.
        return all(np.array_equal(self.values[i], other.values[i]) for i in self.by_level)

    def __hash__(self) -> int:
        return hash(self.text())

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"Equation({self})"

    def text(self, digits: int | None = None) -> str:
        """The equation as text, exact unless ``digits`` rounds its constants."""
        return format_tree(self.tree, self.vocabulary, digits)

    @cached_property
    def constants(self) -> list[Any]:
        """The fitted values, in the order of the text. One that varies by level is pooled."""
        return [node[1] for node in constant_nodes(self.tree)]

    @cached_property
    def by_level(self) -> dict[int, ByLevel]:
        """The constants that vary by level, by their places among the `constants`."""
        return {i: ByLevel(*n) for i, n in enumerate(constant_nodes(self.tree)) if n[0] == "g"}

    @cached_property
    def values(self) -> list[Any]:
        """As `constants`, but one that varies is an array by code: pooled, then each level's."""
        values = list(self.constants)
        for place, constant in self.by_level.items():
            levels = len(self.vocabulary.categories[constant.column].labels)
            offsets = np.pad(constant.offsets, (1, levels - len(constant.offsets)))
            values[place] = constant.pooled + offsets
        return values

    def with_constants(self, values: Iterable[Any]) -> Equation:
        """Takes `constants` or `values`. A new pooled value moves all its levels."""
        given = list(values)

        def refitted(node: Node, value: Any) -> Node:
            if node[0] == "g" and np.ndim(value):
                return ["g", value[0], *node[2:-1], value[1:] - value[0]]
            return [node[0], value, *(node[2:] if node[0] in ("n", "g") else ())]

        pairs = zip(self.tree, constant_places(self.tree), strict=True)
        tree = [node if place is None else refitted(node, given[place]) for node, place in pairs]
        return Equation(tree, self.vocabulary)

    @property
    def trees(self) -> SimpleNamespace:
        """A template's holes by name, each an equation of its own arguments."""
        template, evaluate = self.vocabulary.template, self.vocabulary.evaluate
        if template is None:
            raise AttributeError("Only the equation of a template has `trees`.")
        plain = replace(
            self.vocabulary,
            template=None,
            columns=None,
            table=None,
            evaluate=evaluate and partial(evaluate, template=False),
        )
        holes = SimpleNamespace()
        for name, tree in template.split(split_forest(self.tree))[0].items():
            arguments = [argument_name(i) for i in range(template.expressions[name])]
            setattr(holes, name, Equation(tree, replace(plain, variable_names=arguments)))
        return holes

    @cached_property
    def program(self) -> Program:
        self._require_formula()
        return compile_tree(self.tree, self.vocabulary)

    @property
    def needs_julia(self) -> bool:
        """Whether the equation has a part that Python has no formula for."""
        return not self.vocabulary.has_formulas or bool(self.program.opaque)

    @cached_property
    def variables(self) -> list[int]:
        """Those that a table must have for the equation to be evaluated."""
        if self.vocabulary.has_formulas:
            return sorted(step.subject for step in self.program.steps if step.kind == "variable")
        # Julia's template may read any column, and a constant of a custom type needs some cell.
        read = [] if self.vocabulary.template else [n[1] for n in self.tree if n[0] == "x"]
        return sorted(set(read) or range(len(self.vocabulary.variable_names)))

    def __call__(self, X: Any) -> NDArray[Any]:
        """The value on each row of ``X``; NaN where it is not defined or reads a blank."""
        return self.on_columns(_columns(X, self.vocabulary, self.variables), len(X))

    def on_table(self, table: NDArray[Any]) -> NDArray[Any]:
        """The values on a table that has been read, as the engine takes it."""
        return self.on_columns(dict(enumerate(table.T)), len(table))

    def on_columns(self, columns: Mapping[int, NDArray[Any]], rows: int) -> NDArray[Any]:
        """The values, given a column for each of the `variables`."""
        vocabulary = self.vocabulary
        if not (self.needs_julia and vocabulary.evaluate):
            return self.in_numpy(columns, rows)[0]
        read = {i: columns[i] for i in self.variables}
        table, is_complete = vocabulary.table_of(read, rows), complete_rows(read.values(), rows)
        if is_complete.all():
            return vocabulary.evaluate(self.tree, table)
        # A user's operator may give a number for NaN.
        values = np.full(rows, np.nan, vocabulary.dtype)
        if is_complete.any():
            values[is_complete] = vocabulary.evaluate(self.tree, table[is_complete])
        return values

    def in_numpy(self, columns: Mapping[int, NDArray[Any]], rows: int) -> tuple[NDArray[Any], bool]:
        """The values, and whether all are defined."""
        functions, dtype = self._numpy_functions, self.vocabulary.dtype
        return predict(self.program, columns, rows, self.values, functions, dtype)

    def julia_form(self) -> tuple[dict[str, Any], Tree] | None:
        """The description and the tree from which `jl` makes this equation an expression."""
        vocabulary = self.vocabulary
        if vocabulary.language is None:
            return None
        own: dict[str, Any] = {"variable_names": list(vocabulary.variable_names)}
        if vocabulary.template is None:
            own["template"] = None
        return {**vocabulary.language, **own}, self.tree

    @cached_property
    def _numpy_functions(self) -> Mapping[str, Formula]:
        if not self.program.opaque:
            return {}
        return mapped_functions(self.program, self.vocabulary, "numpy", {})

    def sympy(self) -> Any:
        self._require_formula()
        return to_sympy(self.tree, self.values, self.vocabulary)

    def pytorch(self) -> Any:
        return EquationModule(self.text(), self.program, self.values, self.vocabulary)

    def jax(self) -> dict[str, Any]:
        return to_jax(self.program, self.values, self.vocabulary)

    def _require_formula(self) -> None:
        if not self.vocabulary.has_formulas:
            cause = "a template that is not plain arithmetic"
            raise ValueError(
                f"A model with {cause if self.vocabulary.is_numeric else 'a type_spec'} "
                "does not support sympy, LaTeX, PyTorch or JAX export. Use `predict`, "
                "or the text in the `equation` column of `equations_`."
            )


def _columns(X: Any, vocabulary: Vocabulary, variables: list[int]) -> dict[int, NDArray[Any]]:
    """One array for each of the `variables`, found as `predict` finds it. A blank becomes NaN."""

    def convert(table: Any, argument: str) -> NDArray[Any]:
        if not vocabulary.is_numeric:
            return cell_table(table, argument)
        numbers = as_numbers(table, argument)
        if numbers.ndim != 2:
            raise ValueError(f"`X` must be a table, but its shape is {numbers.shape}.")
        if numbers.dtype.kind == "c" and np.dtype(vocabulary.dtype).kind != "c":
            raise ValueError("`X` is complex, and the model was fitted on real numbers.")
        cast = numbers.astype(vocabulary.dtype, copy=False)
        check_integers(cast, table, argument)
        return cast

    shape = X.shape if hasattr(X, "shape") else cell_table(X, "X").shape
    columns = vocabulary.columns_for(shape)
    if columns.clocks and isinstance(X, np.ndarray) and X.dtype.kind in "fc":
        # As for the other exports, an array of floats has its times counted already.
        columns = replace(columns, clocks=None)
    views = columns.views(X, "X", variables) if vocabulary.is_numeric else None
    found = columns.read(X, "X", convert, variables).T if views is None else views
    return dict(zip(variables, found, strict=True))
