"""Equations as SymPy expressions. Names become symbols directly, never by parsing."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import sympy

from ..equations.operators import Formula
from ..equations.program import Program, Step, compile_tree
from ..equations.text import constant_names
from ..equations.tree import Tree
from ..equations.vocabulary import Vocabulary
from .level_table import LevelTable


def to_sympy(tree: Tree, constants: Sequence[Any], vocabulary: Vocabulary) -> Any:
    program = compile_tree(tree, vocabulary, keep=vocabulary.sympy_mappings or ())
    dtype = np.dtype(vocabulary.dtype)

    def compute(step: Step, arguments: list[Any]) -> Any:
        match step.kind:
            case "variable":
                return sympy.Symbol(str(vocabulary.variable_names[step.subject]))
            case "constant":
                return _number(dtype.type(constants[step.subject]))
            case "by_level":
                name = constant_names(tree, vocabulary)[step.subject]
                categories = vocabulary.categories[program.column_of(step)]
                return LevelTable(
                    name, arguments[0].name, categories, constants[step.subject]
                ).call()
            case "literal":
                value = complex(step.subject)
                is_whole = value.imag == 0 and value.real.is_integer()
                if is_whole and abs(value) < 1e6:
                    return sympy.Integer(value.real)
                return _number(value)
            case "opaque":
                return _apply_opaque(step.subject, arguments, vocabulary)
        return step.operator.symbolic(sympy, *arguments)

    return program.run(compute)[program.result]


def mapped_functions(
    program: Program,
    vocabulary: Vocabulary,
    library: str,
    mappings: Mapping[Any, Formula],
) -> dict[str, Formula]:
    """The opaque operators as functions in an array library, from the user's mappings.

    ``mappings`` is keyed by SymPy functions or their names.
    """
    given = {getattr(key, "__name__", key): value for key, value in mappings.items()}
    functions = {}
    for name, arity in program.opaque.items():
        arguments = [sympy.Dummy() for _ in range(arity)]
        expression = _apply_opaque(name, arguments, vocabulary)
        unknown = expression.atoms(sympy.core.function.AppliedUndef)
        if name in given:
            functions[name] = given[name]
        elif all(call.name in given for call in unknown):
            modules = [given, *(["scipy"] if library == "numpy" else []), library]
            functions[name] = sympy.lambdify(arguments, expression, modules)
        else:
            native = "" if library == "numpy" else f", or in extra_{library}_mappings"
            raise ValueError(
                f"The operator {name!r} has no formula outside Julia. Give it one, as "
                f"in extra_sympy_mappings={{{name!r}: lambda x: ...}}{native}."
            )
    return functions


def _apply_opaque(name: str, arguments: list[Any], vocabulary: Vocabulary) -> Any:
    function = (vocabulary.sympy_mappings or {}).get(name) or sympy.Function(name)
    try:
        return sympy.sympify(function(*arguments), strict=True)
    except Exception as error:  # A user's mapping may raise anything.
        raise ValueError(
            f"extra_sympy_mappings[{name!r}] failed on SymPy's symbols ({error}). It must take "
            f"{len(arguments)} argument(s) and use SymPy's functions, such as sympy.sin and "
            "sympy.Piecewise, in place of NumPy's, math's or `if`."
        ) from error


def _number(value: Any) -> Any:
    if value.imag:
        return _number(value.real) + _number(value.imag) * sympy.I
    # Through its shortest text, a Float32's 0.1 stays 0.1.
    return sympy.Float(float(str(value.real)))
