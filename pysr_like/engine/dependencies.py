"""Which entries of a journal some names rest on: a backward slice over their effects."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .schema import Effects


class Link(NamedTuple):
    """When the entry `reader` ran, or at the end if it is None, `name` rested on `writer`."""

    reader: str | None
    name: str
    writer: str


def as_operator(name: str) -> str:
    """Stands for a function of `Main`'s own that hides a built-in operator, if there is one."""
    return f"{name}()"


def links(history: Sequence[tuple[str, Effects]], names: Iterable[str]) -> set[Link]:
    """Two histories with the same links give `names` the same meaning."""
    writers = _writers(history)
    ids: list[str | None] = [*(entry for entry, _ in history), None]
    end = len(history)
    found: set[Link] = set()
    # A name, when its value was taken, and when the functions in that value are called.
    waiting = [(name, end, end) for name in names]
    seen = set(waiting)
    while waiting:
        name, taken, called = waiting.pop()
        for part, positions in writers.get(name, {}).items():
            # A function has all its methods, even those that were added after it was taken.
            moment = taken if part == name else called
            if not (count := bisect_left(positions, moment)):
                continue
            position = positions[count - 1]
            writer, effects = history[position]
            found.add(Link(ids[moment], name, writer))
            needs = [(read, position, position) for read in effects["reads"]]
            if not effects["only_data"]:
                needs += [(read, position, called) for read in effects["reads"]]
                needs += [(read, called, called) for read in effects["calls"]]
            if name in effects["changes"]:
                needs.append((name, position, called))
            needs += [
                (function, taken, called)
                for function in effects["functions"]
                if name in (f"#{writer}", as_operator(function))
            ]
            waiting += set(needs) - seen
            seen.update(needs)
    return found


def _writers(history: Sequence[tuple[str, Effects]]) -> dict[str, dict[str, list[int]]]:
    """By name and by part of it, the positions of the entries that wrote it."""
    writers: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for position, (entry, effects) in enumerate(history):
        operators = map(as_operator, effects["functions"])
        for part in {f"#{entry}", *effects["writes"], *effects["changes"], *operators}:
            writers[part.partition(" ")[0]][part].append(position)
    return writers
