"""Julia functions given in place of source, as in `elementwise_loss=jl.seval("...")`."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from ..engine.proxy import JuliaValue, source_for
from . import Options

_SOURCES = (
    "binary_operators",
    "unary_operators",
    "operators",
    "elementwise_loss",
    "loss_function",
    "loss_function_expression",
    "complexity_mapping",
    "early_stop_condition",
)


def with_sources(options: Options) -> Options:
    """A copy in which source stands for each Julia value, so that it is saved like any other."""
    values = {field.name: getattr(options, field.name) for field in fields(Options)}
    copy = Options(**values | {name: _as_source(values[name]) for name in _SOURCES})
    copy._tuning = options._tuning
    return copy


def _as_source(value: Any) -> Any:
    if isinstance(value, JuliaValue):
        return source_for(value)
    if isinstance(value, Mapping):
        return {key: _as_source(item) for key, item in value.items()}
    return type(value)(map(_as_source, value)) if type(value) in (list, tuple) else value
