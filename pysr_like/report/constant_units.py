"""The units of an equation's constants, solved from those of its variables and result.

Each constant's unit is an unknown factor, and each operator puts linear conditions on
the exponents. The conditions are eliminated one by one, as in Gauss's method.
"""

from dataclasses import dataclass, field

import numpy as np

from ..data.units import Unit, Units, dimensions, format_unit, is_one, multiply
from ..equations import Equation
from ..equations.program import Step

_UNKNOWN = "?"
_OPEN_TARGET = "[y]"

_POWERS = {
    "neg": 1,
    "abs": 1,
    "relu": 1,
    "square": 2,
    "cube": 3,
    "inv": -1,
    "sqrt": 1 / 2,
    "protected_sqrt": 1 / 2,
    "cbrt": 1 / 3,
}
_PRODUCTS = {"*": 1, "/": -1, "protected_div": -1}
_ALIKE = ("+", "-", "max", "min", "mod", "clamp")
_COMPARISONS = ("greater", "greater_equal", "less", "less_equal")
_SIGN_TESTS = ("sign", "logical_or", "logical_and")


@dataclass
class _Conditions:
    solved: dict[str, Unit] = field(default_factory=dict)
    clashes: list[Unit] = field(default_factory=list)

    def resolve(self, unit: Unit) -> Unit:
        for name, value in self.solved.items():
            if name in unit:
                unit = multiply(unit, multiply(value, {name: 1}, -1), unit[name])
        return unit

    def unknowns(self, unit: Unit) -> list[str]:
        return [name for name in self.resolve(unit) if name.startswith(_UNKNOWN)]

    def equate(self, left: Unit, right: Unit) -> None:
        ratio = self.resolve(multiply(left, right, -1))
        if unknowns := self.unknowns(ratio):
            name = unknowns[-1]
            self.solved[name] = multiply({name: 1}, ratio, -1 / ratio[name])
        elif _OPEN_TARGET not in ratio and not is_one(ratio):
            self.clashes.append(ratio)


@dataclass(frozen=True)
class ConstantUnits:
    """``texts`` has one unit for each constant, or None for all if they cannot be known.

    ``clash`` is the ratio of two units that the equation treats as one, such as km/m.
    """

    texts: list[str | None]
    clash: str | None = None


def constant_units(equation: Equation, units: Units | None) -> ConstantUnits:
    """Solve for the constants' units. Where the equation leaves a choice, they get none."""
    count = len(equation.constants)
    if units is None or not equation.vocabulary.has_formulas:
        return ConstantUnits([None] * count)
    program, conditions = equation.program, _Conditions()

    def compute(step: Step, arguments: list[Unit]) -> Unit:
        if step.kind == "variable":
            return units.X[step.subject]
        if step.kind == "constant":
            return {f"{_UNKNOWN}{step.subject}": 1}
        if (step.kind, step.subject) == ("builtin", "^"):
            base, exponent = arguments
            return _power(base, exponent, _fixed_value(step.arguments[1], equation), conditions)
        return _apply(step, arguments, conditions)

    target = units.y[0]
    result = program.run(compute)[program.result]
    conditions.equate(result, {_OPEN_TARGET: 1} if target is None else target)
    if conditions.clashes:
        clash = conditions.clashes[0]
        is_scale = np.allclose(dimensions(clash), 0)
        return ConstantUnits([None] * count, format_unit(clash) if is_scale else None)
    return ConstantUnits([_text(conditions.resolve({f"{_UNKNOWN}{i}": 1})) for i in range(count)])


def _text(unit: Unit) -> str:
    known = {name: power for name, power in unit.items() if not name.startswith(_UNKNOWN)}
    if _OPEN_TARGET not in known and is_one(known):
        return "1"
    return format_unit(known, {_OPEN_TARGET: _OPEN_TARGET})


def _fixed_value(place: int, equation: Equation) -> float | None:
    step = equation.program.steps[place]
    if step.kind not in ("constant", "literal"):
        return None
    value = equation.constants[step.subject] if step.kind == "constant" else step.subject
    return None if value.imag else float(value.real)


def _power(base: Unit, exponent: Unit, value: float | None, conditions: _Conditions) -> Unit:
    conditions.equate(exponent, {})
    # In (x / c)^1.37, c is meant as a scale for x.
    if value is None or (conditions.unknowns(base) and (2 * value) % 1):
        conditions.equate(base, {})
        return {}
    return multiply({}, base, value)


def _apply(step: Step, arguments: list[Unit], conditions: _Conditions) -> Unit:
    name = step.subject if step.kind == "builtin" else None
    if step.kind == "look_up":
        name, arguments = "max", arguments[1:]
    if name in ("fma", "muladd"):
        name, arguments = "+", [multiply(arguments[0], arguments[1]), arguments[2]]
    if name in _POWERS:
        return multiply({}, arguments[0], _POWERS[name])
    if name in _PRODUCTS:
        return multiply(arguments[0], arguments[1], _PRODUCTS[name])
    if name == "cond":
        return arguments[1]
    if name in _SIGN_TESTS:
        return {}
    shared = arguments[0] if name in _ALIKE or name in _COMPARISONS else {}
    for argument in arguments:
        conditions.equate(argument, shared)
    return shared if name in _ALIKE else {}
