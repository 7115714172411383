"""The units of an equation's constants, in the user's own prefixes and scales.

The core gives each as a product of powers of the columns' units and the target's.
"""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from ..data.units import Unit, Units, dimensions, format_unit, is_one, multiply
from ..equations import Front

_OPEN_TARGET = "[y]"


@dataclass(frozen=True)
class ConstantUnits:
    """``texts`` has one unit for each constant, or None for all if they cannot be known.

    ``clash`` is the ratio of two units that the equation treats as one, such as km/m.
    """

    texts: list[str | None]
    clash: str | None = None


def constant_units(front: Front, position: int) -> ConstantUnits:
    unknown: list[str | None] = [None] * len(front.equation(position).constants)
    solved = front.row(position).get("units")
    if front.units is None or solved is None:
        return ConstantUnits(unknown)
    for exponents in solved["conditions"]:
        ratio = _product(front.units, exponents)
        if _OPEN_TARGET not in ratio and not is_one(ratio):
            is_scale = np.allclose(dimensions(ratio), 0)
            return ConstantUnits(unknown, format_unit(ratio) if is_scale else None)
    return ConstantUnits([_text(_product(front.units, powers)) for powers in solved["constants"]])


def _product(units: Units, exponents: list[float]) -> Unit:
    target = {_OPEN_TARGET: 1.0} if units.y[0] is None else units.y[0]
    # The target's comes first, as in V/ms.
    factors = zip([target, *units.X], [exponents[-1], *exponents[:-1]], strict=True)
    product: Unit = {}
    return reduce(lambda left, factor: multiply(left, *factor), factors, product)


def _text(unit: Unit) -> str:
    if _OPEN_TARGET not in unit and is_one(unit):
        return "1"
    return format_unit(unit, {_OPEN_TARGET: _OPEN_TARGET})
