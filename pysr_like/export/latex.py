"""LaTeX for one equation and for a table of them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import sympy
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE

from ..equations.display import number_text
from .level_table import table_behind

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

    def __init__(self, expression: Any, settings: dict[str, Any]) -> None:
        super().__init__(settings)
        self._whole = expression
        self._names = {symbol.name for symbol in expression.free_symbols}

    def _print_Symbol(self, symbol: Any, style: str = "plain") -> str:
        name, typeset = symbol.name, _typeset(symbol.name)
        # Names such as x0 and x_0, or pi and the number, must not look alike.
        taken = {_typeset(other) for other in self._names - {name}}
        if name.isascii() and (typeset in taken or name == "pi"):
            return f"{{{_name_piece(name)}}}"
        return typeset

    def _print_Function(self, call: Any, exp: str | None = None) -> str:
        if (table := table_behind(call)) is None:
            return str(super()._print_Function(call, exp))
        text = rf"{_typeset(table.name)}\left[{self._print(call.args[0])}\right]"
        return text if exp is None else f"{text}^{{{exp}}}"

    def _print_ExpBase(self, call: Any, exp: str | None = None) -> str:
        if "e" not in self._names:
            return str(super()._print_ExpBase(call, exp))
        text = rf"\exp{{\left({self._print(call.args[0])} \right)}}"
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"

    def _print_Exp1(self, *_: Any) -> str:
        return r"\exp{\left(1 \right)}" if "e" in self._names else "e"

    def _print_ImaginaryUnit(self, _: Any) -> str:
        return r"\sqrt{-1}" if "i" in self._names else "i"

    def _print_Mod(self, call: Any, exp: str | None = None) -> str:
        # Readers do not agree on how tightly mod binds, so nothing is left to that.
        left, right = (
            self._print(part)
            if part.is_Symbol or (part.is_Number and part >= 0) or isinstance(part, sympy.Mod)
            else self._add_parens(self._print(part))
            for part in call.args
        )
        text = rf"{left} \bmod {right}"
        if call is self._whole:
            return text
        return str(self._add_parens(text)) + ("" if exp is None else f"^{{{exp}}}")

    def _needs_mul_brackets(self, factor: Any, *options: Any, **named: Any) -> bool:
        # SymPy brackets whatever holds a mod, however deep; ours has brackets of its own.
        if factor.has(sympy.Mod) and not factor.is_Add and not factor.is_Piecewise:
            return bool(factor.is_Mul and factor.could_extract_minus_sign())
        return bool(super()._needs_mul_brackets(factor, *options, **named))

    def _needs_add_brackets(self, term: Any) -> bool:
        return bool(term.is_Add)

    def _print_Piecewise(self, cases: Any) -> str:
        # The brace has no partner, so what follows would read as part of the last case.
        text = str(super()._print_Piecewise(cases))
        return text if cases is self._whole else str(self._add_parens(text))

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


def _typeset(name: str) -> str:
    if _is_letter(name):
        # SymPy would take the end of T_warm or v_local for the name of a font.
        stem, *subscripts = filter(
            None, re.split(r"_|(?<=[a-zA-Z])(?=[0-9]\w*$)", name, maxsplit=1)
        )
        letter, *below = (f"\\{p}" if p in _GREEK.values() else p for p in (stem, *subscripts))
        return letter + "".join(f"_{{{part}}}" for part in below)
    if name in _GREEK:
        return f"\\{_GREEK[name]}"
    pieces = re.split(f"([{''.join(_GREEK)}])", name)
    text = "".join(map(_name_piece, filter(None, pieces)))
    # A name such as "T - T0", "m/s" or "2" would read as arithmetic.
    is_formula = re.search(r"[-+*/−·×]|\w\^|^[\d.]", re.sub(r"\(.*\)|\[.*\]", "", name))
    return rf"\left({text}\right)" if is_formula else f"{{{text}}}"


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
    return str(_Printer(rounded, settings).doprint(rounded))


def level_tables(expression: Any, precision: int) -> str:
    """What follows a formula: the values of each constant that varies by level."""
    text = ""
    for call in sorted(expression.atoms(sympy.Function), key=lambda call: call.func.__name__):
        if table := table_behind(call):
            labels = [*map(str, table.categories.labels), "otherwise"]
            cases = (
                rf"{_number(value, precision)} & \text{{{_escape(label)}}}"
                for label, value in zip(labels, np.roll(table.values, -1), strict=True)
            )
            body = r" \\ ".join(cases)
            text += rf", \quad {to_latex(call, precision)} = \begin{{cases}} {body} \end{{cases}}"
    return text


def _number(value: float, precision: int) -> str:
    """SymPy's printer is too slow for thousands of levels."""
    return re.sub(r"e(.*)", r" \\cdot 10^{\1}", number_text(value, precision))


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
