"""LaTeX for one equation and for a table of them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import sympy
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE

PREAMBLE = "\\usepackage{breqn}\n\\usepackage{booktabs}\n\n...\n\n"
LONG_EQUATION = 50

_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)?")
_ESCAPES = {character: f"\\{character}" for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "\n": " ",
}
_GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_GREEK |= {letter.upper(): _GREEK[letter].capitalize() for letter in "γδθλξπσφψω"}


class _Printer(LatexPrinter):
    """Mends the places where SymPy's LaTeX would be misread, or take a name as markup."""

    def _print_Symbol(self, symbol: Any, style: str = "plain") -> str:
        if _is_letter(symbol.name):
            return str(super()._print_Symbol(symbol, style))
        pieces = re.split(f"([{''.join(_GREEK)}])", symbol.name)
        name = "".join(map(_name_piece, filter(None, pieces)))
        # A name such as "T - T0" would read as a sum of terms.
        return rf"\left({name}\right)" if re.search(r"\+| - ", symbol.name) else f"{{{name}}}"

    def _print_Float(self, number: Any) -> str:
        return re.sub(r"\.(?!\d)", "", super()._print_Float(number))

    def parenthesize(self, item: Any, level: int, *options: Any, **named: Any) -> str:
        # Unbracketed, the base in 2.5 * 1.5^x would run into the factor before it.
        if item.is_Float and level == PRECEDENCE["Pow"]:
            return rf"\left({self._print(item)}\right)"
        return str(super().parenthesize(item, level, *options, **named))

    def _hprint_Function(self, name: str) -> str:
        if "_" in name:
            return rf"\operatorname{{{_escape(name)}}}"
        return str(super()._hprint_Function(name))


def _is_letter(name: str) -> bool:
    """Whether the name is one Latin or Greek letter, with any subscript."""
    stem = re.split("[_0-9]", name)[0]
    return bool(_PLAIN_NAME.fullmatch(name)) and (len(stem) == 1 or stem in _GREEK.values())


def _escape(text: str) -> str:
    return text.translate(str.maketrans(_ESCAPES))


def _name_piece(piece: str) -> str:
    return f"\\{_GREEK[piece]} " if piece in _GREEK else rf"\text{{{_escape(piece)}}}"


def to_latex(expression: Any, precision: int, trailing_zeros: bool = True) -> str:
    """The expression with its constants rounded to ``precision`` digits."""
    if precision < 1:
        raise ValueError(f"precision must be at least 1, not {precision}.")
    floats = sympy.S(expression).atoms(sympy.Float)
    # Evaluating again would merge or drop what rounding has made equal.
    with sympy.evaluate(False):
        rounded = sympy.S(expression).xreplace(
            {value: sympy.Float(value, precision) for value in floats}
        )
    # Words side by side would run together.
    has_words = not all(_is_letter(symbol.name) for symbol in rounded.free_symbols)
    settings = {"full_prec": trailing_zeros, "mul_symbol": "dot" if has_words else None}
    return str(_Printer(settings).doprint(rounded))


def equation_cell(target: str, formula: str, text: str) -> str:
    if len(text) < LONG_EQUATION:
        return f"${target} = {formula}$"
    return (
        r"\begin{minipage}{0.8\linewidth} \vspace{-1em} "
        rf"\begin{{dmath*}} {target} = {formula} \end{{dmath*}} \end{{minipage}}"
    )


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A booktabs table of finished cells."""
    titles = ["MDL" if c == "mdl" else c.replace("_", " ").capitalize() for c in columns]
    header, *body = (" & ".join(cells) + r" \\" for cells in [titles, *rows])
    opening = [r"\begin{table}[h]", r"\begin{center}"]
    layout = rf"\begin{{tabular}}{{@{{}}{'c' * len(columns)}@{{}}}}"
    closing = [r"\bottomrule", r"\end{tabular}", r"\end{center}", r"\end{table}"]
    return "\n".join([*opening, layout, r"\toprule", header, r"\midrule", *body, *closing])
