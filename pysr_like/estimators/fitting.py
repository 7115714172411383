"""One call of `fit`: check everything, run the search, and keep its result as plain data."""

import warnings
from dataclasses import asdict, dataclass, replace
from typing import Any

from .. import checks
from ..data.blank_rows import held_out_without_blanks, without_blanks
from ..data.columns import Columns
from ..data.dataset import Data
from ..data.features import units_of
from ..data.frames import in_column_order
from ..data.reader import Reader, notice_other_order
from ..data.units import Units
from ..engine.needs import with_effects
from ..engine.schema import Description, Language, Output, State, Task, is_objective
from ..equations import Equation, check_selection
from ..options import Options
from ..options.data import check_squares, read_data, select_columns, smooth
from ..options.julia_values import with_sources
from ..options.language import describe_type
from ..options.loss import LOSSES
from ..run import Checkpoint, Settings, search
from ..run.stepping import OVERRUN_SECONDS
from .definitions import needed_definitions
from .describing import describe_language, describe_problem
from .fitted import Fitted, reader_for, vocabulary
from .guesses import guess_trees
from .remote import Remote
from .saving import plain_parameters

_FIXED_BY_A_WARM_START = {
    "numbers": "`precision`, or between real and complex data",
    "type": "`type_spec`",
    "operators": "the operators",
    "template": "`expression_spec`",
}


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
    if earlier is not None:
        _check_same_language(language, earlier.description)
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
    description["journal"] = needed_definitions(description, inherited, settings.threads)
    has_residuals = words.is_numeric and not is_objective(description["loss"])
    check_selection(options.model_selection, validation is not None, has_residuals)
    model: dict[str, Any] = {
        "columns": asdict(columns),
        "blanks": data.blanks and asdict(data.blanks),
        "targets": _target_names(inputs.y, outputs),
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
        _task(description, data, validation, guesses, states, settings.seed),
        settings,
        write=lambda _, tree: str(Equation(tree, words)),
        show=lambda _, tree: Equation(tree, words).text(options.print_precision),
        model=model,
    )
    if not result.interrupted and result.failure is None:
        _require_equations(result.fronts, description, settings)
    if description["type"] and not description["loss"]:
        _notice_no_match(result.fronts)
    saved = {**description, "journal": list(description["journal"])}
    run = Checkpoint(model, saved, result.fronts, result.states, result.findings)
    return Fitted(run, settings.folder, result.interrupted), result.failure


def _task(
    description: Description,
    data: Data,
    validation: Data | None,
    guesses: list[list[Any]],
    states: list[State] | None,
    seed: int,
) -> Task:
    def output(k: int) -> Output:
        return {
            "y": data.y[:, k],
            "weights": _column(data.weights, k),
            "y_val": _column(validation and validation.y, k),
            "y_measured": _column(data.measured and data.measured.y, k),
            "guesses": guesses[k],
            "state": states[k] if states else None,
        }

    return {
        "description": description,
        "X": data.X,
        "X_val": validation and validation.X,
        "X_measured": data.measured and data.measured.X,
        "outputs": [output(k) for k in range(data.y.shape[1])],
        "seed": seed % 2**63,
    }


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
    )
    if earlier is not None:
        _check_same_table(data, earlier)
        if not data.columns.named or (
            data.columns.numbers and data.columns.numbers == earlier.columns.numbers
        ):
            data = replace(data, columns=replace(earlier.columns, used=data.columns.used))
    data = select_columns(options, data, seed, earlier.columns.used if earlier else None)
    data = without_blanks(data)
    _refuse_stand_ins(options, data)
    return smooth(options, data, reader, inputs.Xresampled, seed)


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


def _require_equations(fronts: list[Any], description: Description, settings: Settings) -> None:
    empty = [output for output, rows in enumerate(fronts) if not rows]
    if not empty:
        return
    rules, causes = description["rules"], []
    if description["units"]:
        causes.append(
            "The operators may be unable to turn `X_units` into `y_units`: add one that can, such "
            "as `*`, `/` or `sqrt`, raise `maxsize`, or set dimensionless_constants_only=False."
        )
    if rules["constraints"] or rules["nested_constraints"] or rules["complexity_mapping"]:
        causes.append(
            "`constraints`, `nested_constraints` or `complexity_mapping` may allow none within "
            "`maxsize`: loosen them."
        )
    if description["template"]:
        causes.append("The template may have no value on some row: guard its `log`, `sqrt` or `/`.")
    if description["loss"] or not causes:
        argument = description["loss"]["argument"] if description["loss"] else "elementwise_loss"
        causes.append(
            f"The loss may never be finite: `{argument}` must give a number for a constant or a "
            "lone column, even if that is a large penalty."
        )
    if settings.niterations == 0 or settings.max_evals or settings.timeout_in_seconds is not None:
        causes.append("Or the search was too short: raise its limits.")
    which = f" for the outputs {empty}" if len(fronts) > 1 else ""
    raise ValueError(" ".join([f"The search found no valid equation{which}.", *causes]))


def _notice_no_match(fronts: list[Any]) -> None:
    if any(rows and rows[-1]["loss"] == 1 for rows in fronts):
        warnings.warn(
            "No equation matched any row exactly, which is all that the default loss of a "
            "`type_spec` rewards. Give an `elementwise_loss` that measures how near it came.",
            stacklevel=4,
        )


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


def _check_same_table(data: Data, earlier: Fitted) -> None:
    old, new = earlier.columns, data.columns
    if len(old.names) != len(new.names) or (old.named and new.named and old.names != new.names):
        raise _cannot_resume(f"the columns of `X`, or their order (they were {old.names!r:.200})")
    if old.clocks != new.clocks:
        raise _cannot_resume("which columns of `X` hold dates or durations, or their kind or unit")
    if data.y.shape[1] != len(earlier.run.fronts):
        raise _cannot_resume("the number of outputs")


def _check_same_language(language: Language, earlier: Language) -> None:
    def essence(description: Language, key: str) -> Any:
        if key == "operators":
            return sorted((entry["source"], entry["arity"]) for entry in description["operators"])
        return description.get(key)

    for key, what in _FIXED_BY_A_WARM_START.items():
        if essence(language, key) != essence(earlier, key):
            raise _cannot_resume(what)


def _cannot_resume(what: str) -> ValueError:
    return ValueError(
        f"Cannot warm-start after changing {what}. Set warm_start=False, and pass the equations "
        "worth keeping as `guesses`."
    )


def _column(table: Any, output: int) -> Any:
    return None if table is None else table[:, output]


def _unit_texts(units: Any) -> Any:
    if checks.is_sequence(units):
        return [_unit_texts(unit) for unit in units]
    return None if units is None else str(units)
