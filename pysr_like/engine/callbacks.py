"""Python functions assigned through `jl`, which run in the engine on copies of their variables.

A fit sends the copies afresh when it starts, and brings their changes back when it ends.
"""

import contextlib
import inspect
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType
from typing import Any

import numpy as np

from .journalling import session
from .process import Engine
from .wire import Pickled


@dataclass
class _Callback:
    function: FunctionType
    # The journal's entry for the assignment.
    entry: str
    # As the engine was given them. The function's is None once the engine's copy has changed.
    pickled: bytes | None
    variables: dict[str, bytes]


_assigned: dict[str, _Callback] = {}


def note_assignment(name: str, value: Any) -> None:
    """Call this when the last entry of the journal has set a name in `Main`."""
    _assigned.pop(name, None)
    if _is_copied(value):
        _assigned[name] = _Callback(value, session[-1]["id"], Pickled.of(value), _variables(value))


def send_changes(assign: Callable[[str, Any], None]) -> None:
    """Assign again each function that refers to something that has changed."""
    for name, callback in _in_force().items():
        # What has ceased to be picklable must not fail a fit that may never call it.
        with contextlib.suppress(pickle.PicklingError, TypeError):
            if Pickled.of(callback.function) != callback.pickled:
                assign(name, callback.function)


def fetch_changes(engine: Engine) -> None:
    for name, callback in _in_force().items():
        if callback.variables and callback.entry in engine.replayed:
            in_engine = pickle.loads(engine.call("variables", name=name))
            for variable, value in in_engine.items():
                if value != callback.variables.get(variable, value):
                    _update(callback.function, variable, pickle.loads(value))
                    callback.pickled = None


def pickled_variables(function: Any) -> bytes:
    """This runs in the engine."""
    return pickle.dumps(_variables(function) if _is_copied(function) else {})


def _is_copied(value: Any) -> bool:
    """A function that can be imported is not: the engine imports its module afresh."""
    is_function = isinstance(value, FunctionType)
    return is_function and (value.__module__ == "__main__" or "<" in value.__qualname__)


def _in_force() -> dict[str, _Callback]:
    entries = {recipe["id"] for recipe in session}
    return {name: callback for name, callback in _assigned.items() if callback.entry in entries}


def _variables(function: FunctionType) -> dict[str, bytes]:
    """The plain data that a function names. A Julia object must never reach the parent."""
    try:
        found = inspect.getclosurevars(function)
    except ValueError:  # One of its variables has no value yet.
        return {}
    named = {**found.globals, **found.nonlocals}
    return {name: pickle.dumps(value) for name, value in named.items() if _is_plain(value)}


def _is_plain(value: Any) -> bool:
    if isinstance(value, dict):
        return _is_plain(list(value.items()))
    if isinstance(value, list | tuple | set):
        return all(map(_is_plain, value))
    if isinstance(value, np.ndarray | np.generic):
        return not value.dtype.hasobject
    return isinstance(value, int | float | complex | str | None)


def _update(function: FunctionType, name: str, new: Any) -> None:
    """In place where possible, since other names may stand for the same object."""
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    old = cells[name].cell_contents if name in cells else function.__globals__[name]
    if isinstance(old, dict | set) and type(old) is type(new):
        old.clear()
        old.update(new)
    elif isinstance(old, list) and isinstance(new, list):
        old[:] = new
    elif type(old) is type(new) is np.ndarray and (old.shape, old.dtype) == (new.shape, new.dtype):
        old[...] = new
    elif name in cells:
        cells[name].cell_contents = new
    else:
        function.__globals__[name] = new
