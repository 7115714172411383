"""What equations are made of: the value type, the operators and the template."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .. import checks
from ..engine.schema import OperatorSource, TemplateSource, TypeSource
from ..equations.operators import ALIASES
from ..specs import ExpressionSpec, TemplateExpressionSpec, TypeSpec

_ARITHMETIC = ("+", "-", "/", "*")


@dataclass(kw_only=True, eq=False, repr=False)
class LanguageOptions:
    binary_operators: Sequence[str] | None = None
    unary_operators: Sequence[str] | None = None
    operators: Mapping[int, Sequence[str]] | None = None
    expression_spec: TemplateExpressionSpec | ExpressionSpec | None = None
    type_spec: TypeSpec | None = None
    formula: str | None = None
    precision: int = 64


def describe_type(options: LanguageOptions) -> TypeSource | None:
    if options.type_spec is None:
        return None
    if not isinstance(options.type_spec, TypeSpec):
        raise ValueError(f"`type_spec` must be a TypeSpec, not {options.type_spec!r}.")
    return options.type_spec.describe()


def describe_template(options: LanguageOptions, n_features: int) -> TemplateSource | None:
    spec = options.expression_spec
    if spec is None or type(spec) is ExpressionSpec:
        return None
    if not isinstance(spec, TemplateExpressionSpec):
        raise ValueError(f"`expression_spec` must be a TemplateExpressionSpec, not {spec!r}.")
    return spec.describe(n_features)


def describe_operators(options: LanguageOptions) -> list[OperatorSource]:
    """List each operator's source and arity, and the argument that gave it."""
    aliases = ALIASES if options.type_spec is None else {}
    entries: dict[tuple[str, int], OperatorSource] = {}
    for arity, argument, sources in _by_arity(options):
        for given in checks.sequence(argument, sources):
            source = checks.source(argument, given).strip()
            source = aliases.get(source, source) if arity == 2 else source
            entries[source, arity] = {"source": source, "arity": arity, "argument": argument}
    return list(entries.values())


def _by_arity(options: LanguageOptions) -> list[tuple[int, str, Any]]:
    unary, binary = options.unary_operators, options.binary_operators
    if options.operators is not None:
        if unary is not None or binary is not None:
            raise ValueError(
                "Cannot use `operators` with `binary_operators` or `unary_operators`. "
                "Write operators={1: [...], 2: [...]}."
            )
        groups = [
            (checks.integer("an arity in operators", arity, 1, 16), "operators", sources)
            for arity, sources in checks.mapping("operators", options.operators).items()
        ]
        return sorted(groups, key=lambda group: group[0])
    if options.type_spec is not None and unary is None and binary is None:
        raise ValueError(
            'A `type_spec` needs its own `operators`, such as operators={2: ["add(a, b) = ..."]}.'
        )
    if binary is None:
        binary = _ARITHMETIC if options.type_spec is None else ()
    return [
        (1, "unary_operators", () if unary is None else unary),
        (2, "binary_operators", binary),
    ]
