"""What a search concluded about one output, beside its front."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..engine.schema import Row
from .noise import NoiseModel
from .tree import Tree


@dataclass(frozen=True)
class Conclusion:
    target: str = "y"
    # None under a loss of the user's, and for values that are not real.
    noise: NoiseModel | None = None
    # The forms that the data can hardly tell from the most probable row, which is not among them.
    rivals: Sequence[Row] = ()
    # Each guess as it was given, and its fit.
    guesses: Sequence[tuple[Tree, Row | None]] = ()
    maxsize: int | None = None
