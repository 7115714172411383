"""The groups of rows that share a curve: those alike in every category that an equation reads."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..data.categories import UNSEEN
from ..equations import Equation
from .constant_lines import label_text
from .figures import BLUE, pyplot, to_rgba_array

# Up to so many groups have a colour each, and a band each. Of more, a sample gets thin curves.
COLOURED, BANDED, SAMPLED = 12, 3, 30
_PALETTE = [*pyplot.get_cmap("tab10").colors, "#1b1b6f", "#f2c500"]  # type: ignore[attr-defined]


@dataclass(frozen=True)
class Curve:
    rows: NDArray[np.intp]
    style: dict[str, Any]
    # The colour of its band, if it has one.
    band: Any = None


@dataclass(frozen=True)
class Groups:
    """`columns` are the categorical ones. `colours` has one for each row, or is one for all."""

    columns: list[int]
    colours: Any
    curves: list[Curve]

    @classmethod
    def of(cls, equation: Equation, X: NDArray[Any]) -> Groups:
        columns = sorted({constant.column for constant in equation.by_level.values()})
        if not columns:
            return cls([], BLUE, [Curve(np.arange(len(X)), {"color": "black"}, BLUE)])
        codes, members = np.unique(X[:, columns], axis=0, return_inverse=True)
        members = members.ravel()
        if len(codes) > COLOURED:
            sample = np.random.default_rng(0).permutation(len(codes))[:SAMPLED]
            thin = {"color": "black", "linewidth": 0.5, "alpha": 0.6}
            return cls(columns, BLUE, [Curve(np.flatnonzero(members == i), thin) for i in sample])
        curves = [
            Curve(
                np.flatnonzero(members == group),
                {"color": colour, "label": _name(equation, columns, codes[group])},
                colour if len(codes) <= BANDED else None,
            )
            for group, colour in enumerate(_PALETTE[: len(codes)])
        ]
        return cls(columns, to_rgba_array(_PALETTE)[members], curves)

    def colours_of(self, rows: NDArray[np.bool_]) -> Any:
        return self.colours if isinstance(self.colours, str) else self.colours[rows]


def level_name(equation: Equation, column: int, code: float) -> str:
    labels = equation.vocabulary.categories[column].labels
    return "unseen" if code == UNSEEN else label_text(labels[int(code) - 1])


def _name(equation: Equation, columns: list[int], codes: NDArray[Any]) -> str:
    names = (level_name(equation, *pair) for pair in zip(columns, codes, strict=True))
    # Matplotlib leaves out a label that opens with an underscore.
    return " " + ", ".join(names)
