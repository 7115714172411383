"""The record of what `jl` has defined, from which any engine can be brought to the same state."""

from collections.abc import Sequence
from typing import Any

from .errors import JuliaError
from .process import Engine

# Plain data that tells an engine how to make a value: see julia/bridge/src/wire/proxy.jl.
Recipe = dict[str, Any]

session: list[Recipe] = []


def journal(earlier: Sequence[Recipe] = ()) -> list[Recipe]:
    """What `jl` has done in this process, after an `earlier` journal such as a loaded model's."""
    known = {recipe["id"] for recipe in earlier}
    return [*earlier, *(recipe for recipe in session if recipe["id"] not in known)]


def can_replay(engine: Engine, entries: Sequence[Recipe]) -> bool:
    """Whether the engine has run nothing that could have redefined what `entries` define."""
    start = [recipe["id"] for recipe in entries[: len(engine.replayed)]]
    return not entries or start == engine.replayed


def cook(engine: Engine, recipe: Recipe) -> dict[str, Any]:
    reply = engine.call("jl", recipe=recipe)
    if "error" in reply:
        raise JuliaError(reply["error"])
    return reply
