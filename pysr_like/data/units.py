"""Physical units, read by Pint.

Data is never rescaled: an equation relates the numbers as they stand in the table. The
search therefore needs only dimensions, while prefixes and scales show up in the units
of the constants. With ``x`` in km and ``y`` in m, ``y = 1000 * x`` holds, and 1000 is in m/km.
"""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import pint

from .unit_spellings import spell_out

# A product of powers of Pint's units, by their full names.
Unit = Mapping[str, float]

DIMENSIONS = ("mass", "length", "time", "current", "temperature", "substance", "luminosity")
MAX_LENGTH = 200
TOLERANCE = 1e-9

# The IAU's nominal values (2015); the masses are its values of GM over G.
_DEFINITIONS = (
    "M_sun = 1.98841e30 kg",
    "M_earth = 5.97217e24 kg",
    "M_jup = 1.89812e27 kg",
    "R_sun = 6.957e8 m",
    "R_earth = 6.3781e6 m",
    "R_jup = 7.1492e7 m",
    "L_sun = 3.828e26 W",
    "L_bol0 = 3.0128e28 W",
    "GM_sun = 1.3271244e20 m**3 / s**2",
    "GM_earth = 3.986004e14 m**3 / s**2",
    "GM_jup = 1.2668653e17 m**3 / s**2",
    "jansky = 1e-26 W / m**2 / Hz = Jy",
    "Gauss = 1e-4 T",
    "ppb = 1e-9",
)
_TOWER = re.compile(r"(\^|\*\*)[-+\s(]*[\d.]+\s*(\^|\*\*)")
_FACTOR = re.compile(r"\s*(\d+\.?\d*(?:e[-+]?\d+)?)\s*(?:\*(?!\*)|(?=[^\W\d])|$)")


@dataclass(frozen=True)
class Units:
    """The units of each input and each output. An output's is None when left open."""

    X: tuple[Unit, ...]
    y: tuple[Unit | None, ...]

    @classmethod
    def parse(cls, X_units: Any, y_units: Any, n_features: int, n_outputs: int) -> Units | None:
        """Read the arguments of ``fit``. Without ``X_units``, inputs are dimensionless."""
        if X_units is None and y_units is None:
            return None
        X = _parse_each(X_units, n_features, "X_units", "column of X")
        y = _parse_each(y_units, n_outputs, "y_units", "output")
        return cls(tuple(unit or {} for unit in X), tuple(y))

    @classmethod
    def saved(cls, X_units: Any, y_units: Any, n_features: int, n_outputs: int) -> Units | None:
        """A model saved with a spelling that is now refused opens without its units."""
        try:
            return cls.parse(X_units, y_units, n_features, n_outputs)
        except ValueError:
            return None

    def select(self, columns: Sequence[int]) -> Units:
        return replace(self, X=tuple(self.X[column] for column in columns))

    def for_output(self, output: int) -> Units:
        return replace(self, y=(self.y[output],))

    @property
    def X_dimensions(self) -> list[list[float]]:
        """For each input, its exponents of kg, m, s, A, K, mol and cd."""
        return [dimensions(unit).tolist() for unit in self.X]

    @property
    def y_dimensions(self) -> list[list[float] | None]:
        return [None if unit is None else dimensions(unit).tolist() for unit in self.y]

    def check_reachable(self) -> None:
        """Refuse a target that no product of powers of the inputs can match."""
        inputs = np.array(self.X_dimensions).T
        for unit in filter(None, self.y):
            target = dimensions(unit)
            powers = np.linalg.lstsq(inputs, target, rcond=None)[0]
            if not np.allclose(inputs @ powers, target):
                given = ", ".join(dict.fromkeys(map(format_unit, self.X)))
                raise ValueError(
                    f"y_units ({format_unit(unit)}) cannot be built from X_units ({given}) "
                    "with dimensionless constants. Add the missing quantity as a column, "
                    "or set dimensionless_constants_only=False."
                )


def parse_unit(text: str) -> Unit:
    """A unit such as ``"kg * m / s^2"``. Both ``""`` and ``"1"`` are dimensionless."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"a unit may have at most {MAX_LENGTH} characters")
    unit: dict[str, float] = {}
    if factor := _FACTOR.match(text):
        text = text[factor.end() :]
        if float(factor[1]) != 1:
            unit[factor[1]] = 1.0
    text = spell_out(text, _unit_names())
    text = re.sub(r"sqrt\(([^()]*)\)", r"((\1)^0.5)", text).replace("//", "/")
    if _TOWER.search(text):
        raise ValueError("an exponent cannot have an exponent of its own")
    powers = _registry().parse_units_as_container(text)
    for name in powers:
        found = _registry().get_dimensionality(name)
        if any(d.strip("[]") not in DIMENSIONS or power % 1 for d, power in found.items()):
            raise ValueError(f"{name} has no counterpart in SI")
    unit |= {name: float(power) for name, power in powers.items()}
    if not all(
        math.isfinite(power) and 0 < _scale(name) < math.inf for name, power in unit.items()
    ):
        raise ValueError("its factor or an exponent is out of range")
    return unit


def multiply(left: Unit, right: Unit, power: float = 1.0) -> Unit:
    """``left * right ** power``."""
    powers = {name: left.get(name, 0) + power * right.get(name, 0) for name in {**left, **right}}
    return {name: value for name, value in powers.items() if abs(value) > TOLERANCE}


def dimensions(unit: Unit) -> NDArray[np.float64]:
    exponents = np.zeros(len(DIMENSIONS))
    for name, power in unit.items():
        found = _quantity(name).dimensionality
        exponents += [power * found[f"[{dimension}]"] for dimension in DIMENSIONS]
    return exponents


def seconds_in(text: str) -> float | None:
    """How long one of `X_units` is, or None if it is not a time."""
    unit = _parse_each(text, 1, "X_units", "column of X")[0] or {}
    if not np.allclose(dimensions(unit), np.equal(DIMENSIONS, "time")):
        return None
    return math.prod(_scale(name) ** power for name, power in unit.items())


def is_one(unit: Unit) -> bool:
    """Whether the unit cancels in scale too, as J/(N*m) does and m/km does not."""
    if not np.allclose(dimensions(unit), 0):
        return False
    return abs(sum(power * math.log(_scale(name)) for name, power in unit.items())) < TOLERANCE


def has_shifted_zero(unit: Unit) -> bool:
    """Whether a reading of zero is not nothing, as in degrees Celsius or decibels."""
    names = (name for name in unit if not _is_number(name))
    return any(_registry().Quantity(0.0, name).to_root_units().magnitude for name in names)


def format_unit(unit: Unit, symbols: Mapping[str, str] | None = None) -> str:
    """Text such as ``J/(nm*V^2)``. ``symbols`` spells names that are not Pint's."""

    def factors(sign: int) -> list[str]:
        return [
            ((symbols or {}).get(name) or (name if _is_number(name) else _symbol(name)))
            + ("" if math.isclose(abs(power), 1) else f"^{abs(power):.6g}")
            for name, power in unit.items()
            if sign * power > 0
        ]

    above, below = "*".join(factors(1)) or "1", factors(-1)
    if not below:
        return above
    return f"{above}/{below[0]}" if len(below) == 1 else f"{above}/({'*'.join(below)})"


def one_each(given: Any, count: int, argument: str, what: str) -> list[Any]:
    """The units as they were given, in a list of `count`."""
    if given is None:
        return [None] * count
    texts = [given] if isinstance(given, str) or not np.iterable(given) else list(given)
    if len(texts) != count or isinstance(given, Mapping | set):
        raise ValueError(
            f"{argument} must be a list of {count}, with one unit for each {what} "
            f'("" for none); got {given!r:.200}.'
        )
    return texts


def _parse_each(given: Any, count: int, argument: str, what: str) -> list[Unit | None]:
    units: list[Unit | None] = []
    for text in one_each(given, count, argument, what):
        try:
            units.append(None if text is None else parse_unit(str(text)))
        except Exception as error:  # Pint's parser raises many unrelated types.
            raise ValueError(
                f"{argument}: cannot read the unit {text!r:.200} ({error}). Write units "
                'as in "kg * m / s^2", "nm" or "Constants.M_sun", and "" for none.'
            ) from None
    return units


def _is_number(name: str) -> bool:
    return name[0].isdigit()


def _symbol(name: str) -> str:
    return str(_registry().get_symbol(name))


def _quantity(name: str) -> Any:
    return _registry().Quantity(*((float(name), "") if _is_number(name) else (1.0, name)))


def _scale(name: str) -> float:
    return float(name if _is_number(name) else _registry().get_root_units(name)[0])


@cache
def _unit_names() -> frozenset[str]:
    return frozenset(_registry())


@cache
def _registry() -> Any:
    registry: Any = pint.UnitRegistry()
    for definition in _DEFINITIONS:
        registry.define(definition)
    return registry
