"""The constructor's keywords: PySR's older names for them, and advice on misspelt ones."""

import re
import warnings
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any

_RENAMED = {
    "loss": "elementwise_loss",
    "full_objective": "loss_function",
    "npop": "population_size",
    "ncyclesperiteration": "ncycles_per_iteration",
    "multithreading": "parallelism",
}
_TO_FIT = "Pass it to `fit`."
_NOT_NEEDED = "Leave it out: Julia is set up by itself."
_IGNORED = {
    "weights": _TO_FIT,
    "variable_names": _TO_FIT,
    "Xresampled": _TO_FIT,
    "julia_project": _NOT_NEEDED,
    "julia_kwargs": _NOT_NEEDED,
}
_REFUSED = {
    "X_units": _TO_FIT,
    "y_units": _TO_FIT,
    "equation_file": "Set `output_directory` and `run_id`.",
}


def present_keywords(given: dict[str, Any], known: Collection[str], owner: str) -> dict[str, Any]:
    """The keywords under today's names, so that `get_params` and `clone` meet no others."""
    present = {name: value for name, value in given.items() if name in known}
    for old in (name for name in given if name not in known):
        if old in _IGNORED:
            _warn(f"`{old}` is ignored by the constructor. {_IGNORED[old]}")
            continue
        new = _RENAMED.get(old) or re.sub("(?<=[a-z])([A-Z])", r"_\1", old).lower()
        if new not in known or (old not in _RENAMED and new == old.lower()):
            raise TypeError(f"`{old}` is not a valid keyword of {owner}. {_advice(old, known)}")
        if present.get(new) is not None:
            raise TypeError(f"`{old}` is an old name of `{new}`. Give only `{new}`.")
        _warn(f"`{old}` is now called `{new}`.")
        present[new] = _parallelism(given) if old == "multithreading" else given[old]
    return present


def _parallelism(given: dict[str, Any]) -> str | None:
    if given["multithreading"] is None:
        return None
    if given["multithreading"]:
        return "multithreading"
    return "multiprocessing" if given.get("procs") else "serial"


def _warn(message: str) -> None:
    warnings.warn(message, FutureWarning, stacklevel=4)


def _advice(keyword: str, known: Collection[str]) -> str:
    if keyword in _REFUSED:
        return _REFUSED[keyword]
    close = get_close_matches(keyword.lower(), known, n=3)
    if not close:
        return "docs/api.md lists them all."
    return "Did you mean " + ", ".join(f"`{name}`" for name in close) + "?"
