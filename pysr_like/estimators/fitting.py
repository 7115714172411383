"""One call of `fit`: check everything, run the search, and keep its result as plain data."""

from dataclasses import asdict, replace
from typing import Any

from .. import checks
from ..data.blank_rows import held_out_without_blanks
from ..data.units import Units
from ..engine.needs import with_effects
from ..engine.schema import is_objective
from ..equations import Equation, check_selection
from ..equations.formula import read_formula
from ..options import Options
from ..options.julia_values import with_sources
from ..options.language import describe_type
from ..options.shape import describe_shape
from ..run import Checkpoint, Settings, search
from ..run.stepping import OVERRUN_SECONDS
from .definitions import needed_definitions
from .describing import describe_language, describe_problem
from .empty_fronts import notice_no_match, require_equations
from .fitted import Fitted, reader_for, vocabulary
from .formulas import with_room_for
from .guesses import guess_trees
from .inputs import Inputs, by_position, outputs_by_name, training_data, validation_data
from .outcomes import Outcome
from .remote import Remote
from .saving import plain_parameters
from .task import task_of
from .warm_start import check_same_language, check_same_outcome


def run_fit(
    options: Options, settings: Settings, inputs: Inputs, outcome: Outcome, earlier: Fitted | None
) -> tuple[Fitted, Exception | None]:
    """Give the fit, and the fault that cut it short if there was one."""
    given = inputs.y
    options, inputs = with_sources(options), outputs_by_name(outcome.as_numbers(inputs))
    if earlier is not None:
        check_same_outcome(outcome, earlier)
    precision = checks.choice("precision", options.precision, (32, 64))
    reader = reader_for(describe_type(options), int(precision))
    data = training_data(options, inputs, outcome, reader, settings.seed, earlier)
    validation = validation_data(inputs, reader, data)
    if validation is not None:
        validation, data = held_out_without_blanks(validation, data)
    columns, outputs = data.columns, data.y.shape[1]
    inputs = by_position(inputs, columns, outputs)
    units = Units.parse(inputs.X_units, inputs.y_units, len(columns.names), outputs)

    language = describe_language(options, data.X.dtype, columns)
    inherited = with_effects(earlier.description["journal"] if earlier else [], settings.threads)
    language["journal"] = needed_definitions(language, inherited, settings.threads)
    limit = settings.timeout_in_seconds
    julia = Remote(language, settings.threads, None if limit is None else limit + OVERRUN_SECONDS)
    compiled = julia.compile(data.X)
    words = vocabulary(language, compiled, columns, options)
    description = describe_problem(
        options,
        language,
        words,
        columns,
        weighted=data.weights is not None and (data.places is None or inputs.has_weights),
        has_sigma=inputs.sigma is not None or outcome.has_known_errors,
        family=outcome.family,
        units=units and units.select(columns.used),
        complexity_of_variables=inputs.complexity_of_variables,
    )
    description = outcome.described({**description, "shape": describe_shape(options, data)})
    words = vocabulary(description, compiled, columns, options)
    targets = _target_names(given, outputs)
    if options.formula is not None:
        formula = read_formula("formula", options.formula, words, targets)
        description, compiled = with_room_for([formula], "formula", description, compiled)
        description["formula"] = formula.tree
        words = vocabulary(description, compiled, columns, options, formula.names)
        targets = [targets[0] or formula.target] if outputs == 1 else targets
    if earlier is not None:
        check_same_language(description, earlier.description)
    description["journal"] = needed_definitions(description, inherited, settings.threads)
    has_residuals = words.is_numeric and not is_objective(description["loss"])
    check_selection(options.model_selection, validation is not None, has_residuals)
    model: dict[str, Any] = {
        "columns": asdict(columns),
        "blanks": data.blanks and asdict(data.blanks),
        "targets": targets,
        "classes": outcome.labels,
        "constant_names": list(words.constant_names),
        "compiled": compiled,
        "X_units": _unit_texts(inputs.X_units),
        "y_units": _unit_texts(inputs.y_units),
        "parameters": plain_parameters(options),
    }
    guesses = guess_trees(options.guesses, outputs, words, replace(julia, description=description))
    model["guesses"] = [list(trees) for trees in guesses]
    states = earlier.run.states if earlier else None
    if earlier is not None and not all(earlier.run.states):
        # A model read from a CSV file has only its rows to go on from.
        states = None
        for trees, rows in zip(guesses, earlier.run.fronts, strict=True):
            trees += [row["tree"] for row in rows]
    result = search(
        task_of(description, data, validation, guesses, states, settings.seed),
        settings,
        write=lambda _, tree: str(Equation(tree, words)),
        show=lambda _, tree: Equation(tree, words).text(options.print_precision),
        model=model,
    )
    if not result.interrupted and result.failure is None:
        require_equations(result.fronts, description, settings)
    if description["type"] and not description["loss"]:
        notice_no_match(result.fronts)
    saved = {**description, "journal": list(description["journal"])}
    run = Checkpoint(model, saved, result.fronts, result.states, result.findings)
    return Fitted(run, settings.folder, result.interrupted), result.failure


def _target_names(y: Any, outputs: int) -> list[str | None]:
    labels = list(y.columns) if hasattr(y, "columns") else [getattr(y, "name", None)]
    names = [label if isinstance(label, str) and label else None for label in labels]
    return names * (outputs // len(names))


def _unit_texts(units: Any) -> Any:
    if checks.is_sequence(units):
        return [_unit_texts(unit) for unit in units]
    return None if units is None else str(units)
