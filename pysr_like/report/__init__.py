"""From a front of equations to a law: description length, errors, units, diagnosis, plots."""

from .assessment import assess

__all__ = ["assess"]
