"""Formulas in Python syntax: their values, and their size in the benchmark's operators."""

import ast
from collections.abc import Callable, Sequence

import numpy as np
import sympy
from numpy.typing import NDArray

Array = NDArray[np.float64]
Function = Callable[[Array], Array]

BINARY_OPERATORS = ["+", "-", "*", "/"]
UNARY_OPERATORS = ["square", "sqrt", "exp", "log", "sin", "cos", "tanh", "asin"]


def parse(formula: str, names: Sequence[str]) -> sympy.Expr:
    """Read a formula in which names such as `I` and `gamma` are plain variables."""
    scope = {"square": lambda x: x**2, **{name: sympy.Symbol(name) for name in names}}
    return sympy.sympify(formula, locals=scope)


def as_function(formula: str | sympy.Expr, names: Sequence[str]) -> Function:
    """A function of a table with one column per name. It is NaN outside its domain."""
    expression = parse(formula, names) if isinstance(formula, str) else formula
    compiled = sympy.lambdify([sympy.Symbol(name) for name in names], expression)

    def values(X: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(compiled(*X.T), dtype=float) + np.zeros(len(X))

    return values


def size(formula: str, names: Sequence[str]) -> int:
    """Nodes in the formula as written, once the constants of each sum or product merge."""
    return _size(ast.parse(formula, mode="eval").body, set(names))


def _size(node: ast.expr, names: set[str]) -> int:
    if isinstance(node, ast.Name) or _is_constant(node, names):
        return 1
    if isinstance(node, ast.Call):
        return 1 + _size(node.args[0], names)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow):
        return _power_size(node.left, node.right, names)
    is_sum = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)
    parts = _terms(node) if is_sum else _factors(node)
    varying = [part for part in parts if not _is_constant(part, names)]
    constant_nodes = 2 if len(varying) < len(parts) else 0
    return sum(_size(part, names) + 1 for part in varying) - 1 + constant_nodes


def _power_size(base: ast.expr, exponent: ast.expr, names: set[str]) -> int:
    inner = _size(base, names)
    if _is_constant(base, names):
        return 3 + _size(exponent, names)
    if not _is_constant(exponent, names):
        return 3 + inner + _size(exponent, names)
    by_logarithm = inner + 4
    by_roots_and_squares = {
        0.25: inner + 2,
        0.5: inner + 1,
        1.5: 2 * inner + 2,
        2.0: inner + 1,
        3.0: 2 * inner + 2,
        4.0: inner + 2,
    }
    power = float(sympy.sympify(ast.unparse(exponent)))
    return by_roots_and_squares.get(power, by_logarithm)


def _terms(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        return _terms(node.left) + _terms(node.right)
    return [node]


def _factors(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Div):
        return _factors(node.left) + _factors(node.right)
    if isinstance(node, ast.UnaryOp):
        return [ast.Constant(-1), *_factors(node.operand)]
    return [node]


def _is_constant(node: ast.expr, names: set[str]) -> bool:
    return not any(isinstance(n, ast.Name) and n.id in names for n in ast.walk(node))
