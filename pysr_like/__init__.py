"""Give it a table, get the equations behind it.

    estimators/   the scikit-learn classes, and the flow of a fit
    specs/        templates and value types
    options/      the parameters, in groups, each with its checks
    data/         the user's tables and units
    run/          the loop of steps: limits, checkpoints, progress, clusters
    engine/       Julia in a child process, the schema of its messages, and `jl`
    equations/    the text and values of a tree; export/ has its other forms
    report/       the printed answer, tables of constants and rivals, diagnosis and plots
    pysr_compat/  all that exists only because PySR has it

Names are imported on first use, so that the engine's process loads no pandas or scikit-learn.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .moved import Redirect

if TYPE_CHECKING:
    from .engine import jl
    from .estimators.classifier import PySRClassifier
    from .estimators.dynamics import PySRDynamics
    from .estimators.regressor import PySRRegressor
    from .estimators.transformer import PySRTransformer
    from .export.from_sympy import sympy2jax, sympy2torch
    from .pysr_compat.inert import NoEffectWarning
    from .pysr_compat.julia_helpers import load_all_packages
    from .run import TensorBoardLoggerSpec
    from .specs import ExpressionSpec, TemplateExpressionSpec, TypeSpec

__version__ = "0.4.0"

__all__ = [
    "ExpressionSpec",
    "NoEffectWarning",
    "PySRClassifier",
    "PySRDynamics",
    "PySRRegressor",
    "PySRTransformer",
    "TemplateExpressionSpec",
    "TensorBoardLoggerSpec",
    "TypeSpec",
    "jl",
    "load_all_packages",
    "sympy2jax",
    "sympy2torch",
]

_NAMES = {
    "engine": "jl",
    "estimators.classifier": "PySRClassifier",
    "estimators.dynamics": "PySRDynamics",
    "estimators.regressor": "PySRRegressor",
    "estimators.transformer": "PySRTransformer",
    "export.from_sympy": "sympy2jax sympy2torch",
    "run": "TensorBoardLoggerSpec",
    "specs": "ExpressionSpec TemplateExpressionSpec TypeSpec",
    "pysr_compat.abstract_specs": "AbstractExpressionSpec AbstractLoggerSpec",
    "pysr_compat.functions": "best best_callable best_row best_tex install pysr",
    "pysr_compat.inert": "NoEffectWarning",
    "pysr_compat.julia_helpers": "load_all_packages",
    "pysr_compat.julia_import": "SymbolicRegression",
}
_HOMES = {name: home for home, names in _NAMES.items() for name in names.split()}

sys.meta_path.insert(0, Redirect())


def __getattr__(name: str) -> Any:
    home = "pysr_compat.inert" if name.endswith(("Mutation", "Plugin")) else _HOMES.get(name)
    if home is None:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{home}", __name__), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
