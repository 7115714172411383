"""From checked options to the description that the engine builds problems from."""

from typing import Any

import numpy as np

from .. import checks
from ..data.columns import Columns
from ..data.units import Units
from ..engine.schema import Description, Dimensions, Family, Language, is_objective
from ..equations import Vocabulary
from ..options import Options
from ..options.language import describe_operators, describe_template, describe_type
from ..options.loss import describe_loss, describe_noise
from ..options.rules import describe_rules, variable_costs
from ..options.run import describe_early_stop, describe_search
from .fitted import DTYPES


def describe_language(options: Options, dtype: np.dtype[Any], columns: Columns) -> Language:
    """The part of a description that says what equations mean, as yet with no journal."""
    template = describe_template(options, len(columns.names))
    if template is not None and len(columns.used) < len(columns.names):
        raise ValueError("A template names its columns, so it cannot have `select_k_features`.")
    return {
        "numbers": next(name for name, known in DTYPES.items() if dtype == known),
        "type": describe_type(options),
        "operators": describe_operators(options),
        "template": template,
        "variable_names": columns.used_names,
        "journal": [],
    }


def describe_problem(
    options: Options,
    language: Language,
    vocabulary: Vocabulary,
    columns: Columns,
    *,
    weighted: bool = False,
    has_sigma: bool = False,
    family: Family | None = None,
    units: Units | None = None,
    complexity_of_variables: Any = None,
) -> Description:
    is_real = np.dtype(vocabulary.dtype).kind == "f"
    loss, python_loss = describe_loss(options, is_real, weighted)
    costs = variable_costs(options, complexity_of_variables, len(columns.names))
    if language["template"] is not None and len(set(costs)) > 1:
        raise ValueError(
            "A template's holes see arguments, not columns, so `complexity_of_variables` must be "
            "one number."
        )
    # A hole may have more arguments than the table has columns.
    arities = list(vocabulary.template.expressions.values()) if vocabulary.template else []
    used_costs = costs[:1] * max(arities) if arities else [costs[i] for i in columns.used]
    search = describe_search(
        options, is_objective(loss), len(arities) or 1, options.loss_scale == "log"
    )
    return {
        **language,
        "loss": loss,
        "python_loss": python_loss,
        "noise": describe_noise(options, is_real, has_sigma, bool(options.denoise), family),
        "weighted": weighted,
        "rules": describe_rules(options, vocabulary.operators, used_costs, level_counts(columns)),
        "search": search,
        "early_stop": describe_early_stop(options),
        "units": _describe_units(options, language, units),
        "formula": None,
        "shape": None,
        "dynamics": None,
    }


def level_counts(columns: Columns) -> list[int]:
    return [len(levels.labels) if levels else 0 for levels in columns.used_categories]


def _describe_units(options: Options, language: Language, units: Units | None) -> Dimensions | None:
    bare = checks.flag("dimensionless_constants_only", options.dimensionless_constants_only)
    if units is None:
        return None
    if language["type"] is not None or language["template"] is not None:
        raise ValueError(
            "`X_units` and `y_units` cannot be enforced with a `type_spec` or a template. "
            "Leave the units out."
        )
    if bare:
        units.check_reachable()
    return {
        "X": units.X_dimensions,
        "y": units.y_dimensions,
        "dimensionless_constants": bare,
    }
