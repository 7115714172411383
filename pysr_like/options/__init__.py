"""The estimator's parameters, in small groups. Each group's file also checks it."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

from ..pysr_compat.inert import InertOptions
from .data import DataOptions
from .language import LanguageOptions
from .loss import LossOptions
from .rules import RuleOptions
from .run import RunOptions
from .shape import ShapeOptions


@dataclass(eq=False, repr=False)
class Options(
    InertOptions, RunOptions, DataOptions, ShapeOptions, RuleOptions, LossOptions, LanguageOptions
):
    """All the groups, and the options that only choose and export equations."""

    model_selection: str = "auto"
    _: KW_ONLY
    parsimony: float = 0.0
    output_jax_format: bool = False
    output_torch_format: bool = False
    extra_sympy_mappings: Mapping[str, Callable[..., Any]] | None = None
    extra_torch_mappings: Mapping[Any, Callable[..., Any]] | None = None
    extra_jax_mappings: Mapping[Any, str] | None = None
