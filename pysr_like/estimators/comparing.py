"""Fitting the user's formulas and a model's own equation to one table, under one noise."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from .. import checks
from ..data.blank_rows import without_blanks
from ..data.dataset import Data
from ..engine.schema import Description, Findings
from ..equations import Equation
from ..equations.formula import read_formula
from ..options import Options
from ..options.combinations import WITH_A_COMPARISON, refuse
from ..options.data import with_targets
from ..options.julia_values import with_sources
from ..options.loss import describe_loss, describe_noise
from ..options.run import seed_of
from ..report.comparison import Entrant, comparison
from .definitions import needed_definitions
from .describing import level_counts
from .fitted import Fitted, remote, vocabulary
from .formulas import with_room_for
from .inputs import Inputs
from .outcomes import Outcome
from .task import task_of

OWN_NAME = "this model"


def compare(
    options: Options,
    fitted: Fitted,
    picks: list[Equation],
    formulas: Any,
    inputs: Inputs,
    outcome: Outcome,
) -> list[pd.DataFrame]:
    """A table for each output."""
    options, model = with_sources(options), fitted.run.model
    refuse("`compare`", options, WITH_A_COMPARISON, picks[0].vocabulary.dtype, "Fit without it.")
    data = _table(fitted, picks, outcome.as_numbers(inputs), outcome)
    words = vocabulary(fitted.description, model["compiled"], data.columns, options)
    named = [
        (name, read_formula("formulas", text, words, model.get("targets", [])))
        for name, text in _named(formulas)
    ]
    description, compiled = with_room_for(
        (formula for _, formula in named),
        "formulas",
        _problem(options, fitted.description, data, inputs.sigma is not None, outcome),
        model["compiled"],
    )
    words = vocabulary(description, compiled, data.columns, options)
    guesses = [[pick.tree] for pick in picks]
    task = task_of(description, data, None, guesses, None, seed_of(options.random_state))
    replies = remote(description, options).compare(task, [formula.tree for _, formula in named])
    others = [
        (name, Equation(formula.tree, replace(words, constant_names=formula.names)))
        for name, formula in named
    ]

    def table(pick: Equation, reply: Findings) -> pd.DataFrame:
        own = Equation(pick.tree, replace(words, constant_names=pick.vocabulary.constant_names))
        fits = zip([(OWN_NAME, own), *others], reply["guesses"], strict=True)
        return comparison([Entrant(*given, fit) for given, fit in fits], description, reply)

    return list(map(table, picks, replies, strict=True))


def _named(formulas: Any) -> list[tuple[Any, Any]]:
    if isinstance(formulas, Mapping):
        return list(formulas.items())
    return [(text, text) for text in checks.sequence("formulas", formulas)]


def _table(fitted: Fitted, picks: list[Equation], inputs: Inputs, outcome: Outcome) -> Data:
    X, dtype = inputs.X, picks[0].vocabulary.dtype
    y, weights, sigma = map(fitted.by_output, (inputs.y, inputs.weights, inputs.sigma))
    reader = replace(fitted.reader, precision=32 if dtype == "float32" else 64)
    columns = fitted.columns.with_levels_in(X, "X", reader.features)
    features = columns.read(X, "X", reader.features)
    data = with_targets(reader, columns, features, X, y, weights, sigma)
    if data.y.shape[1] != len(picks):
        raise ValueError(f"`y` has {data.y.shape[1]} outputs, and the model {len(picks)}.")
    if data.X.dtype.kind == "c":
        raise ValueError("`X` and `y` must be real, as they were in the fit.")
    return without_blanks(outcome.weighted(data, inputs), outcome.fills_blanks)


def _problem(
    options: Options, fit: Description, data: Data, has_sigma: bool, outcome: Outcome
) -> Description:
    """The fit's own, but for what depends on the table, and with nothing that bars a form."""
    weighted = data.weights is not None
    loss, python_loss = describe_loss(options, True, weighted)
    problem: Description = {
        **fit,
        "loss": loss,
        "python_loss": python_loss,
        "noise": describe_noise(options, True, has_sigma, False, outcome.family),
        "weighted": weighted,
        "rules": {**fit["rules"], "levels": level_counts(data.columns)},
        "early_stop": None,
        "formula": None,
        "shape": None,
    }
    problem["journal"] = needed_definitions(problem, fit["journal"], remote(fit, options).threads)
    return problem
