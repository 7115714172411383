"""Julia, in child processes that are kept warm. Importing this starts none."""

from .errors import EngineError, EngineLost
from .pool import default_threads, journal, lease, warm_up
from .process import Engine
from .wire import Pickled

__all__ = [
    "Engine",
    "EngineError",
    "EngineLost",
    "Pickled",
    "default_threads",
    "journal",
    "lease",
    "warm_up",
]
