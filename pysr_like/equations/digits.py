"""How many digits an equation is printed with."""

from .display import display, number_text
from .equation import Equation
from .front import Front, Row

DEFAULT_DIGITS = 3
# These tell any two doubles apart.
ALL_DIGITS = 17


def row_digits(front: Front, position: int) -> int:
    """The digits with which a row's constants still fit. With no data to tell, all."""
    return _digits(front.equation(position), front.row(position))


def written(equation: Equation, row: Row) -> str:
    """The equation as a scientist writes it, with the digits that the data support."""
    if not equation.vocabulary.is_numeric:
        return equation.text()
    if "constant_digits" in row:
        texts = map(number_text, equation.constants, row["constant_digits"], strict=True)
        return display(equation, list(texts))
    return rounded(equation, _digits(equation, row))


def rounded(equation: Equation, most: int) -> str:
    """As `written`, with at most so many digits in each constant."""

    def shortest(value: complex) -> str:
        close = complex(*(float(f"{part:.{most}g}") for part in (value.real, value.imag)))
        fits = (n for n in range(1, most) if _parsed(number_text(value, n)) == close)
        return number_text(value, next(fits, most))

    is_numeric = equation.vocabulary.is_numeric
    return display(equation, [shortest(value) for value in equation.constants if is_numeric])


def _parsed(text: str) -> complex:
    return complex(text.replace(" ", "").replace("im", "j"))


def _digits(equation: Equation, row: Row) -> int:
    if "digits" in row:
        return max(DEFAULT_DIGITS, int(row["digits"]))
    counts = range(DEFAULT_DIGITS, ALL_DIGITS)
    return next((n for n in counts if equation.text(n) == equation.text()), ALL_DIGITS)
