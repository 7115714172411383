"""The built-in operators: one table for NumPy, PyTorch, JAX and SymPy.

Each entry must agree with the Julia core. Outside its domain an operator may give
any non-finite value, since one of those at any node makes the row invalid.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

Formula = Callable[..., Any]

PROTECTION = 1e-10
EXP_LIMIT = 10


@dataclass(frozen=True)
class Operator:
    """One built-in operator.

    Attributes
    ----------
    array
        ``(xp, *arguments)``, where ``xp`` is a `namespaces.Namespace`.
    symbolic
        ``(sympy, *arguments)``.
    hides_invalid
        Whether a non-finite argument can give a finite result.
    """

    arities: tuple[int, ...]
    array: Formula
    symbolic: Formula
    hides_invalid: bool = True


def _arithmetic(arity: int, formula: Formula, hides_invalid: bool = False) -> Operator:
    def either(_: Any, *arguments: Any) -> Any:
        return formula(*arguments)

    return Operator((arity,), either, either, hides_invalid)


def _function(array: str, symbolic: str = "", hides_invalid: bool = True) -> Operator:
    return Operator(
        (1,),
        lambda xp, x: getattr(xp, array)(x),
        lambda sp, x: getattr(sp, symbolic or array)(x),
        hides_invalid,
    )


def _test(condition: Formula) -> Operator:
    return Operator(
        (2,),
        lambda xp, x, y: xp.number(condition(x, y)),
        lambda sp, x, y: _choose(sp, condition(x, y), 1, 0),
    )


def _extreme(array: str, symbolic: str) -> Operator:
    return Operator(
        (2, 3),
        lambda xp, *values: reduce(getattr(xp, array), values),
        lambda sp, *values: getattr(sp, symbolic)(*values, evaluate=False),
    )


def _choose(sp: Any, condition: Any, then: Any, otherwise: Any) -> Any:
    return sp.Piecewise((then, condition), (otherwise, True))


def _abs(sp: Any, x: Any) -> Any:
    # Left to itself, SymPy splits the argument into real and imaginary parts.
    return sp.Abs(x, evaluate=x.is_number)


def _mod(sp: Any, x: Any, y: Any) -> Any:
    return sp.Mod(x, y, evaluate=False)


def _power(sp: Any, x: Any, y: Any) -> Any:
    is_half_integer = y.is_Float and abs(y) <= 100 and float(2 * y).is_integer()
    return x ** (sp.Rational(y) if is_half_integer else y)


def _round(sp: Any, x: Any) -> Any:
    tie_above_even = sp.Eq(_mod(sp, x, 2), sp.S.Half, evaluate=False)
    return _choose(sp, tie_above_even, sp.floor(x), sp.floor(x + sp.S.Half))


def _sinc(xp: Any, x: Any) -> Any:
    # Taking out the whole turns first makes the zeros exact, as in Julia.
    turns = xp.round(xp.real(x))
    sign = 1 - 2 * xp.remainder(turns, 2)
    ratio = xp.where(turns == 0, 1, (x - turns) / xp.where(turns == 0, 1, x))
    return sign * xp.sinc(x - turns) * ratio


def _clamp(xp: Any, x: Any, low: Any, high: Any) -> Any:
    return xp.where(x > high, high, xp.where(x < low, low, x))


def _symbolic_clamp(sp: Any, x: Any, low: Any, high: Any) -> Any:
    return sp.Piecewise((high, x > high), (low, x < low), (x, True))


BUILTINS: dict[str, Operator] = {
    "+": _arithmetic(2, lambda x, y: x + y),
    "-": _arithmetic(2, lambda x, y: x - y),
    "*": _arithmetic(2, lambda x, y: x * y),
    "/": _arithmetic(2, lambda x, y: x / y, hides_invalid=True),
    "^": Operator((2,), lambda xp, x, y: x**y, _power),
    "neg": _arithmetic(1, lambda x: -x),
    "square": _arithmetic(1, lambda x: x * x),
    "cube": _arithmetic(1, lambda x: x * x * x),
    "inv": _arithmetic(1, lambda x: 1 / x, hides_invalid=True),
    "fma": _arithmetic(3, lambda x, y, z: x * y + z),
    "muladd": _arithmetic(3, lambda x, y, z: x * y + z),
    **{
        name: _function(name, hides_invalid=False)
        for name in ("sqrt", "log", "sin", "cos", "sinh", "cosh", "floor")
    },
    **{name: _function(name) for name in ("exp", "tan", "tanh", "erf", "erfc", "gamma", "sign")},
    **{
        f"a{name}": _function(f"arc{name}", f"a{name}")
        for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
    },
    "ceil": _function("ceil", "ceiling"),
    "abs": Operator((1,), lambda xp, x: xp.number(xp.abs(x)), _abs),
    "cbrt": Operator(
        (1,),
        lambda xp, x: xp.cbrt(x),
        lambda sp, x: sp.sign(x) * sp.cbrt(_abs(sp, x)),
    ),
    "log2": Operator((1,), lambda xp, x: xp.log2(x), lambda sp, x: sp.log(x, 2)),
    "log10": Operator((1,), lambda xp, x: xp.log10(x), lambda sp, x: sp.log(x, 10)),
    "log1p": Operator((1,), lambda xp, x: xp.log1p(x), lambda sp, x: sp.log(1 + x)),
    "atanh_clip": Operator(
        (1,),
        lambda xp, x: xp.arctanh(xp.remainder(x + 1, 2) - 1),
        lambda sp, x: sp.atanh(_mod(sp, x + 1, 2) - 1),
    ),
    "sinc": Operator((1,), _sinc, lambda sp, x: sp.sinc(sp.pi * x)),
    "round": Operator((1,), lambda xp, x: xp.round(x), _round),
    "relu": Operator(
        (1,),
        lambda xp, x: xp.where(x > 0, x, 0),
        lambda sp, x: sp.Max(0, x, evaluate=False),
    ),
    "mod": Operator((2,), lambda xp, x, y: xp.remainder(x, y), _mod),
    "max": _extreme("maximum", "Max"),
    "min": _extreme("minimum", "Min"),
    "clamp": Operator((3,), _clamp, _symbolic_clamp),
    "cond": Operator(
        (2,),
        lambda xp, x, y: xp.where(x > 0, y, 0),
        lambda sp, x, y: _choose(sp, x > 0, y, 0),
    ),
    "greater": _test(lambda x, y: x > y),
    "greater_equal": _test(lambda x, y: x >= y),
    "less": _test(lambda x, y: x < y),
    "less_equal": _test(lambda x, y: x <= y),
    "logical_or": _test(lambda x, y: (x > 0) | (y > 0)),
    "logical_and": _test(lambda x, y: (x > 0) & (y > 0)),
    "protected_div": Operator(
        (2,),
        lambda xp, x, y: x / xp.where(xp.abs(y) < PROTECTION, 1, y),
        lambda sp, x, y: _choose(sp, _abs(sp, y) < PROTECTION, x, x / y),
    ),
    "protected_log": Operator(
        (1,),
        lambda xp, x: xp.number(xp.log(xp.abs(x) + PROTECTION)),
        lambda sp, x: sp.log(_abs(sp, x) + PROTECTION),
    ),
    "protected_sqrt": Operator(
        (1,),
        lambda xp, x: xp.number(xp.sqrt(xp.abs(x))),
        lambda sp, x: sp.sqrt(_abs(sp, x)),
    ),
    "clipped_exp": Operator(
        (1,),
        lambda xp, x: xp.exp(xp.clip(x, -EXP_LIMIT, EXP_LIMIT)),
        lambda sp, x: sp.exp(_symbolic_clamp(sp, x, -EXP_LIMIT, EXP_LIMIT)),
    ),
}

ALIASES = {
    "plus": "+",
    "sub": "-",
    "mult": "*",
    "div": "/",
    "pow": "^",
    ">": "greater",
    ">=": "greater_equal",
    "<": "less",
    "<=": "less_equal",
}


def _look_up(xp: Any, index: Any, *values: Any) -> Any:
    result = math.nan
    for position, value in enumerate(values, start=1):
        result = xp.where(index == position, value, result)
    return result


def _symbolic_look_up(sp: Any, index: Any, *values: Any) -> Any:
    cases = enumerate(values, start=1)
    return sp.Piecewise(*((value, sp.Eq(index, position)) for position, value in cases))


# A template's `p[column]`: takes the index, then the vector's entries.
LOOK_UP = Operator((), _look_up, _symbolic_look_up)


def is_builtin(name: str, arity: int) -> bool:
    return name in BUILTINS and arity in BUILTINS[name].arities
