"""Splitting equation text into tokens."""

import re
from typing import NamedTuple

MAX_LENGTH = 100_000

_TOKEN = re.compile(
    r"""
      (?P<number> (?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+) (?:[eEf][-+]?[0-9]+)? (?:im)? (?!\w) )
    | (?P<argument> \#[0-9]+ )
    | (?P<quoted> `(?:[^`]|``)*` )
    | (?P<string> "(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.)+' )
    | (?P<symbol> \*\* | [<>]= | [-+*/^<>()\[\]{},;=] )
    | (?P<name> [^-+*/^<>()\[\]{},;=\s`"']+ )
    | (?P<stray> \S )
    """,
    re.VERBOSE,
)


class Token(NamedTuple):
    kind: str
    text: str
    start: int

    @property
    def name(self) -> str:
        """The text, without the backticks of a quoted name."""
        return self.text[1:-1].replace("``", "`") if self.kind == "quoted" else self.text

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def tokenize(text: str) -> list[Token]:
    """The tokens of the text, closed by one of kind ``"end"``."""
    if len(text) > MAX_LENGTH:
        raise ValueError(
            f"An equation may have at most {MAX_LENGTH:,} characters, "
            f"but this one has {len(text):,}."
        )
    tokens = [Token(str(m.lastgroup), m[0], m.start()) for m in _TOKEN.finditer(text)]
    return [*tokens, Token("end", "", len(text))]
