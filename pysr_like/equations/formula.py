"""A formula that the user has: its numbers are fixed, and its other names are fitted."""

from dataclasses import dataclass
from typing import Any

from .misspelling import intended_column
from .operators import ALIASES, is_builtin
from .parser import Parser, variables_by_name
from .text import quote
from .tokens import Token, tokenize
from .tree import ByLevel, Node, Signature
from .vocabulary import Vocabulary


@dataclass(frozen=True)
class Formula:
    """`names` are those of the constants, by id. `target` is what stood before an equals sign."""

    tree: list[Node]
    names: list[str]
    target: str | None

    @property
    def operators(self) -> list[Signature]:
        return list(dict.fromkeys((node[1], node[2]) for node in self.tree if node[0] == "f"))


def read_formula(argument: str, text: Any, vocabulary: Vocabulary, targets: list[Any]) -> Formula:
    """It may call any built-in operator. `targets` are the names of `y`, which it may not read."""
    try:
        return _FormulaParser(_checked(text), vocabulary, targets).formula()
    except ValueError as error:
        raise ValueError(f"`{argument}`: {error}") from None


def names_in(text: Any) -> tuple[set[str], set[str]]:
    """The names that stand in square brackets, and the others. These decide how `X` is read."""
    tokens = tokenize(text) if isinstance(text, str) else []
    indices = {tokens[i + 1].name for i, token in enumerate(tokens) if token.text == "["}
    return indices, {token.name for token in tokens} - indices


def _checked(text: Any) -> str:
    if not isinstance(text, str):
        raise ValueError(f'A formula is text, such as "a * x / (b + x)", not {text!r:.100}.')
    return text


class _FormulaParser(Parser):
    number_kind = "literal"

    def __init__(self, text: str, vocabulary: Vocabulary, targets: list[Any]):
        super().__init__(text, vocabulary, variables_by_name(vocabulary), any_builtin=True)
        self.targets = targets
        self.constants: dict[str, Token] = {}

    def formula(self) -> Formula:
        target = self.target()
        self.targets = [*self.targets, target]
        tree = self.equation()
        read = {n[1] if n[0] == "x" else ByLevel(*n).column for n in tree if n[0] in ("x", "g")}
        self.check_constants({self.vocabulary.variable_names[column] for column in read})
        if not read:
            columns = ", ".join(map(quote, self.vocabulary.variable_names))
            raise ValueError(
                f"{self.text!r:.200} reads no column of `X`. They are called {columns:.200}."
            )
        return Formula(tree, list(self.constants), target)

    def target(self) -> str | None:
        if not any(token.text == "=" for token in self.unread):
            return None
        token = self.take()
        if token.kind not in ("name", "quoted") or self.next.text != "=":
            self.fail(token, "only the target's name may stand before '='. Transform `y` yourself")
        if token.name in self.variables:
            self.fail(
                token, f"the target {token.name!r:.50} is also a column of `X`: drop it there"
            )
        self.take()
        return token.name

    def check_constants(self, read: set[str]) -> None:
        columns = self.vocabulary.variable_names
        for place, (name, token) in enumerate(self.constants.items()):
            if column := intended_column(name, columns, read):
                self.fail(
                    token,
                    f"{name!r} is not a column. Did you mean {quote(column)}? If it is a constant, "
                    "give it another name",
                )
            uses = (node for node in self.tree if node[0] in ("n", "g") and node[2] == place)
            if len({ByLevel(*node).column if node[0] == "g" else None for node in uses}) > 1:
                self.fail(token, f"{name!r} must have the same [column], or none, in every place")

    def name_id(self, token: Token) -> int:
        name = token.name
        if token.kind == "quoted":
            self.not_a_variable(token)
        if not name.isidentifier():
            hint = ". A product needs its `*`" if name[0].isdigit() else ""
            self.fail(token, f"{name!r:.50} is no number, column or name of a constant{hint}")
        if self.vocabulary.table and name in self.vocabulary.table.names:
            self.fail(token, f"`select_k_features` has dropped the column {name!r} from this model")
        if name in self.targets:
            self.fail(token, f"{name!r} is the target, which the formula cannot read")
        if name == "e" and self.next.text in ("^", "**"):
            self.fail(token, "`e` would be fitted. Write exp(...), or rename the constant")
        self.constants.setdefault(name, token)
        return list(self.constants).index(name)

    def other_name(self, token: Token) -> None:
        self.tree.append(["n", 1.0, self.name_id(token)])

    def apply(self, token: Token, name: str, arity: int) -> None:
        if (name, arity) not in self.operators and not is_builtin(ALIASES.get(name, name), arity):
            hint = "Write log" if name == "ln" else "A product needs its `*`"
            self.fail(
                token,
                f"{name!r:.50} with {arity} argument{'s' * (arity > 1)} is not built in, nor among "
                f"the model's operators. {hint}",
            )
        super().apply(token, name, arity)
