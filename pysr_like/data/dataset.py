"""A table as the search takes it."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from .blanks import Blanks
from .columns import Columns
from .recording import Recording


@dataclass(frozen=True)
class Data:
    """`X` holds the used columns only. `y` and `weights` have a column for each output."""

    columns: Columns
    X: NDArray[Any]
    y: NDArray[Any]
    weights: NDArray[Any] | None
    # None if the table had no blanks.
    blanks: Blanks | None = None
    # The rows as they were given, if these are smoothed.
    measured: Data | None = None
    # If the rows are rearranged: where each of those before now stands, or -1.
    places: NDArray[Any] | None = None
    # What a system is fitted to. The table then only names its variables.
    recording: Recording | None = None
