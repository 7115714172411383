"""Julia, in child processes that are kept warm. Importing this starts none."""

import os

# Ahead of the imports, which would fail with an error that hides the cause.
if not hasattr(os, "register_at_fork"):
    raise ImportError("pysr_like does not run on Windows itself: install and run it inside WSL.")

from .callbacks import fetch_changes
from .errors import EngineError, EngineLost, JuliaError
from .journalling import journal
from .pool import default_threads, lease, warm_up
from .process import Engine
from .proxy import jl, refresh_callbacks
from .wire import Pickled

__all__ = [
    "Engine",
    "EngineError",
    "EngineLost",
    "JuliaError",
    "Pickled",
    "default_threads",
    "fetch_changes",
    "jl",
    "journal",
    "lease",
    "refresh_callbacks",
    "warm_up",
]
