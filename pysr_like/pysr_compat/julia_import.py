"""The module from which some of PySR's scripts import `jl`."""

from ..engine import jl
from ..engine.proxy import JuliaValue as AnyValue
from ..engine.proxy import unevaluated

SymbolicRegression = unevaluated(jl, "SymbolicRegression")

__all__ = ["AnyValue", "SymbolicRegression", "jl"]
