"""Give it a table, get the equations behind it.

Names are imported on first use, so that the engine's process loads no pandas or scikit-learn.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .engine import jl
    from .estimator import PySRRegressor
    from .export.from_sympy import sympy2jax, sympy2torch
    from .julia_helpers import load_all_packages
    from .options.tuning import NoEffectWarning
    from .run import TensorBoardLoggerSpec
    from .templates import ExpressionSpec, TemplateExpressionSpec
    from .type_spec import TypeSpec

__version__ = "0.2.0"

__all__ = [
    "ExpressionSpec",
    "NoEffectWarning",
    "PySRRegressor",
    "TemplateExpressionSpec",
    "TensorBoardLoggerSpec",
    "TypeSpec",
    "jl",
    "load_all_packages",
    "sympy2jax",
    "sympy2torch",
]

_HOMES = {
    "ExpressionSpec": "templates",
    "NoEffectWarning": "options.tuning",
    "PySRRegressor": "estimator",
    "TemplateExpressionSpec": "templates",
    "TensorBoardLoggerSpec": "run",
    "TypeSpec": "type_spec",
    "jl": "engine",
    "SymbolicRegression": "julia_import",
    "load_all_packages": "julia_helpers",
    "sympy2jax": "export.from_sympy",
    "sympy2torch": "export.from_sympy",
}


def __getattr__(name: str) -> Any:
    home = "options.tuning" if name.endswith(("Mutation", "Plugin")) else _HOMES.get(name)
    if home is None:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{home}", __name__), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
