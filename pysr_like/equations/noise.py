"""The model of noise that a fit was made under."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from ..engine.schema import Description, Family, Noise


@dataclass(frozen=True)
class NoiseModel:
    # "squared", "log", "relative" or a family; and the floor of the third.
    loss: str
    floor: float
    is_robust: bool
    # Positions among the `rows` that were fitted.
    outliers: Sequence[int]
    rows: int
    # Whether the data chose this model, whether the rows had weights, and whether `sigma` set them.
    is_inferred: bool
    is_weighted: bool
    is_absolute: bool

    @classmethod
    def of(cls, description: Description, found: Noise | None) -> NoiseModel | None:
        prior = description.get("noise")
        # Each row of a front of systems has a noise of its own.
        if prior is None or found is None or description.get("dynamics"):
            return None
        return cls(
            prior.get("family", found["loss"]),
            found["floor"],
            bool(prior["robust"] or found["outliers"]),
            found["outliers"],
            found["rows"],
            is_inferred=prior["relative"] is None,
            is_weighted=description["weighted"],
            is_absolute=prior["absolute"],
        )

    @property
    def name(self) -> str:
        """As the parameter `noise` takes it."""
        if self.loss in get_args(Family):
            return self.loss
        kinds = ["relative"] * (self.loss != "squared") + ["robust"] * self.is_robust
        return "+".join(kinds) or "normal"

    @property
    def has_known_size(self) -> bool:
        return self.is_absolute or self.loss in get_args(Family)

    @property
    def is_outlier(self) -> NDArray[np.bool_]:
        mask = np.zeros(self.rows, bool)
        mask[list(self.outliers)] = True
        return mask

    @property
    def loss_name(self) -> str:
        """What the column `loss` holds, in full, so that it can be worked out from `predict`."""
        floor = f" + {self.floor:g}^2"
        size = f"(prediction^2{floor})^2 * (y^2{floor})" if self.floor else "prediction^4 * y^2"
        name = {
            "squared": "squared error",
            "log": "of log(y / prediction)^2",
            "relative": f"of (y - prediction)^2 / cbrt({size})",
            "bernoulli": "log loss",
            "poisson": "Poisson deviance",
        }[self.loss]
        rows = ", without the outliers" if self.outliers else ""
        return f"{'weighted ' * self.is_weighted}mean {name}{rows}"
