"""How many digits an equation is printed with."""

from .front import Front

DEFAULT_DIGITS = 3
# These tell any two doubles apart.
ALL_DIGITS = 17


def row_digits(front: Front, position: int) -> int:
    """The digits with which a row's constants still fit. With no data to tell, all."""
    row, equation = front.row(position), front.equation(position)
    if "digits" in row:
        return max(DEFAULT_DIGITS, int(row["digits"]))
    counts = range(DEFAULT_DIGITS, ALL_DIGITS)
    return next((n for n in counts if equation.text(n) == equation.text()), ALL_DIGITS)
