"""The names in `Main` that source and Python objects use, from which their journal is cut."""

import contextlib
from collections.abc import Sequence
from typing import Any

from .errors import JuliaError
from .journalling import Excerpt, has_effects, record, statements
from .pool import lease
from .references import references
from .schema import Recipe


def free_names(shared: list[str], others: list[str], threads: int | None = None) -> set[str]:
    """The globals that Julia sources use. All of them see what the `shared` ones define."""
    if not shared and not others:
        return set()
    with lease(threads) as engine:
        return set(engine.call("free_names", shared=shared, others=others))


def python_names(value: Any) -> list[str]:
    """The globals that a Python object may use through `jl`."""
    names, strings = references(value)
    # juliacall spells `push!` as `push_b`.
    names |= {f"{name[:-2]}!" for name in names if name.endswith("_b")}
    return sorted(names | free_names([], sorted(strings)))


def with_effects(entries: Sequence[Recipe], threads: int | None) -> Sequence[Recipe]:
    """Version 0.2 saved whole sessions, without effects. Running one again finds those."""
    if has_effects(entries):
        return entries
    found: list[Recipe] = []
    last_statements: dict[str, Recipe] = {}

    def renewed(recipe: Recipe) -> Recipe:
        if "operands" not in recipe:
            return recipe
        known = last_statements.get(recipe["id"])
        return known or {**recipe, "operands": list(map(renewed, recipe["operands"]))}

    with lease(threads, Excerpt([], None)) as engine:
        for entry in entries:
            for statement in statements(engine, renewed(entry)):
                # One that no longer runs may be unrelated. If not, the source that uses it says so.
                with contextlib.suppress(JuliaError):
                    record(engine, statement)
                    found.append(statement)
                    last_statements[entry["id"]] = statement
    return found
