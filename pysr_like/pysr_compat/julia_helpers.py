"""The helpers of PySR's that scripts import."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..engine.installation import installation


def jl_array(values: Any) -> NDArray[Any]:
    """A NumPy array, which `jl` hands to Julia as an `Array` of the same shape."""
    return np.asarray(values)


def load_all_packages() -> None:
    """Do the one-time set-up now, as when building an image."""
    installation()
