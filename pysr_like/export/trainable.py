"""A program run so that its gradient is finite wherever its value is."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ..equations.namespaces import Namespace, numpy_namespace
from ..equations.operators import Formula
from ..equations.program import Program, Step


@dataclass(frozen=True)
class Trainable:
    """`whole` has the steps whose value is one whole number under the fitted constants."""

    program: Program
    whole: frozenset[int]

    @classmethod
    def of(cls, program: Program, constants: Sequence[Any], dtype: DTypeLike) -> Trainable:
        unknown = np.full(1, math.nan)
        functions = dict.fromkeys(program.opaque, lambda *_: unknown)
        with np.errstate(all="ignore"):
            xp = numpy_namespace(dtype)
            values = program.trace(xp, lambda _: unknown, constants, functions, keep_all=True)
        real = {i: v for i, v in values.items() if np.ndim(v) == 0 and np.isrealobj(v)}
        return cls(program, frozenset(i for i, v in real.items() if float(v).is_integer()))

    def evaluate(
        self,
        xp: Namespace,
        column: Callable[[int], Any],
        constants: Any,
        functions: Mapping[str, Formula],
        with_finite_slopes: Callable[[Formula, list[Any]], Any],
        detach: Callable[[Any], Any],
    ) -> Any:
        """`with_finite_slopes` applies a formula, with 0 for each slope that is not finite."""

        def apply(step: Step, formula: Formula, arguments: list[Any]) -> Any:
            if step.subject == "^" and step.arguments[1] in self.whole:
                # A negative number has only whole powers, so training must not move this one,
                # and what weight decay or other batches do to it is undone.
                base, exponent = arguments
                is_negative = xp.real(base) < 0
                held = xp.where(is_negative, xp.round(xp.real(exponent)), exponent)
                arguments = [base, xp.where(is_negative.any(), detach(held), exponent)]
            return with_finite_slopes(formula, arguments)

        trace = self.program.trace(xp, column, constants, functions, apply=apply)
        values, valid = self.program.outcome(xp, trace)
        return xp.where(valid, values, math.nan)
