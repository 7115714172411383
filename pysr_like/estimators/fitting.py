"""One call of `fit`: check everything, run the search, and keep its result as plain data."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from .. import checks
from ..data.blank_rows import held_out_without_blanks, without_blanks
from ..data.columns import Columns
from ..data.dataset import Data
from ..data.features import units_of
from ..data.frames import in_column_order
from ..data.label_columns import LabelColumns
from ..data.reader import Reader, notice_other_order
from ..data.units import Units
from ..engine.needs import with_effects
from ..engine.schema import is_objective
from ..equations import Equation, check_selection
from ..equations.formula import names_in, read_formula
from ..options import Options
from ..options.combinations import WITH_A_FORMULA, WITH_A_SHAPE, WITH_CATEGORIES, obstacle, refuse
from ..options.data import check_squares, read_data, select_columns, smooth
from ..options.julia_values import with_sources
from ..options.language import describe_type
from ..options.loss import LOSSES
from ..options.shape import SHAPES, describe_shape
from ..run import Checkpoint, Settings, search
from ..run.stepping import OVERRUN_SECONDS
from .definitions import needed_definitions
from .describing import describe_language, describe_problem
from .empty_fronts import notice_no_match, require_equations
from .fitted import Fitted, reader_for, vocabulary
from .formulas import with_room_for
from .guesses import guess_trees
from .remote import Remote
from .saving import plain_parameters
from .task import task_of
from .warm_start import check_same_language, with_earlier_columns


@dataclass(frozen=True)
class Inputs:
    """The arguments of `fit`, as given."""

    X: Any
    y: Any
    Xresampled: Any
    weights: Any
    sigma: Any
    variable_names: Any
    complexity_of_variables: Any
    X_units: Any
    y_units: Any
    X_val: Any
    y_val: Any


def run_fit(
    options: Options, settings: Settings, inputs: Inputs, earlier: Fitted | None
) -> tuple[Fitted, Exception | None]:
    """Give the fit, and the fault that cut it short if there was one."""
    options, inputs = with_sources(options), _outputs_by_name(inputs)
    precision = checks.choice("precision", options.precision, (32, 64))
    reader = reader_for(describe_type(options), int(precision))
    data = _training_data(options, inputs, reader, settings.seed, earlier)
    if reader.fields is None and all(getattr(options, name) is None for name in LOSSES):
        check_squares(data)
    validation = _validation_data(inputs, reader, data)
    if validation is not None:
        validation, data = held_out_without_blanks(validation, data)
    columns, outputs = data.columns, data.y.shape[1]
    inputs = _by_position(inputs, columns, outputs)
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
        weighted=data.weights is not None,
        has_sigma=inputs.sigma is not None,
        units=units and units.select(columns.used),
        complexity_of_variables=inputs.complexity_of_variables,
    )
    description["shape"] = describe_shape(options, data)
    targets = _target_names(inputs.y, outputs)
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


def _training_data(
    options: Options, inputs: Inputs, reader: Reader, seed: int, earlier: Fitted | None
) -> Data:
    data = read_data(
        reader,
        inputs.X,
        inputs.y,
        inputs.weights,
        inputs.sigma,
        inputs.variable_names,
        inputs.X_units,
        earlier.columns if earlier else None,
        _label_columns(options, earlier),
    )
    _refuse_combinations(options, data)
    if earlier is not None:
        data = with_earlier_columns(data, earlier)
    data = select_columns(options, data, seed, earlier.columns.used if earlier else None)
    data = without_blanks(data)
    _refuse_stand_ins(options, data)
    return smooth(options, data, reader, inputs.Xresampled, seed)


def _label_columns(options: Options, earlier: Fitted | None) -> LabelColumns:
    """Truth values stay numbers where labels would be refused, or an earlier fit read them so."""
    prefers_numbers = earlier is not None or obstacle(options, WITH_CATEGORIES) is not None
    labelled = LabelColumns(
        options.categorical_features, *names_in(options.formula), prefers_numbers
    )
    if options.type_spec is not None and labelled.names_any and options.formula is None:
        refuse("`categorical_features`", options, WITH_CATEGORIES, object)
    return labelled


def _refuse_combinations(options: Options, data: Data) -> None:
    if options.formula is not None:
        refuse("`formula`", options, WITH_A_FORMULA, data.X.dtype)
    for name in (name for name in SHAPES if getattr(options, name) is not None):
        refuse(f"`{name}`", options, WITH_A_SHAPE, data.X.dtype)
    for name, levels in zip(data.columns.names, data.columns.categories or (), strict=False):
        if levels:
            fix = "Leave that out, drop the column, or write it as numbers."
            refuse(f"The categorical column {name!r}", options, WITH_CATEGORIES, data.X.dtype, fix)


def _refuse_stand_ins(options: Options, data: Data) -> None:
    """These options see a row even if it has no weight."""
    for name in ("denoise", "loss_function", "loss_function_expression"):
        if getattr(options, name) and data.blanks and data.blanks.has_stand_ins:
            raise ValueError(
                f"`{name}` cannot take rows that are blank in only some columns of `y`. Fit each "
                "output by itself, or drop those rows."
            )


def _by_position(inputs: Inputs, columns: Columns, outputs: int) -> Inputs:
    """Put what is given by column name in the order of the columns."""
    costs = columns.in_order(inputs.complexity_of_variables, "complexity_of_variables")
    X_units, y_units = inputs.X_units, inputs.y_units
    if X_units is not None or y_units is not None:
        X_units = units_of(columns, X_units)
    if hasattr(inputs.y, "columns") and hasattr(y_units, "keys"):
        y_units = Columns.of(inputs.y, outputs).in_order(y_units, "y_units")
    return replace(inputs, X_units=X_units, y_units=y_units, complexity_of_variables=costs)


def _outputs_by_name(inputs: Inputs) -> Inputs:
    """Tables with the columns of `y` in another order are put in its order."""
    outputs = list(getattr(inputs.y, "columns", ()))
    names = ("y_val", "weights", "sigma")
    return replace(inputs, **{n: in_column_order(getattr(inputs, n), outputs) for n in names})


def _target_names(y: Any, outputs: int) -> list[str | None]:
    labels = list(y.columns) if hasattr(y, "columns") else [getattr(y, "name", None)] * outputs
    return [label if isinstance(label, str) and label else None for label in labels]


def _validation_data(inputs: Inputs, reader: Reader, data: Data) -> Data | None:
    if inputs.X_val is None and inputs.y_val is None:
        return None
    if inputs.X_val is None or inputs.y_val is None:
        raise ValueError("`X_val` and `y_val` must be given together.")
    X = data.columns.read(inputs.X_val, "X_val", reader.features)
    y = reader.targets(inputs.y_val, "y_val", len(X))
    notice_other_order(inputs.X_val, "X_val", y_val=inputs.y_val)
    if y.shape[1] != data.y.shape[1]:
        raise ValueError(f"`y_val` has {y.shape[1]} outputs, and `y` has {data.y.shape[1]}.")
    if "c" in (X.dtype.kind, y.dtype.kind) and data.X.dtype.kind != "c":
        raise ValueError("`X_val` and `y_val` must be real, as `X` and `y` are.")
    return Data(data.columns, X.astype(data.X.dtype), y.astype(data.y.dtype), None)


def _unit_texts(units: Any) -> Any:
    if checks.is_sequence(units):
        return [_unit_texts(unit) for unit in units]
    return None if units is None else str(units)
