"""The front as an HTML table, which a notebook typesets."""

from html import escape

import pandas as pd

from ..equations import Front
from ..equations.digits import row_digits
from .answer import answer, lines_above, lines_below
lazy from ..export.latex import to_latex

DIGITS = 4

_PICKED = ' style="background: rgba(0, 114, 178, 0.18); font-weight: bold"'
_LEFT = ' style="text-align: left"'


def front_html(front: Front, marked: pd.DataFrame, pick: int | None) -> str:
    """``marked`` holds ``pick``, then the figures to show, then ``equation``."""
    above = []
    if pick is not None:
        lines = escape(answer(front, pick)).replace("\n", "<br>")
        headline = f"<p><strong><code>{lines}</code></strong></p>"
        above = [headline, *map(_paragraph, lines_above(front, pick))]
    below = map(_paragraph, lines_below(front, pick))
    return "\n".join([*above, _table(front, marked), *below])


def _paragraph(text: str) -> str:
    # These classes keep MathJax from typesetting a name that holds dollar signs.
    return f'<p class="tex2jax_ignore mathjax_ignore">{escape(text)}</p>'


def _table(front: Front, marked: pd.DataFrame) -> str:
    figures = marked.drop(columns=["pick", "equation"])
    titles = "".join(f"<th>{name}</th>" for name in ("", "", *figures.columns))
    lines = [f"<table><thead><tr>{titles}<th{_LEFT}>equation</th></tr></thead><tbody>"]
    for position, is_pick in enumerate(marked["pick"]):
        cells = ["&#9654;" if is_pick else "", position, *figures.iloc[position]]
        lines.append(
            f"<tr{_PICKED if is_pick else ''}>{''.join(f'<td>{cell}</td>' for cell in cells)}"
            f"<td{_LEFT}>{_formula(front, position)}</td></tr>"
        )
    return "\n".join([*lines, "</tbody></table>"])


def _formula(front: Front, position: int) -> str:
    expression = front.table.iloc[position].get("sympy_format")
    if expression is None:
        return f"<code>{escape(str(front.equation(position)))}</code>"
    formula = to_latex(expression, max(DIGITS, row_digits(front, position)), trailing_zeros=False)
    return f"$\\displaystyle {escape(formula)}$"
