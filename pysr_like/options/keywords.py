"""Errors for keywords that are misspelt, or that only old versions of PySR knew."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

_RENAMED = {
    "loss": "elementwise_loss",
    "full_objective": "loss_function",
    "npop": "population_size",
    "ncyclesperiteration": "ncycles_per_iteration",
    "multithreading": "parallelism",
    "equation_file": "output_directory",
}
_BELONG_TO_FIT = ("weights", "variable_names", "Xresampled", "X_units", "y_units")
_REMOVED = ("julia_project", "julia_kwargs")


def reject_unknown(keywords: Iterable[str], known: Collection[str]) -> None:
    for keyword in keywords:
        if keyword not in known:
            raise TypeError(
                f"`{keyword}` is not a valid keyword of PySRRegressor. " + _advice(keyword, known)
            )


def _advice(keyword: str, known: Collection[str]) -> str:
    if keyword in _BELONG_TO_FIT:
        return "Pass it to `fit`."
    if keyword in _REMOVED:
        return "Leave it out: Julia is set up by itself."
    snake_case = re.sub("([A-Z])", r"_\1", keyword).lower()
    renamed = _RENAMED.get(keyword, snake_case)
    if renamed in known:
        return f"It is now called `{renamed}`."
    close = get_close_matches(snake_case, known, n=3)
    if not close:
        return "See help(PySRRegressor)."
    return "Did you mean " + ", ".join(f"`{name}`" for name in close) + "?"
