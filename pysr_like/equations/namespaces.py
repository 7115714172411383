"""NumPy, PyTorch and JAX behind the one set of names that the operator table uses."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike
lazy import jax.numpy as jnp
lazy import torch
lazy from jax.scipy import special as jax_special
lazy from scipy import special


class Namespace:
    """An array library, with NumPy's names and a few additions.

    ``number`` converts a constant or a truth value to the working type, and ``index`` whole
    numbers to positions.
    """

    def __init__(self, library: Any, number: Callable[[Any], Any], **additions: Any):
        self._library = library
        self.number = number
        vars(self).update(additions)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._library, name)


_SPECIAL = ("erf", "erfc", "gamma")


def _index(values: Any) -> Any:
    return values.astype(int)


def numpy_namespace(dtype: DTypeLike) -> Namespace:
    functions = {name: getattr(special, name) for name in _SPECIAL}
    return Namespace(np, lambda value: np.asarray(value, dtype), index=_index, **functions)


def jax_namespace(dtype: Any) -> Namespace:
    functions = {name: getattr(jax_special, name) for name in _SPECIAL}
    return Namespace(jnp, lambda value: jnp.asarray(value, dtype), index=_index, **functions)


def torch_namespace(dtype: Any, device: Any) -> Namespace:
    def number(value: Any) -> Any:
        return torch.as_tensor(value, dtype=dtype, device=device)

    def gamma(x: Any) -> Any:
        is_negative = (x < 0) & (torch.floor(x) % 2 == 1)
        return torch.where(is_negative, -1, 1) * torch.exp(torch.lgamma(x))

    def cbrt(x: Any) -> Any:
        return torch.sign(x) * torch.abs(x) ** (1 / 3)

    return Namespace(torch, number, index=torch.Tensor.long, sign=torch.sgn, gamma=gamma, cbrt=cbrt)
