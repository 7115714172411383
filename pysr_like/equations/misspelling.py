"""Telling a misspelt column from the name of a constant, which it would silently become."""

import re
from collections.abc import Collection, Sequence
from itertools import count

# One letter tells shorter names apart on purpose, as in `Tm` and `Tc`.
LONG_NAME = 4


def intended_column(name: str, columns: Sequence[str], read: Collection[str]) -> str | None:
    """The column that `name` was likely meant for, in a formula that has `read` some of them."""
    unread_first = sorted(columns, key=lambda column: column in read)
    return next((c for c in unread_first if _is_slip(name, c, c in read)), None)


def _is_slip(name: str, column: str, is_read: bool) -> bool:
    if numbered := re.fullmatch(r"(\D+)(\d+)", column):
        # `x2` beside x0 and x1, or `x` for x0. A zero marks a constant, as in `T0` beside T1.
        if re.fullmatch(rf"{re.escape(numbered[1])}0*[1-9]\d*", name):
            return True
        if name == numbered[1]:
            return not is_read
    if name.lower() == column.lower():
        # `Conc` beside conc is a slip, but `T` beside t is a period.
        return not is_read or len(column) >= LONG_NAME
    if not is_read:
        name, column = name.lower(), column.lower()
    start = next(i for i in count() if name[i : i + 1] != column[i : i + 1])
    ours, theirs = name[start:], column[start:]
    if len(column) >= LONG_NAME - 1 and ours == theirs[1::-1] + theirs[2:]:
        return True
    if len(column) < LONG_NAME or ours[:1].isdigit():
        return False
    # `Vmax` beside Tmax is a name of its own, and so is `dosem` beside a dose that is read.
    if start == 0 or (is_read and not theirs and ours != column[-1]):
        return False
    return theirs == ours[1:] or theirs[1:] in (ours, ours[1:])
