"""Telling the user why a search has found nothing."""

import warnings
from typing import Any

from ..engine.schema import Description
from ..run import Settings


def require_equations(fronts: list[Any], description: Description, settings: Settings) -> None:
    empty = [output for output, rows in enumerate(fronts) if not rows]
    if not empty:
        return
    rules, causes = description["rules"], []
    if description["formula"]:
        causes.append(
            "There may be no constants that give the `formula` a value on every row: check its "
            "`log`, `sqrt`, `^` and `/`."
        )
    if description["shape"]:
        causes.append(
            "No equation could be proved to have the shape: loosen `monotonic_cst`, `bounds`, "
            "`passes_through` or `domain`, or add an operator that can give it."
        )
    if description["units"] and description["formula"]:
        causes.append("The `formula` may be unable to turn `X_units` into `y_units`.")
    elif description["units"]:
        causes.append(
            "The operators may be unable to turn `X_units` into `y_units`: add one that can, such "
            "as `*`, `/` or `sqrt`, raise `maxsize`, or set dimensionless_constants_only=False."
        )
    if rules["constraints"] or rules["nested_constraints"] or rules["complexity_mapping"]:
        causes.append(
            "`constraints`, `nested_constraints` or `complexity_mapping` may allow none within "
            "`maxsize`: loosen them."
        )
    if description["template"]:
        causes.append("The template may have no value on some row: guard its `log`, `sqrt` or `/`.")
    if description["loss"] or not causes:
        argument = description["loss"]["argument"] if description["loss"] else "elementwise_loss"
        causes.append(
            f"The loss may never be finite: `{argument}` must give a number for a constant or a "
            "lone column, even if that is a large penalty."
        )
    if settings.niterations == 0 or settings.max_evals or settings.timeout_in_seconds is not None:
        causes.append("Or the search was too short: raise its limits.")
    which = f" for the outputs {empty}" if len(fronts) > 1 else ""
    raise ValueError(" ".join([f"The search found no valid equation{which}.", *causes]))


def notice_no_match(fronts: list[Any]) -> None:
    if any(rows and rows[-1]["loss"] == 1 for rows in fronts):
        warnings.warn(
            "No equation matched any row exactly, which is all that the default loss of a "
            "`type_spec` rewards. Give an `elementwise_loss` that measures how near it came.",
            stacklevel=4,
        )
