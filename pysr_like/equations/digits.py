"""How many digits an equation is printed with."""

from .front import Front

DEFAULT_DIGITS = 3


def row_digits(front: Front, position: int) -> int:
    """The digits with which a row's constants can be printed and still fit."""
    return max(DEFAULT_DIGITS, int(front.row(position).get("digits", 0)))
