"""What categories, a formula, a shape, classes, counts and systems cannot be used with."""

from typing import Any

import numpy as np

from ..specs import TemplateExpressionSpec
from . import Options

_NOT_REAL_ROWS = (
    "a `type_spec`",
    "complex data",
    "a template",
    "`loss_function`",
    "`loss_function_expression`",
)
_UNFITTED = "should_optimize_constants=False"

WITH_CATEGORIES = (
    *_NOT_REAL_ROWS,
    "`denoise`",
    "`select_k_features`",
    "`complexity_mapping`",
    _UNFITTED,
    "`monotonic_cst`",
    "`bounds`",
    "`passes_through`",
)
WITH_A_FORMULA = (*_NOT_REAL_ROWS, "`guesses`", "`select_k_features`", _UNFITTED)
WITH_A_LIKELIHOOD = (*_NOT_REAL_ROWS, "`elementwise_loss`", "`denoise`")
WITH_A_SHAPE = WITH_COMPONENTS = _NOT_REAL_ROWS
WITH_DYNAMICS = (
    *WITH_CATEGORIES,
    "`elementwise_loss`",
    "`formula`",
    "precision=32",
    'noise="poisson"',
)
WITH_A_COMPARISON = (*_NOT_REAL_ROWS, _UNFITTED)


def obstacle(options: Options, obstacles: tuple[str, ...], dtype: Any = float) -> str | None:
    """The first of the `obstacles` that the options, or data of this `dtype`, put in the way."""
    switches = {
        "a `type_spec`": options.type_spec is not None,
        "complex data": np.dtype(dtype).kind == "c",
        "a template": isinstance(options.expression_spec, TemplateExpressionSpec),
        "`denoise`": bool(options.denoise),
        "precision=32": options.precision == 32,
        'noise="poisson"': isinstance(options.noise, str) and options.noise == "poisson",
        _UNFITTED: not options.should_optimize_constants,
    }

    def is_present(name: str) -> bool:
        return switches[name] if name in switches else getattr(options, name.strip("`")) is not None

    return next(filter(is_present, obstacles), None)


def refuse(
    subject: str,
    options: Options,
    obstacles: tuple[str, ...],
    dtype: Any,
    fix: str = "Leave one of them out.",
) -> None:
    if found := obstacle(options, obstacles, dtype):
        raise ValueError(f"{subject} cannot be used with {found}. {fix}")
