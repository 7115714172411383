"""What the targets are: amounts, counts or classes. Each kind reads and weighs its own rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from .. import checks
from ..data.arrangement import with_copies_as_weights, with_weights_as_copies
from ..data.categories import Label
from ..data.classes import Classes
from ..data.dataset import Data
from ..data.frames import place
from ..data.reader import read_weights
from ..engine.schema import Description, Family
lazy from .inputs import Inputs


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """Amounts, whose noise has no known size, so that weights are only relative."""

    # Whether blanks are always filled, so that every row has an answer.
    fills_blanks: bool = False
    family: ClassVar[Family | None] = None

    @property
    def labels(self) -> list[Label] | None:
        return None

    @property
    def has_known_errors(self) -> bool:
        """Beside those of `sigma`."""
        return False

    def described(self, description: Description) -> Description:
        return description

    def as_numbers(self, inputs: Inputs) -> Inputs:
        """With `y` and `y_val` as the reader takes them."""
        return inputs

    def weighted(self, data: Data, inputs: Inputs) -> Data:
        """With `sample_weight` and all else that weighs a row. Blanks are still in it."""
        if inputs.exposure is not None:
            raise ValueError('`exposure` is for counts: set noise="poisson", or leave it out.')
        given = read_weights(inputs.sample_weight, "sample_weight", data.y.shape)
        return data if given is None else replace(data, weights=given)

    def arranged(self, data: Data) -> Data:
        """The complete rows, as the search takes them."""
        return with_copies_as_weights(data)


@dataclass(frozen=True, kw_only=True)
class Counts(Outcome):
    """A count is searched as a rate, with its exposure as its weight."""

    family = "poisson"

    def weighted(self, data: Data, inputs: Inputs) -> Data:
        if len(negative := np.argwhere(data.y.real < 0)):
            cell = place(inputs.y, "y", tuple(negative[0][: np.ndim(inputs.y)]))
            raise ValueError(f'{cell} is negative, and noise="poisson" is for counts.')
        weights = _as_rows(data, inputs)
        if inputs.exposure is None:
            return replace(data, weights=weights)
        exposure = read_exposure(inputs.exposure, data.y.shape)
        if len(impossible := np.argwhere((exposure == 0) & (data.y != 0) & ~np.isnan(data.y))):
            raise ValueError(
                f"`exposure` is 0 in row {impossible[0][0]}, which has a count. Correct or drop it."
            )
        rates = (data.y / np.where(exposure > 0, exposure, 1)).astype(data.y.dtype)
        return replace(data, y=rates, weights=exposure if weights is None else weights * exposure)

    def arranged(self, data: Data) -> Data:
        return data


@dataclass(frozen=True, kw_only=True)
class Labels(Outcome):
    classes: Classes
    class_weight: Any = None
    fills_blanks: bool = True
    family = "bernoulli"

    @property
    def labels(self) -> list[Label]:
        return self.classes.labels

    def as_numbers(self, inputs: Inputs) -> Inputs:
        held_out = None if inputs.y_val is None else self.classes.indicators(inputs.y_val, "y_val")
        return replace(inputs, y=self.classes.indicators(inputs.y, "y"), y_val=held_out)

    def weighted(self, data: Data, inputs: Inputs) -> Data:
        given, members = _as_rows(data, inputs), self.classes.shares(data.y.real)
        rows = np.ones(len(members)) if given is None else given[:, 0]
        totals = np.nansum(members * rows[:, None], axis=0)
        factors = self._class_factors(totals)
        if np.count_nonzero(totals * factors) < 2:
            raise ValueError("The weights leave only one class. Give weight to at least two.")
        if self.class_weight is None:
            return replace(data, weights=given)
        # They tilt the classes, and add no evidence.
        rows = rows * (members @ factors) * totals.sum() / (totals @ factors)
        return replace(data, weights=np.broadcast_to(rows[:, None], data.y.shape))

    def _class_factors(self, totals: NDArray[Any]) -> NDArray[Any]:
        given, labels = self.class_weight, self.classes.labels
        if isinstance(given, str) and given == "balanced":
            return np.asarray(1 / np.where(totals > 0, totals, np.inf))
        if not isinstance(given, Mapping | None):
            raise ValueError(f'`class_weight` must be a dict or "balanced", not {given!r}.')
        given = given or {}
        # A fold of a cross-validation may lack a class, but then it has no other that is left out.
        if (unknown := set(given) - set(labels)) and set(labels) - set(given):
            raise ValueError(
                f"`class_weight` names {unknown.pop()!r}, which is not among the classes "
                f"{labels!r:.200}."
            )
        return np.array([checks.number("class_weight", given.get(c, 1), 0) for c in labels], float)

    def arranged(self, data: Data) -> Data:
        return with_weights_as_copies(data)


def amounts_or_counts(noise: Any, fills_blanks: bool = False) -> Outcome:
    is_count = isinstance(noise, str) and noise == "poisson"
    return (Counts if is_count else Outcome)(fills_blanks=fills_blanks)


def read_exposure(exposure: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    """In the targets' `shape`. One number serves all rows."""
    each = np.full(shape[0], exposure) if np.ndim(exposure) == 0 else exposure
    return np.asarray(read_weights(each, "exposure", shape))


def _as_rows(data: Data, inputs: Inputs) -> NDArray[Any] | None:
    """A likelihood takes a weight for so many rows. Only `sample_weight` can make them more."""
    counts = read_weights(inputs.sample_weight, "sample_weight", data.y.shape)
    given = data.weights if counts is None else counts
    if given is None:
        return None
    mean = np.mean(given, axis=0, where=given > 0)
    return np.asarray(given / (mean if counts is None else np.minimum(mean, 1)))
