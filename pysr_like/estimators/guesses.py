"""Equations that the user offers as starting points."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from .. import checks
from ..data.cells import plain
from ..engine.schema import Constant
from ..equations import Vocabulary, parse
from .remote import Remote


def guess_trees(
    guesses: Any, outputs: int, vocabulary: Vocabulary, julia: Remote
) -> list[list[Any]]:
    """For each output, the trees of its guesses."""
    result = []
    for output, group in enumerate(_by_output(guesses, outputs)):
        trees = [_tree(guess, vocabulary, julia) for guess in group]
        allowed = julia.allowed_guesses(output, trees) if trees else []
        for guess in (guess for guess, ok in zip(group, allowed, strict=True) if not ok):
            warnings.warn(
                f"The guess {guess!r:.200} is left out of the search: it is larger than `maxsize`, "
                "or breaks a constraint or the units. `guesses_` has its fit.",
                stacklevel=4,
            )
        result.append(trees)
    return result


def _by_output(guesses: Any, outputs: int) -> list[list[Any]]:
    if guesses is None:
        return [[] for _ in range(outputs)]
    if not checks.is_sequence(guesses):
        raise ValueError("guesses must be a list for single-output regression, or a list of lists.")
    groups = list(guesses) or [[] for _ in range(outputs)]
    if not all(map(checks.is_sequence, groups)):
        if outputs > 1:
            raise ValueError("With several outputs, `guesses` must be a list of lists.")
        return [groups]
    if len(groups) != outputs:
        raise ValueError(
            f"The number of lists in `guesses` ({len(groups)}) must match number of outputs "
            f"({outputs}). For single output, provide a list of strings/dicts."
        )
    return [list(group) for group in groups]


def _tree(guess: Any, vocabulary: Vocabulary, julia: Remote) -> list[Any]:
    lengths = vocabulary.template.parameters if vocabulary.template else {}
    cells: list[Any] = []
    try:
        if isinstance(guess, Mapping):
            vectors = {n: checks.sequence(n, guess[n]) for n in lengths if n in guess}
            if not vocabulary.is_numeric:
                # These are Python values, and not text: the parser only counts them.
                cells = [plain(cell) for vector in vectors.values() for cell in vector]
                guess = {**guess, **{name: [0] * len(v) for name, v in vectors.items()}}
        tree: list[Any] = (_system if vocabulary.left_sides else parse)(guess, vocabulary)
    except (TypeError, ValueError) as error:
        raise ValueError(f"`guesses`: {error}") from None
    places = [i for i, node in enumerate(tree) if node[0] == "j"]
    if places:
        given: list[Constant] = [{"source": tree[i][1]} for i in places[: len(places) - len(cells)]]
        first_parameter = len(tree) - sum(lengths.values())
        given += [{"cell": cell} for cell in cells]
        for i, value in zip(places, julia.constants(given), strict=True):
            tree[i] = ["c" if i < first_parameter else "p", value]
    return tree


def _system(guess: Any, vocabulary: Vocabulary) -> list[Any]:
    states = vocabulary.variable_names[: len(vocabulary.left_sides)]
    if not isinstance(guess, Mapping) or set(guess) != set(states):
        raise ValueError(f"each must be a dict with an equation for each of {states!r:.200}.")
    words = replace(vocabulary, left_sides=())
    return [node for state in states for node in parse(guess[state], words)]
