"""The equations that a search returns: their text, values, table and exports.

Nothing here starts Julia. SymPy, PyTorch and JAX are imported on first use.
"""

from .equation import Equation
from .front import Front
from .parser import parse
from .selection import check_selection
from .vocabulary import Template, Vocabulary

__all__ = [
    "Equation",
    "Front",
    "Template",
    "Vocabulary",
    "check_selection",
    "parse",
]
