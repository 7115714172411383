"""Julia, in child processes that are kept warm. Importing this starts none."""

from . import callbacks
from .errors import EngineError, EngineLost, JuliaError
from .journalling import journal
from .pool import default_threads, lease, warm_up
from .process import Engine
from .proxy import jl
from .wire import Pickled

__all__ = [
    "Engine",
    "EngineError",
    "EngineLost",
    "JuliaError",
    "Pickled",
    "callbacks",
    "default_threads",
    "jl",
    "journal",
    "lease",
    "warm_up",
]
