"""What a search concluded about one output, beside its front."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..data.blanks import Blanks
from ..data.categories import Label
from ..data.times import Clock
from ..engine.schema import Requirement, Row
from .noise import NoiseModel
from .text import quote
from .tree import Tree


@dataclass(frozen=True)
class Conclusion:
    target: str = "y"
    # The class whose log-odds the equations give, if they do.
    label: Label | None = None
    # None under a loss of the user's, and for values that are not real.
    noise: NoiseModel | None = None
    # The forms that the data can hardly tell from the most probable row, which is not among them.
    rivals: Sequence[Row] = ()
    # Each guess as it was given, and its fit.
    guesses: Sequence[tuple[Tree, Row | None]] = ()
    maxsize: int | None = None
    blanks: Blanks | None = None
    # The parts of the known shape that the data contradict.
    objections: Sequence[Requirement] = ()
    # How a recording's dates or durations are counted.
    clock: Clock | None = None

    @property
    def subject(self) -> str:
        """What the equations give, as it stands to their left."""
        name = quote(self.target)
        return name if self.label is None else f"logit P({name} = {self.label!r})"

    @property
    def is_outlier(self) -> NDArray[np.bool_] | None:
        """For each row of the user's table. The noise knows only those that were searched."""
        if self.noise is None or self.label is not None:
            return None
        if self.blanks is None:
            return self.noise.is_outlier
        mask = self.blanks.is_kept
        mask[mask.copy()] = self.noise.is_outlier
        return mask
