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
class _Shipment:
    """The functions as a fit last sent them: the journal's entry, and a hash of each variable."""

    entry: str
    pickled: Pickled
    hashes: dict[str, dict[str, str]]


# By name, each function and the journal's entry for its assignment.
_assigned: dict[str, tuple[FunctionType, str]] = {}
# The one that the engines still hold unchanged, if any.
_shipments: list[_Shipment] = []


def note_assignment(name: str, value: Any) -> None:
    """Call this when the last entry of the journal has set a name in `Main`."""
    _assigned.pop(name, None)
    _shipments.clear()
    if _is_copied(value):
        _assigned[name] = value, session[-1]["id"]


def send_changes(assign: Callable[[list[str], Pickled], None]) -> None:
    """Assign all the functions again, in one pickle so that they share their variables."""
    functions = _in_force()
    # What has ceased to be picklable must not fail a fit that may never call it.
    with contextlib.suppress(pickle.PicklingError, TypeError):
        pickled = Pickled.of(list(functions.values()))
        if functions and not any(sent.pickled == pickled for sent in _shipments):
            assign(list(functions), pickled)
            hashes = {name: _hashes(function) for name, function in functions.items()}
            _shipments[:] = [_Shipment(session[-1]["id"], pickled, hashes)]


def fetch_changes(engine: Engine) -> None:
    for sent in [sent for sent in _shipments if sent.entry in engine.replayed]:
        for name, function in _in_force().items():
            hashes = sent.hashes[name]
            in_engine = pickle.loads(engine.call("variables", name=name)) if hashes else {}
            for variable in in_engine.keys() & hashes.keys():
                if _hash(in_engine[variable]) != hashes[variable]:
                    _update(function, variable, in_engine[variable])
                    # The user may undo the change here, and the engine would not know.
                    _shipments.clear()


def pickled_variables(function: Any) -> bytes:
    """This runs in the engine."""
    return pickle.dumps(_variables(function) if _is_copied(function) else {})


def _is_copied(value: Any) -> bool:
    """A function that can be imported is not: the engine imports its module afresh."""
    is_function = isinstance(value, FunctionType)
    return is_function and (value.__module__ == "__main__" or "<" in value.__qualname__)


def _in_force() -> dict[str, FunctionType]:
    entries = {recipe["id"] for recipe in session}
    return {name: function for name, (function, entry) in _assigned.items() if entry in entries}


def _variables(function: FunctionType) -> dict[str, Any]:
    """The plain data that a function names. A Julia object must never reach the parent."""
    try:
        found = inspect.getclosurevars(function)
    except ValueError:  # One of its variables has no value yet.
        return {}
    named = {**found.globals, **found.nonlocals}
    return {name: value for name, value in named.items() if _is_plain(value)}


def _hashes(function: FunctionType) -> dict[str, str]:
    return {name: _hash(value) for name, value in _variables(function).items()}


def _hash(value: Any) -> str:
    """Unlike its pickle, this is the same for a value that has been to another process."""
    import joblib

    return str(joblib.hash(value))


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
