"""What must stay the same for a fit to go on from an earlier one."""

from dataclasses import replace
from typing import Any

from ..data.columns import Columns
from ..data.dataset import Data
from ..engine.schema import Language
from .fitted import Fitted
from .outcomes import Outcome

_FIXED_BY_A_WARM_START = {
    "numbers": "`precision`, or between real and complex data",
    "type": "`type_spec`",
    "formula": "`formula`",
    "operators": "the operators",
    "template": "`expression_spec`",
    "dynamics": "the states, `u`, `order` or `explicit_time`",
}


def with_earlier_columns(data: Data, earlier: Fitted) -> Data:
    """A table without names of its own takes those of the earlier fit."""
    old, new = earlier.columns, data.columns
    if len(old.names) != len(new.names) or (old.named and new.named and old.names != new.names):
        raise _cannot_resume(f"the columns of `X`, or their order (they were {old.names!r:.200})")
    if old.clocks != new.clocks:
        raise _cannot_resume("which columns of `X` hold dates or durations, or their kind or unit")
    if _categorical(old) != _categorical(new):
        raise _cannot_resume("which columns of `X` are categorical")
    if data.y.shape[1] != len(earlier.run.fronts):
        raise _cannot_resume("the number of outputs")
    if new.named and not (new.numbers and new.numbers == old.numbers):
        return data
    return replace(data, columns=replace(old, used=new.used, categories=new.categories))


def _categorical(columns: Columns) -> list[bool]:
    return list(map(bool, columns.categories or ()))


def check_same_outcome(outcome: Outcome, earlier: Fitted) -> None:
    labels = earlier.classes and earlier.classes.labels
    if outcome.labels != labels:
        raise _cannot_resume(f"the classes of `y` (they were {labels!r:.200})")


def check_same_language(language: Language, earlier: Language) -> None:
    def essence(description: Language, key: str) -> Any:
        if key == "operators":
            return sorted((entry["source"], entry["arity"]) for entry in description["operators"])
        return description.get(key)

    for key, what in _FIXED_BY_A_WARM_START.items():
        if essence(language, key) != essence(earlier, key):
            raise _cannot_resume(what)


def _cannot_resume(what: str) -> ValueError:
    return ValueError(
        f"Cannot warm-start after changing {what}. Set warm_start=False, and pass the equations "
        "worth keeping as `guesses`."
    )
