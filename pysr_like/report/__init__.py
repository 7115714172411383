"""From a front of equations to a law: description length, errors, units, diagnosis, plots."""

from .assessment import assess
from .mixin import AnalysisMixin

__all__ = ["AnalysisMixin", "assess"]
