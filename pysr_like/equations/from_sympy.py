"""Any SymPy expression as a JAX function or a PyTorch module, with its floats as parameters."""

from collections.abc import Mapping, Sequence
from typing import Any

import sympy

from .equation import Equation
from .vocabulary import Vocabulary


def sympy2jax(
    expression: Any,
    symbols_in: Sequence[Any],
    selection: Sequence[int] | None = None,
    extra_jax_mappings: Mapping[Any, Any] | None = None,
) -> tuple[Any, Any]:
    """Give `f(X, parameters)` and the parameters. `selection` has each symbol's column of `X`."""
    export = _equation(expression, symbols_in, selection, jax_mappings=extra_jax_mappings).jax()
    return export["callable"], export["parameters"]


def sympy2torch(
    expression: Any,
    symbols_in: Sequence[Any],
    selection: Sequence[int] | None = None,
    extra_torch_mappings: Mapping[Any, Any] | None = None,
) -> Any:
    """Give a `torch.nn.Module`. `selection` has each symbol's column of `X`."""
    mappings = extra_torch_mappings
    return _equation(expression, symbols_in, selection, torch_mappings=mappings).pytorch()


def _equation(expression: Any, symbols: Sequence[Any], selection: Any, **mappings: Any) -> Equation:
    """One call, of an operator that is the whole expression, on the symbols and the floats."""
    nodes = sympy.preorder_traversal(expression)
    floats = list(dict.fromkeys(node for node in nodes if node.is_Float))
    leaves = [*symbols, *floats]

    def formula(*arguments: Any) -> Any:
        return expression.xreplace(dict(zip(leaves, arguments, strict=True)))

    tree = [["x", i] for i in range(len(symbols))] + [["c", float(value)] for value in floats]
    vocabulary = Vocabulary(
        [str(symbol) for symbol in symbols],
        columns=list(range(len(symbols)) if selection is None else selection),
        sympy_mappings={"expression": formula},
        **mappings,
    )
    return Equation([*tree, ["f", "expression", len(leaves)]], vocabulary)
