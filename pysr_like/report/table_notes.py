"""What a printed model says of how its table was read: times and blanks."""

from collections.abc import Iterable, Sequence

from ..data.blanks import fill_text
from ..equations import Equation, Front
from ..equations.text import quote

LISTED_COLUMNS = 8


def time_clause(equation: Equation) -> str:
    """What follows an equation that reads dates or durations."""
    times = _times(equation, equation.variables)
    return f", with {times}" if times else ""


def other_times_line(front: Front, position: int | None) -> str | None:
    """For the columns of times that only other rows than the pick read."""
    stated = () if position is None else front.equation(position).variables
    others = {i for equation in front.equations for i in equation.variables if i not in stated}
    times = others and _times(front.equations[0], sorted(others))
    return f"The table has {times}." if times else None


def blanks_line(front: Front) -> str | None:
    blanks = front.conclusion.blanks
    if blanks is None:
        return None
    names = map(quote, front.vocabulary.variable_names)
    fills = [
        None if fill is None else fill_text(fill, variable in front.vocabulary.categories)
        for variable, fill in enumerate(blanks.fills)
    ]
    columns = [column for column in zip(names, blanks.counts, fills, strict=True) if column[1]]
    filled = [f"{n} in {name} with {fill}" for name, n, fill in columns if fill is not None]
    causes = [f"{n} in {name}" for name, n, fill in columns if fill is None]
    if unmeasured := blanks.unmeasured[0]:
        causes.insert(0, f"{unmeasured} in {quote(front.conclusion.target)}")
    if unweighted := blanks.unweighted[0]:
        causes.insert(0, f"{unweighted} in the weights or sigma")
    parts = []
    if filled:
        reason = "" if blanks.fills_all else "most rows have one, so they are "
        parts.append(f"{reason}filled with medians ({_listed(filled)})")
    if left_out := blanks.left_out[0]:
        parts.append(f"{left_out} of {blanks.rows} rows left out ({_listed(causes)})")
    if blanks.validation_left_out:
        parts.append(f"{blanks.validation_left_out} of the validation rows left out")
    return f"Blanks: {'; '.join(parts)}." if parts else None


def filled_warning(front: Front, position: int) -> str | None:
    blanks, names = front.conclusion.blanks, front.vocabulary.variable_names
    variables = front.equation(position).variables if blanks and not blanks.fills_all else ()
    read = [names[i] for i in variables if blanks and blanks.fills[i] is not None]
    if not read:
        return None
    return (
        f"The equation reads the columns {read!r:.200}, whose blanks were filled with medians. "
        "Those were not measured, and can bias its form and its constants. For the law alone, fit "
        "again with only the columns that it needs, on the rows that are complete in them."
    )


def _times(equation: Equation, variables: Iterable[int]) -> str:
    table, names = equation.vocabulary.table, equation.vocabulary.variable_names
    clocks = table.used_clocks if table else [None] * len(names)
    return " and ".join(f"{quote(names[i])} in {clocks[i]}" for i in variables if clocks[i])


def _listed(items: Sequence[str]) -> str:
    return ", ".join(items[:LISTED_COLUMNS]) + ", ..." * (len(items) > LISTED_COLUMNS)
