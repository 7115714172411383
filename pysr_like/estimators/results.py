"""The estimator's methods for reading and exporting its equations."""

from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any

import pandas as pd
from sklearn.exceptions import NotFittedError

from ..equations import Equation, Front
from ..equations.digits import DEFAULT_DIGITS, row_digits, written
from ..equations.selection import select
from ..report.answer import answer, lines_above, lines_below
from ..report.table_notes import blanks_line
lazy from ..export import latex

Index = int | Sequence[int] | None

PICK = ">>>>"
_SHOWN = ("complexity", "loss", "validation_loss", "chi2", "score", "mdl", "equation")
_FORMATS: dict[Any, str] = {"complexity": "{}", "mdl": "{:.1f}", "equation": "{}"}


class ResultsMixin:
    """Reads ``fronts_``, which ``fit`` sets to one `Front` for each output.

    Each method takes ``index``, a position in ``equations_``, or a list with one for
    each output; by default ``model_selection`` picks. With several outputs, each
    returns a list.
    """

    fronts_: list[Front]
    model_selection: str
    parsimony: float

    @property
    def equations_(self) -> Any:
        """The table of equations by rising complexity, or None before a fit."""
        if not hasattr(self, "fronts_"):
            return getattr(self, "_given_equations", None)
        return unwrap([front.table for front in self.fronts_])

    @equations_.setter
    def equations_(self, tables: Any) -> None:
        # Subclasses reset it with None, or keep a table of their own in it.
        if tables is None or not hasattr(self, "fronts_"):
            vars(self).pop("fronts_", None)
            self._given_equations = tables
            return
        tables = tables if isinstance(tables, list) else [tables]
        for front, table in zip(self._fronts(), tables, strict=True):
            front.table = table

    def get_best(self, index: Index = None) -> Any:
        """The chosen row of ``equations_``."""
        return self._each(index, lambda front, i: front.table.iloc[i])

    def sympy(self, index: Index = None) -> Any:
        """The chosen equation as a SymPy expression."""
        return self._each(index, lambda front, i: front.equation(i).sympy())

    def pytorch(self, index: Index = None) -> Any:
        """The chosen equation as a ``torch.nn.Module`` with trainable constants."""
        return self._each(index, lambda front, i: front.equation(i).pytorch())

    def jax(self, index: Index = None) -> Any:
        """The chosen equation as ``{"callable": f(X, parameters), "parameters"}``."""
        return self._each(index, lambda front, i: front.equation(i).jax())

    def latex(self, index: Index = None, precision: int | None = None) -> Any:
        """The chosen equation in LaTeX, with constants of ``precision`` digits.

        The default is three digits, or as many more as the equation needs to fit. The values of
        constants that vary by level follow the formula.
        """
        return self._each(index, lambda front, i: row_latex(front, i, precision, with_levels=True))

    def latex_table(
        self,
        indices: Sequence[Any] | None = None,
        precision: int | None = None,
        columns: Sequence[str] | None = None,
    ) -> str:
        """A booktabs table of the equations at ``indices``, by default all.

        ``columns`` are by default the equation, its complexity, loss and score.
        With several outputs, ``indices`` holds one list for each.
        """
        fronts = self._fronts()
        if len(fronts) == 1:
            return latex.PREAMBLE + _latex_table(fronts[0], "y", indices, precision, columns)
        each = self._per_output(indices, "indices")
        return latex.PREAMBLE + "\n\n".join(
            _latex_table(front, f"y_{{{k}}}", each[k], precision, columns)
            for k, front in enumerate(fronts)
        )

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        title = f"{type(self).__name__}.equations_ = "
        if not hasattr(self, "fronts_"):
            return title + "None"
        picks = [(front, self._pick_if_any(front)) for front in self.fronts_]
        answers = [[answer(f, i), *lines_above(f, i)] for f, i in picks if i is not None]
        notes = [lines_below(front, pick) for front, pick in picks]
        # What holds for all classes is said once.
        is_split = len(picks) > 1 and picks[0][0].conclusion.label is not None
        common = [line for line in notes[0] if is_split and all(line in own for own in notes)]
        blanks = [line for line in [is_split and blanks_line(picks[0][0])] if line]
        above = [line for own in answers for line in own if line not in blanks] + blanks
        below = common + [
            f"{front.conclusion.subject}: " * (len(picks) > 1) + line
            for (front, _), own in zip(picks, notes, strict=True)
            for line in own
            if line not in common
        ]
        body = "\n], [\n".join(_text_table(self._marked(front)) for front in self.fronts_)
        return "\n".join([*above, *[""] * bool(above), f"{title}[\n{body}\n]", *below])

    def _pick_if_any(self, front: Front) -> int | None:
        try:
            return self._position(front, None)
        except ValueError:
            return None

    def _marked(self, front: Front) -> pd.DataFrame:
        """The columns worth showing, as text, after one that marks the pick."""
        shown = front.summary[[name for name in _SHOWN if name in front.summary]]
        pick, positions = self._pick_if_any(front), range(len(shown))
        marks = [PICK if i == pick else "" for i in positions]
        texts = {
            name: list(map(_FORMATS.get(name, "{:.4g}").format, shown[name])) for name in shown
        }
        texts["equation"] = [written(front.equation(i), front.row(i)) for i in positions]
        return pd.DataFrame({"pick": marks} | texts).reset_index(drop=True)

    def _fronts(self) -> list[Front]:
        if not hasattr(self, "fronts_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call `fit` first.")
        return self.fronts_

    def _per_output(self, given: Any, argument: str) -> list[Any]:
        outputs = len(self._fronts())
        if given is None or isinstance(given, Integral):
            return [given] * outputs
        if not hasattr(given, "__len__") or len(given) != outputs:
            raise ValueError(
                f"{argument} must have one entry for each of the model's {outputs} "
                f"outputs; got {given!r}."
            )
        return list(given)

    def _position(self, front: Front, index: int | None) -> int:
        if index is None:
            return select(front.summary, self.model_selection, self.parsimony)
        rows = len(front.summary)
        if not isinstance(index, Integral) or not -rows <= index < rows:
            raise IndexError(
                f"index must be a position among the {rows} rows of equations_; got {index!r}."
            )
        return int(index) % rows

    def _picks(self, index: Index) -> list[tuple[Front, int]]:
        pairs = zip(self._fronts(), self._per_output(index, "index"), strict=True)
        return [(front, self._position(front, given)) for front, given in pairs]

    def _chosen(self, index: Index = None) -> list[Equation]:
        """The chosen equation of each output."""
        return [front.equation(position) for front, position in self._picks(index)]

    def _each_front(self, read: Callable[[Front], Any]) -> Any:
        return unwrap([read(front) for front in self._fronts()])

    def _each(self, index: Index, read: Callable[[Front, int], Any]) -> Any:
        return unwrap([read(*pick) for pick in self._picks(index)])


def unwrap(results: list[Any]) -> Any:
    return results[0] if len(results) == 1 else results


def _text_table(marked: pd.DataFrame) -> str:
    # Equations stand last and ragged, so that one long row does not widen the rest.
    figures = marked.drop(columns="equation").to_string().splitlines()
    lines = zip(figures, ["equation", *marked["equation"]], strict=False)
    return "\n".join(f"  {left}  {equation}" for left, equation in lines)


def row_latex(front: Front, position: int, precision: int | None, with_levels: bool = False) -> str:
    digits = row_digits(front, position) if precision is None else precision
    expression = front.equation(position).sympy()
    text = latex.to_latex(expression, digits)
    return text + latex.level_tables(expression, digits) if with_levels else text


def _latex_table(
    front: Front,
    target: str,
    positions: Sequence[int] | None,
    precision: int | None,
    columns: Sequence[str] | None,
) -> str:
    available = [name for name in _SHOWN if name in front.summary]
    if columns is None:
        usual = ("equation", "complexity", "loss", "score")
        columns = [name for name in usual if name in available]
    if not set(columns) <= set(available):
        raise ValueError(f"columns must be among {available}; got {columns!r}.")

    def cell(position: int, column: str) -> str:
        value = front.summary[column].iloc[position]
        if column == "equation":
            formula = row_latex(front, position, precision)
            return latex.equation_cell(target, formula, value)
        if column == "complexity":
            return f"${value}$"
        return f"${latex.to_latex(float(value), precision or DEFAULT_DIGITS)}$"

    positions = range(len(front.summary)) if positions is None else positions
    return latex.table(columns, ([cell(i, c) for c in columns] for i in positions))
