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
lazy import joblib

from .dependencies import Link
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
_shipment: _Shipment | None = None


def note_assignment(name: str, value: Any) -> None:
    """Call this when the last entry of the journal has set a name in `Main`."""
    global _shipment
    _assigned.pop(name, None)
    _shipment = None
    if _is_copied(value):
        _assigned[name] = value, session[-1]["id"]


def send_changes(used: set[Link], assign: Callable[[dict[str, FunctionType]], None]) -> None:
    """Assign the functions that are `used` again, in one pickle so that they share variables."""
    global _shipment
    sent = {entry["id"] for entry in session if entry["kind"] == "set_functions"}
    writers = {link.name: link.writer for link in used if link.reader is None}
    functions = {
        name: function
        for name, (function, entry) in _assigned.items()
        if writers.get(name) == entry or writers.get(name) in sent
    }
    if not functions:
        return
    # What has ceased to be picklable must not fail a fit that may never call it.
    with contextlib.suppress(pickle.PicklingError, TypeError):
        pickled = Pickled.of(list(functions.values()))
        holders = {writers[name] for name in functions}
        if not (_shipment and _shipment.pickled == pickled and holders == {_shipment.entry}):
            assign(functions)
            hashes = {name: _hashes(function) for name, function in functions.items()}
            _shipment = _Shipment(session[-1]["id"], pickled, hashes)


def fetch_changes(engine: Engine) -> None:
    global _shipment
    sent = _shipment
    if sent is None or sent.entry not in engine.replayed:
        return
    for name, hashes in sent.hashes.items():
        in_engine = pickle.loads(engine.call("variables", name=name)) if hashes else {}
        for variable in in_engine.keys() & hashes.keys():
            if _hash(in_engine[variable]) != hashes[variable]:
                _update(_assigned[name][0], variable, in_engine[variable])
                # The user may undo the change here, and the engine would not know.
                _shipment = None


def pickled_variables(function: Any) -> bytes:
    """This runs in the engine."""
    return pickle.dumps(_variables(function) if _is_copied(function) else {})


def _is_copied(value: Any) -> bool:
    """A function that can be imported is not: the engine imports its module afresh."""
    is_function = isinstance(value, FunctionType)
    return is_function and (value.__module__ == "__main__" or "<" in value.__qualname__)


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
