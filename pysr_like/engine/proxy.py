"""`jl`: Julia's `Main`, as juliacall offers it, though Julia runs in another process."""

import os
import re
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from . import callbacks, wire
from .journalling import (
    Excerpt,
    cook,
    journal,
    links_in,
    names_in,
    needed,
    record,
    session,
    statements,
    within,
)
from .needs import python_names
from .pool import lease
from .schema import Cooked, Recipe

# The journal has one order, whichever threads add to it.
_lock = threading.RLock()

# Python's and IPython's probes, which must not start Julia.
_PROBE = re.compile(r"__.*__|_(repr|ipython)_.*")


class JuliaValue:
    """A value that stays in the engine. Numbers, strings and numeric arrays are copied instead."""

    _recipe: Recipe
    _changes_state: bool

    def __init__(self, recipe: Recipe, changes_state: bool = False) -> None:
        vars(self).update(_recipe=recipe, _changes_state=changes_state)

    def seval(self, source: str) -> Any:
        """Evaluate Julia source in this module and return its last value."""
        return _do("seval", self, source, journalled=True)

    def __getattr__(self, name: str) -> Any:
        # juliacall spells `push!` as `push_b`.
        spellings = [] if _PROBE.fullmatch(name) else [name, re.sub(r"_b$", "!", name)]
        for spelling in spellings:
            if _do("has", self, spelling):
                value = _do("get", self, spelling)
                if spelling.endswith("!") or spelling in ("include", "eval"):
                    return JuliaValue(value._recipe, changes_state=True)
                return value
        raise AttributeError(f"Julia has no `{name}` here")

    def __setattr__(self, name: str, value: Any) -> None:
        with _lock:
            _do("set", self, name, value, journalled=True)
            if self is jl:
                callbacks.note_assignment(name, value)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return _do("call", self, arguments, tuple(keywords.items()), journalled=self._changes_state)

    def __getitem__(self, key: Any) -> Any:
        return _do("item", self, key)

    def __iter__(self) -> Iterator[Any]:
        items = _do("collect", self)
        return (items[position] for position in range(len(items)))

    def __len__(self) -> int:
        return _do("length", self)

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        return _do("equal", self, other) is True

    def __repr__(self) -> str:
        return "Julia: Main" if self is jl else f"Julia: {_do('show', self)}"

    def __deepcopy__(self, _: Any) -> JuliaValue:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        needs = needed(journal(self._recipe.get("needs", ())), names_in(self._recipe))
        return _revive, (self._recipe | {"needs": needs} if needs else self._recipe,)


def refresh_callbacks(names: Iterable[str], earlier: Sequence[Recipe]) -> None:
    """Bring the Python functions that `names` rest on up to date with their variables."""

    def assign(functions: dict[str, Any]) -> None:
        together = _Together(functions.values())
        _do("set_functions", list(functions), together, journalled=True)

    with _lock:
        callbacks.send_changes(links_in(journal(earlier), names), assign)


class _Together(list[Any]):
    """Objects that cross in one pickle, and arrive as a list."""

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def source_for(value: JuliaValue) -> str:
    """Julia source for a value: its name in `Main`, which it is given if it has none."""
    if name := _do("name", value):
        return str(name)
    name = "jl_value_" + value._recipe.get("id", "").replace(".", "_")
    if not any(name in entry["effects"]["writes"] for entry in session):
        setattr(jl, name, value)
    return name


def unevaluated(owner: Any, name: str) -> Any:
    """`owner.name`, without starting Julia to see that it is there."""
    if isinstance(owner, JuliaValue):
        return JuliaValue(_action("get", owner, name))
    return getattr(owner, name)


def _recipe_for(value: Any) -> Recipe:
    if isinstance(value, JuliaValue):
        return value._recipe
    if type(value) in (tuple, list):
        return _action(type(value).__name__, *value)
    if type(value) is dict:
        return _action("dict", *value.items())
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufc":
        return {"kind": "plain", "value": value.copy()}
    if value is None or isinstance(value, int | float | complex | str | np.number | np.bool_):
        return {"kind": "plain", "value": value}
    # An equation of a fit.
    if form := getattr(type(value), "julia_form", None) and value.julia_form():
        return _action("equation") | {"operands": [{"kind": "plain", "value": v} for v in form]}
    return {"kind": "python", "value": wire.Pickled.of(value), "names": python_names(value)}


def _action(kind: str, *operands: Any) -> Recipe:
    return {"kind": kind, "id": os.urandom(8).hex(), "operands": list(map(_recipe_for, operands))}


def _do(kind: str, *operands: Any, journalled: bool = False) -> Any:
    recipe = _action(kind, *operands)
    with _lock:
        # A handle from another process brings the definitions that it rests on.
        for needs in (part["needs"] for part in within(recipe) if "needs" in part):
            known = {entry["id"] for entry in session}
            session.extend(entry for entry in needs if entry["id"] not in known)
        # What a loaded model has defined must not enter the effects of this session.
        with lease(journal=Excerpt(session, None) if journalled else session) as engine:
            if not journalled:
                reply = cook(engine, recipe)
            for statement in statements(engine, recipe) if journalled else ():
                reply, recipe = record(engine, statement), statement
                session.append(statement)
    return JuliaValue(recipe) if "kept" in reply else _untagged(reply)


def _untagged(reply: Cooked) -> Any:
    return tuple(map(_untagged, reply["tuple"])) if "tuple" in reply else reply["plain"]


def _revive(recipe: Recipe) -> Any:
    if recipe["kind"] == "main":
        return jl
    if isinstance(jl, JuliaValue):
        return JuliaValue(recipe)
    return jl.LawSearchBridge.revive(b"".join(wire.pack(recipe)))


def _main() -> Any:
    juliacall = sys.modules.get("juliacall")
    if juliacall and juliacall.CONFIG.get("in_engine"):
        return juliacall.Main
    return JuliaValue({"kind": "main"})


jl = _main()
