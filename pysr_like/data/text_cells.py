"""Text in a column of numbers: read where it can mean one thing, and otherwise explained."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

_DECIMAL = r"(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
# Narrower than `complex`, which reads the label "2021_03" as 202103 and "12J" as imaginary.
_NUMBER = re.compile(
    rf"[-+]?({_DECIMAL}|(?i:inf|infinity))|\(?([-+]?{_DECIMAL})?[-+]?{_DECIMAL}j\)?"
)
_CODE = re.compile(r"\s*(\d+(E\d+)?)?\s*")
_BLANK_MARK = r"(?i:#?n[/.]?a\.?|nan|nat|<na>|n\.?d\.?|null|none|missing)|[-–—?.*]+"
_ADVICE = {
    r"\d{1,4}([-/.])\w{1,3}\1\d{1,4}([ T].*)?|\d{4}-\d\d": (
        "If the column holds dates, read it with `parse_dates` or `pd.to_datetime`."
    ),
    r"(\d+ days? )?\d+:\d\d(:[\d.]+)?": "If the column holds durations, use `pd.to_timedelta`.",
    r"[-+\d.\s]*\d,\d[-+\d.,eE\s]*": (
        'Read the file with decimal="," or thousands=",", as the comma means.'
    ),
    r"[-+]?[\d.,]*\d\s*([^\W\d_]|[%°])[^\s_]*(?<!\d\d)": (
        "If that is a number and its unit, keep the numbers alone, all in one unit, and give the "
        "unit in `X_units` or `y_units`."
    ),
}
DROP_IDENTIFIER = "drop the column, or make it the index with `set_index`"
_NAME_CATEGORIES = "A column of `X` that holds categories can be named in `categorical_features`."
IDENTIFYING_SHARE = 0.9
_ORDINAL = r"\d*(1st|2nd|3rd|\dth)"
_BOUND = "<>≤≥="


def number_in(text: str) -> complex | None:
    """NaN for empty text, and None unless it is plainly a number."""
    text = text.strip()
    if not text:
        return np.nan
    return complex(text.strip("()")) if _NUMBER.fullmatch(text) else None


def advice(text: str, column: NDArray[Any]) -> str:
    """What to do about a cell that is not a number, judging by it and the rest of its column."""
    texts = [str(cell).strip() for cell in column[:1000]]
    if fix := _fix(text):
        return f"{fix} {_NAME_CATEGORIES}"
    is_stray = 2 * sum(number_in(other) is not None for other in texts) > len(texts)
    if is_stray or re.fullmatch(_BLANK_MARK, text.strip()):
        return f"Correct it or, if it marks a blank, read the file with na_values=[{text!r:.60}]."
    if identifies(len(set(texts)), len(texts)):
        return (
            f"If it is the row's identifier, {DROP_IDENTIFIER}. If it is a number, write it "
            f"plainly, as in -1234.5. {_NAME_CATEGORIES}"
        )
    return f"Drop the column, or write it as numbers. {_NAME_CATEGORIES}"


def identifies(levels: int, rows: int) -> bool:
    """Whether a column has nearly a level for each row, and so tells nothing of groups."""
    return levels > IDENTIFYING_SHARE * rows


def are_words(counts: Mapping[Any, int]) -> bool:
    """Whether most cells, and most distinct ones, are no numbers or times, however written.

    A bound such as "<0.1" is a quantity among quantities, and with none it names a bin.
    """
    words: list[int] = []
    quantities: list[int] = []
    bounds: list[int] = []
    for cell, count in counts.items():
        text = str(cell).strip()
        if not text or re.fullmatch(_BLANK_MARK, text):
            continue
        bare = text.lstrip(f"{_BOUND}~≈$€£ ").replace("−", "-") or text
        if re.fullmatch(_ORDINAL, bare) or (number_in(bare) is None and not _fix(bare)):
            words.append(count)
        else:
            (bounds if text[0] in _BOUND else quantities).append(count)
    (quantities if quantities else words).extend(bounds)
    return len(words) > len(quantities) and sum(words) > sum(quantities)


def _fix(text: str) -> str | None:
    return next((fix for form, fix in _ADVICE.items() if re.fullmatch(form, text.strip())), None)


def may_identify(column: NDArray[Any]) -> bool:
    """Whether all are text such as "1041" or "12E3", and padded with zeros or all different."""
    if not all(isinstance(cell, str) and _CODE.fullmatch(cell) for cell in column):
        return False
    is_padded = any(re.match(r"\s*0\d", cell) for cell in column)
    return is_padded or len(set(column)) == len(column) > 1
