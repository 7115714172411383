"""The record of what `jl` has defined, from which any engine can be brought to the same state."""

from collections.abc import Iterable, Iterator, Sequence

from .dependencies import Link, links
from .errors import JuliaError
from .process import Engine
from .schema import Cooked, Effects, Recipe

session: list[Recipe] = []

# By identity, those of every entry that an engine of this process has run.
_effects: dict[str, Effects] = {}


class Excerpt(list[Recipe]):
    """Entries that give `names` their meaning. An engine may have run others that leave it so.

    Without `names`, it may have run no others.
    """

    def __init__(self, entries: Iterable[Recipe], names: Iterable[str] | None) -> None:
        super().__init__(entries)
        self.names = None if names is None else frozenset(names)


def journal(earlier: Sequence[Recipe] = ()) -> list[Recipe]:
    """What `jl` has done in this process, after an `earlier` journal such as a loaded model's."""
    known = set(_ids(session))
    return [*(entry for entry in earlier if entry["id"] not in known), *session]


def is_blank(entries: Sequence[Recipe]) -> bool:
    """Whether neither these nor any that this process has run define anything."""
    return not entries and not _effects


def has_effects(entries: Sequence[Recipe]) -> bool:
    return all("effects" in entry for entry in entries)


def links_in(entries: Sequence[Recipe], names: Iterable[str]) -> set[Link]:
    return links([(entry["id"], entry["effects"]) for entry in entries], names)


def needed(entries: Sequence[Recipe], names: Iterable[str]) -> list[Recipe]:
    """Those of the entries that `names` rest on, in order."""
    writers = {link.writer for link in links_in(entries, names)}
    return [entry for entry in entries if entry["id"] in writers]


def names_in(recipe: Recipe) -> Iterator[str]:
    """The globals and handles that a recipe's value is made from."""
    yield from recipe.get("names", ())
    if "id" in recipe:
        yield f"#{recipe['id']}"
    if "effects" not in recipe:
        operands = recipe.get("operands", [])
        if recipe["kind"] == "get" and operands[0]["kind"] == "main":
            yield operands[1]["value"]
        for operand in operands:
            yield from names_in(operand)


def is_on_the_way(engine: Engine, entries: Sequence[Recipe]) -> bool:
    """Whether the engine has run the first of the entries and nothing else."""
    return _ids(entries[: len(engine.replayed)]) == engine.replayed


def can_replay(engine: Engine, entries: Sequence[Recipe]) -> bool:
    """Whether running the entries that the engine lacks gives what they would give a new one."""
    if is_on_the_way(engine, entries):
        return True
    if not isinstance(entries, Excerpt):
        return not entries
    if entries.names is None or not all(entry in _effects for entry in engine.replayed):
        return False
    missing, own = _missing(engine, entries), set(_ids(session))
    # Another session's definitions would make the engine useless to `jl`.
    if own.issuperset(engine.replayed) and not own.issuperset(_ids(missing)):
        return False
    history = [(entry, _effects[entry]) for entry in engine.replayed]
    history += [(entry["id"], entry["effects"]) for entry in missing]
    return links(history, entries.names) == links_in(entries, entries.names)


def fitness(engine: Engine, entries: Sequence[Recipe]) -> tuple[int, ...]:
    """The best engine has least to replay. Next, it is the one that `jl` shares its state with."""
    replayed = set(engine.replayed)
    own = replayed.intersection(_ids(session))
    return len(replayed.intersection(_ids(entries))), len(own), own == replayed


def replay(engine: Engine, entries: Sequence[Recipe]) -> None:
    # A checkpoint's copy of an entry has lost its Python objects.
    whole = {entry["id"]: entry for entry in session}
    for entry in _missing(engine, entries):
        cook(engine, whole.get(entry["id"], entry))
        _note(engine, entry)


def record(engine: Engine, recipe: Recipe) -> Cooked:
    """Run a recipe, and make it an entry by adding its effects."""
    reply = cook(engine, recipe, watch=True)
    effects = reply["effects"]
    if "random" in effects:
        recipe["random"] = effects.pop("random")
    operands = recipe["operands"]
    effects["reads"] = sorted({*effects["reads"], *(n for o in operands for n in names_in(o))})
    in_python = (name for operand in within(recipe) for name in operand.get("names", ()))
    effects["calls"] = sorted({*effects["calls"], *in_python})
    recipe["effects"] = effects
    _note(engine, recipe)
    return reply


def cook(engine: Engine, recipe: Recipe, watch: bool = False) -> Cooked:
    reply: Cooked = engine.call("jl", recipe=recipe, watch=watch)
    if "error" in reply:
        raise JuliaError(reply["error"])
    return reply


def statements(engine: Engine, recipe: Recipe) -> list[Recipe]:
    """A recipe for each statement of an `seval`. Any other recipe is one statement."""
    if recipe["kind"] != "seval":
        return [{**recipe, "id": f"{recipe['id']}.0"}]
    scope, source = recipe["operands"]
    return [
        {
            "kind": "seval",
            "id": f"{recipe['id']}.{position}",
            "operands": [scope, {"kind": "plain", "value": text}],
        }
        for position, text in enumerate(engine.call("statements", source=source["value"]))
    ]


def within(recipe: Recipe) -> Iterator[Recipe]:
    """The recipe and its operands at any depth."""
    yield recipe
    for operand in recipe.get("operands", ()):
        yield from within(operand)


def _note(engine: Engine, entry: Recipe) -> None:
    engine.replayed.append(entry["id"])
    if "effects" in entry:
        _effects[entry["id"]] = entry["effects"]


def _missing(engine: Engine, entries: Sequence[Recipe]) -> list[Recipe]:
    replayed = set(engine.replayed)
    return [entry for entry in entries if entry["id"] not in replayed]


def _ids(entries: Sequence[Recipe]) -> list[str]:
    return [entry["id"] for entry in entries]
