"""Equations as a scientist writes them: ``2.5 * cos(x3) + x0^2 - 0.5``."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .equation import Equation
from .text import join_roots, leaf_texts
from .tree import Node, constant_places, fold

_POWERS = {"square": "2", "cube": "3"}


@dataclass(frozen=True)
class _Factor:
    text: str
    is_number: bool = False
    # Whether it needs no brackets as the base or the exponent of a power.
    is_atom: bool = True
    # For a logarithm, its argument.
    logarithm_of: _Sum | None = None


@dataclass(frozen=True)
class _Term:
    above: tuple[_Factor, ...]
    below: tuple[_Factor, ...] = ()
    is_negative: bool = False

    def negated(self) -> _Term:
        return _Term(self.above, self.below, not self.is_negative)

    def __str__(self) -> str:
        """Without its sign."""
        above, below = _merged(self.above) or ["1"], _merged(self.below)
        divisor = f"({' * '.join(below)})" if len(below) > 1 else "".join(below)
        return " / ".join(filter(None, [" * ".join(above), divisor]))


_Sum = tuple[_Term, ...]


def display(equation: Equation, constants: Sequence[str]) -> str:
    """The equation with few brackets and signs, and with these texts for its constants.

    One that varies by level has no one value, and keeps its name.
    """
    vocabulary, tree = equation.vocabulary, equation.tree
    if not vocabulary.is_numeric:
        return equation.text()
    places = (p for node, p in zip(tree, constant_places(tree), strict=True) if node[0] != "f")
    leaves = zip(places, leaf_texts(tree, vocabulary), strict=True)

    def leaf(node: Node) -> _Sum:
        place, text = next(leaves)
        if node[0] == "x":
            return _lone(_Factor(text))
        if place is None:
            is_pi = np.dtype(vocabulary.dtype).type(node[1]) == np.pi
            text = "pi" if is_pi else text.removesuffix(".0")
        elif node[0] != "g":
            text = constants[place]
        is_negative = text.startswith("-")
        return (_Term((_Factor(text[is_negative:], is_number=True),), (), is_negative),)

    def branch(name: str, arguments: list[_Sum]) -> _Sum:
        is_ours = (name, len(arguments)) not in vocabulary.definitions
        return (is_ours and _in_algebra(name, arguments)) or _call(name, arguments)

    return join_roots([_text(root) for root in fold(tree, leaf, branch)], vocabulary)


def number_text(value: Any, digits: int) -> str:
    """A number with so many significant digits, zeros among them."""
    if np.iscomplexobj(value):
        real, imaginary = (number_text(part, digits) for part in (value.real, abs(value.imag)))
        return f"({real} {'-' if np.signbit(value.imag) else '+'} {imaginary}im)"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    if not -4 <= int(exponent) <= 5:
        return f"{mantissa}e{int(exponent)}"
    return f"{float(f'{mantissa}e{exponent}'):.{max(digits - 1 - int(exponent), 0)}f}"


def _in_algebra(name: str, arguments: list[_Sum]) -> _Sum | None:
    first, last = arguments[0], arguments[-1]
    match name, len(arguments):
        case "+", 2:
            return first + last
        case "-", 2:
            return (*first, _as_term(last).negated())
        case (("-" | "neg"), 1):
            return (_as_term(first).negated(),)
        case (("*" | "/"), 2):
            a, b = _as_term(first), _as_term(last)
            above, below = (b.above, b.below) if name == "*" else (b.below, b.above)
            return (_Term(a.above + above, a.below + below, a.is_negative != b.is_negative),)
        case "^", 2:
            return _lone(_power(first, _operand(last)))
        case (("square" | "cube"), 1):
            return _lone(_power(first, _POWERS[name]))
        case "log", 1:
            return _lone(_Factor(f"log({_text(first)})", logarithm_of=first))
        case "exp", 1:
            return (_Term(tuple(_exponential(first))),)
    return None


def _exponential(argument: _Sum) -> Iterator[_Factor]:
    """Without `^`, a power is written as the exponential of a multiple of a logarithm."""
    rest = []
    for term in argument:
        numbers = [factor for factor in term.above if factor.is_number]
        bases = [factor.logarithm_of for factor in term.above if factor.logarithm_of]
        if len(numbers) == len(bases) == 1 and len(term.above) == 2 and not term.below:
            yield _power(bases[0], "-" * term.is_negative + numbers[0].text)
        else:
            rest.append(term)
    if rest:
        yield _Factor(f"exp({_text(tuple(rest))})")


def _call(name: str, arguments: list[_Sum]) -> _Sum:
    return _lone(_Factor(f"{name}({', '.join(map(_text, arguments))})"))


def _lone(factor: _Factor) -> _Sum:
    return (_Term((factor,)),)


def _as_term(terms: _Sum) -> _Term:
    return terms[0] if len(terms) == 1 else _Term((_Factor(f"({_text(terms)})"),))


def _power(base: _Sum, exponent: str) -> _Factor:
    text = _operand(base)
    return _Factor(
        f"({text})^{exponent}" if text[0] == "-" else f"{text}^{exponent}", is_atom=False
    )


def _operand(terms: _Sum) -> str:
    """As the base or the exponent of a power. A negative number stays bare."""
    [first, *others] = terms
    is_lone = not others and not first.below and len(first.above) == 1 and first.above[0].is_atom
    is_bare = is_lone and (first.above[0].is_number or not first.is_negative)
    return _text(terms) if is_bare else f"({_text(terms)})"


def _merged(factors: tuple[_Factor, ...]) -> list[str]:
    """Numbers first, and a factor that is repeated as its power."""
    counts = Counter(factor for factor in factors if not factor.is_number)
    numbers = [factor.text for factor in factors if factor.is_number and factor.text != "1"]
    return numbers + [
        factor.text if count == 1 else _power(_lone(factor), str(count)).text
        for factor, count in counts.items()
    ]


def _text(terms: _Sum) -> str:
    # A difference opens with its positive part.
    lead = next((place for place, term in enumerate(terms) if not term.is_negative), 0)
    first, *rest = terms[lead], *terms[:lead], *terms[lead + 1 :]
    signed = (f" {'-' if term.is_negative else '+'} {term}" for term in rest)
    return "-" * first.is_negative + str(first) + "".join(signed)
