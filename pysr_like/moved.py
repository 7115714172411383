"""Other paths by which modules are imported: PySR's, and those that saved models name."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# A pickle names each class by the module that held it, so no row may ever be removed.
PATHS = {
    # PySR's
    "julia_helpers": "pysr_compat.julia_helpers",
    "julia_import": "pysr_compat.julia_import",
    "plugins": "pysr_compat.inert",
    # Version 0.2's. A folder's modules follow it.
    "analysis": "report",
    "analysis.mixin": "estimators.analysis",
    "equations.from_sympy": "export.from_sympy",
    "equations.jax_export": "export.jax_export",
    "equations.latex": "export.latex",
    "equations.results": "estimators.results",
    "equations.symbolic": "export.symbolic",
    "equations.torch_export": "export.torch_export",
    "estimator": "estimators.regressor",
    "model": "estimators",
    "options.tuning": "pysr_compat.inert",
    "python_loss": "engine.python_loss",
    "remote": "estimators.remote",
    "saving": "estimators.saving",
    "tables": "data",
    "templates": "specs.templates",
    "type_spec": "specs.type_spec",
    "units": "data.units",
}


class Redirect:
    """An import hook that answers for those paths with the module itself."""

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        package, _dot, path = name.partition(".")
        if package != __package__:
            return None
        folder, _dot, rest = path.partition(".")
        target = PATHS.get(path) or (folder in PATHS and f"{PATHS[folder]}.{rest}")
        if not target:
            return None
        return ModuleSpec(name, self, loader_state=f"{package}.{target}")  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        sys.modules[module.__name__] = import_module(module.__spec__.loader_state)
