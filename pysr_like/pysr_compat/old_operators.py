"""Operators that early versions of PySR wrote to their CSV files."""

from ..engine.schema import CompiledOperator, PlainTree

_ABS = [["x", 0], ["f", "abs", 1]]
BODIES: dict[str, PlainTree] = {
    **{f"{f}_abs": [*_ABS, ["f", f, 1]] for f in ("sqrt", "log", "log2", "log10", "log1p")},
    "pow_abs": [*_ABS, ["x", 1], ["f", "^", 2]],
}


def used_in(text: str, known: list[CompiledOperator]) -> list[CompiledOperator]:
    """Those that the text calls, and that the user has not defined."""
    names = {operator["name"] for operator in known}
    return [
        {"name": name, "arity": 1 + (name == "pow_abs"), "builtin": False, "body": body}
        for name, body in BODIES.items()
        if name not in names and f"{name}(" in text
    ]
