"""The one helper of PySR's that its documentation imports."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def jl_array(values: Any) -> NDArray[Any]:
    """A NumPy array, which `jl` hands to Julia as an `Array` of the same shape."""
    return np.asarray(values)
