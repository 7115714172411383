"""The front as an HTML table, which a notebook typesets."""

from html import escape

import pandas as pd

from ..equations import Front
from ..equations.results import row_digits

_PICKED = ' style="background: rgba(0, 114, 178, 0.18); font-weight: bold"'


def front_html(front: Front, marked: pd.DataFrame) -> str:
    """``marked`` holds the columns to show, and ``pick``."""
    figures = [name for name in marked.columns if name not in ("pick", "equation", "complexity")]
    titles = "".join(f"<th>{name}</th>" for name in ("", "", "complexity", *figures))
    lines = [f'<thead><tr>{titles}<th style="text-align: left">equation</th></tr></thead><tbody>']
    for position, row in enumerate(marked.to_dict("records")):
        cells = ["&#9654;" if row["pick"] else "", position, row["complexity"]]
        cells += [format(row[name], ".1f" if name == "mdl" else ".4g") for name in figures]
        lines.append(
            f"<tr{_PICKED if row['pick'] else ''}>{''.join(f'<td>{c}</td>' for c in cells)}"
            f'<td style="text-align: left">{_formula(front, position)}</td></tr>'
        )
    return "\n".join(["<table>", *lines, "</tbody></table>"])


def _formula(front: Front, position: int) -> str:
    from ..equations.latex import to_latex

    equation = front.equation(position)
    expression = front.table.iloc[position].get("sympy_format")
    if expression is None:
        return f"<code>{escape(str(equation))}</code>"
    formula = to_latex(expression, max(4, row_digits(front, position)), trailing_zeros=False)
    return f"$\\displaystyle {escape(formula)}$"
