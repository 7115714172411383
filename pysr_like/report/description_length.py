"""Description length, in nats.

After Bartlett, Desmond and Ferreira, "Exhaustive Symbolic Regression" (2023): the cost
of the tree, of each constant at the precision that it needs, and of the residuals.
"""

import math

import numpy as np

from ..equations import Equation
from .sensitivity import Array


def tree_length(equation: Equation) -> float:
    """Each node is one choice among the operators, the variables and "a constant"."""
    vocabulary = equation.vocabulary
    alphabet = len(vocabulary.operators) + len(vocabulary.variable_names) + 1
    return sum(node[0] != "p" for node in equation.tree) * math.log(alphabet)


def constants_length(equation: Equation, resolutions: Array) -> float:
    """A sign and a whole number of steps for each constant.

    ``resolutions`` are the constants' errors with the others held still. The step that
    makes the whole description shortest is the square root of 12 times that.
    """
    constants = np.array(equation.constants)
    steps = np.fmax(abs(constants) / (math.sqrt(12) * resolutions), 1)
    for place in _whole_exponents(equation):
        steps[place] = min(steps[place], max(abs(constants[place]), 1))
    parts = 2 if np.iscomplexobj(constants) else 1
    return parts * float(np.log(2 * steps).sum())


def residual_length(noise: float, spread: float, count: int) -> float:
    """The cost of ``count`` residuals of size ``noise``, less that of ``y`` about its mean.

    The ratio is what frees the length from the unit of ``y``.
    """
    return count * math.log(noise / spread)


def _whole_exponents(equation: Equation) -> list[int]:
    """Integers need no precision. Only exponents count: the rest change with the units."""
    if not equation.vocabulary.has_formulas:
        return []
    steps = equation.program.steps
    exponents = (steps[s.arguments[1]] for s in steps if (s.kind, s.subject) == ("builtin", "^"))
    places = (step.subject for step in exponents if step.kind == "constant")
    return [i for i in places if equation.constants[i] == round(equation.constants[i].real)]
