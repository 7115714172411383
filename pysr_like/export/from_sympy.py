"""Any SymPy expression as a JAX function or a PyTorch module, with its floats as parameters."""

from collections.abc import Mapping, Sequence
from typing import Any

lazy import sympy

from ..equations.equation import Equation
from ..equations.operators import is_builtin
from ..equations.tree import Node
from ..equations.vocabulary import Vocabulary

_OUR_NAMES = {"Add": "+", "Mul": "*", "Pow": "^", "ceiling": "ceil"}
_RECIPROCALS = {"cot": "tan", "sec": "cos", "csc": "sin", "coth": "tanh", "sech": "cosh"}


def sympy2jax(
    expression: Any,
    symbols_in: Sequence[Any],
    selection: Sequence[int] | None = None,
    extra_jax_mappings: Mapping[Any, Any] | None = None,
) -> tuple[Any, Any]:
    """Give `f(X, parameters)` and the parameters. `selection` has each symbol's column of `X`."""
    export = _equation(expression, symbols_in, selection, extra_jax_mappings or {}).jax()
    return export["callable"], export["parameters"]


def sympy2torch(
    expression: Any,
    symbols_in: Sequence[Any],
    selection: Sequence[int] | None = None,
    extra_torch_mappings: Mapping[Any, Any] | None = None,
) -> Any:
    """Give a `torch.nn.Module`. `selection` has each symbol's column of `X`."""
    return _equation(expression, symbols_in, selection, extra_torch_mappings or {}).pytorch()


def _equation(
    expression: Any, symbols: Sequence[Any], selection: Any, mappings: Mapping[Any, Any]
) -> Equation:
    if unknown := expression.free_symbols - set(symbols):
        raise ValueError(f"`symbols_in` lacks {', '.join(sorted(map(str, unknown)))}.")
    others: dict[str, Any] = {}

    def tree(part: Any) -> list[Node]:
        kind = type(part).__name__
        if part.is_Symbol:
            return [["x", list(symbols).index(part)]]
        if part.is_number:
            return [["c" if part.is_Float else "literal", float(part)]]
        if part.func not in mappings:
            name = _OUR_NAMES.get(kind, kind.lower())
            first, *rest = part.args
            if kind == "sinc":  # Ours has a factor of π.
                return [*tree(first / sympy.pi), ["f", name, 1]]
            if kind == "Heaviside":
                step = sympy.sign(first)
                return tree((step**2 + step) / 2 + rest[0] * (1 - step**2))
            if kind in _RECIPROCALS:
                return [*tree(first), ["f", _RECIPROCALS[kind], 1], ["f", "inv", 1]]
            if is_builtin(name, min(len(part.args), 2)):
                calls = [node for other in rest for node in (*tree(other), ["f", name, 2])]
                return tree(first) + (calls or [["f", name, 1]])
        # The rest is left to SymPy's own printers and the user's mappings.
        leaves = [*symbols, *sorted(part.atoms(sympy.Float))]
        name = f"{kind} {len(others)}"
        others[name] = lambda *given: part.xreplace(dict(zip(leaves, given, strict=True)))
        return [*(node for leaf in leaves for node in tree(leaf)), ["f", name, len(leaves)]]

    vocabulary = Vocabulary(
        [str(symbol) for symbol in symbols],
        columns=list(range(len(symbols)) if selection is None else selection),
        sympy_mappings=others,
        torch_mappings=mappings,
        jax_mappings=mappings,
    )
    return Equation(tree(expression), vocabulary)
