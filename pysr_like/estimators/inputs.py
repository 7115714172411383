"""The arguments of `fit`, read into the tables that are searched and held out."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

from ..data.blank_rows import without_blanks
from ..data.columns import Columns
from ..data.dataset import Data
from ..data.features import units_of
from ..data.frames import in_column_order
from ..data.label_columns import LabelColumns
from ..data.reader import Reader, notice_other_order
from ..equations.formula import names_in
from ..options import Options
from ..options.combinations import (
    WITH_A_FORMULA,
    WITH_A_LIKELIHOOD,
    WITH_A_SHAPE,
    WITH_CATEGORIES,
    obstacle,
    refuse,
)
from ..options.data import check_squares, read_data, select_columns, smooth
from ..options.loss import LOSSES
from ..options.shape import SHAPES
from .fitted import Fitted
from .outcomes import Outcome
from .warm_start import with_earlier_columns

_WEIGHTS = ("sigma", "weights", "sample_weight")


@dataclass(frozen=True)
class Inputs:
    """The arguments of `fit`, as given."""

    X: Any
    y: Any
    _: KW_ONLY
    Xresampled: Any = None
    weights: Any = None
    sample_weight: Any = None
    sigma: Any = None
    exposure: Any = None
    variable_names: Any = None
    complexity_of_variables: Any = None
    X_units: Any = None
    y_units: Any = None
    X_val: Any = None
    y_val: Any = None

    def __post_init__(self) -> None:
        given = [name for name in _WEIGHTS if getattr(self, name) is not None]
        if len(given) > 1:
            raise ValueError(f"Give `{given[0]}` or `{given[1]}`, not both: each sets the weights.")

    @property
    def has_weights(self) -> bool:
        return any(getattr(self, name) is not None for name in _WEIGHTS)


def training_data(
    options: Options,
    inputs: Inputs,
    outcome: Outcome,
    reader: Reader,
    seed: int,
    earlier: Fitted | None,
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
    _refuse_combinations(options, data, outcome)
    notice_other_order(inputs.X, sample_weight=inputs.sample_weight, exposure=inputs.exposure)
    data = outcome.weighted(data, inputs)
    if earlier is not None:
        data = with_earlier_columns(data, earlier)
    data = select_columns(options, data, seed, earlier.columns.used if earlier else None)
    data = without_blanks(data, outcome.fills_blanks)
    if reader.fields is None and all(getattr(options, name) is None for name in LOSSES):
        check_squares(data)
    # A loss of the user's may read the rows' order, and known errors make each row count.
    if inputs.sigma is None and obstacle(options, WITH_A_LIKELIHOOD, data.X.dtype) is None:
        data = outcome.arranged(data)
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


def _refuse_combinations(options: Options, data: Data, outcome: Outcome) -> None:
    if outcome.family is not None:
        subject = "A fit to classes" if outcome.labels else 'noise="poisson"'
        refuse(subject, options, WITH_A_LIKELIHOOD, data.X.dtype, "Leave that out.")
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


def by_position(inputs: Inputs, columns: Columns, outputs: int) -> Inputs:
    """Put what is given by column name in the order of the columns."""
    costs = columns.in_order(inputs.complexity_of_variables, "complexity_of_variables")
    X_units, y_units = inputs.X_units, inputs.y_units
    if X_units is not None or y_units is not None:
        X_units = units_of(columns, X_units)
    if hasattr(inputs.y, "columns") and hasattr(y_units, "keys"):
        y_units = Columns.of(inputs.y, outputs).in_order(y_units, "y_units")
    return replace(inputs, X_units=X_units, y_units=y_units, complexity_of_variables=costs)


def outputs_by_name(inputs: Inputs) -> Inputs:
    """Tables with the columns of `y` in another order are put in its order."""
    outputs = list(getattr(inputs.y, "columns", ()))
    names = ("y_val", "weights", "sample_weight", "sigma", "exposure")
    return replace(inputs, **{n: in_column_order(getattr(inputs, n), outputs) for n in names})


def validation_data(inputs: Inputs, reader: Reader, data: Data) -> Data | None:
    if inputs.X_val is None and inputs.y_val is None:
        return None
    if inputs.X_val is None or inputs.y_val is None:
        raise ValueError("`X_val` and `y_val` must be given together.")
    if inputs.exposure is not None:
        raise ValueError("`X_val` has no exposure, so it cannot be used with `exposure`.")
    X = data.columns.read(inputs.X_val, "X_val", reader.features)
    y = reader.targets(inputs.y_val, "y_val", len(X))
    notice_other_order(inputs.X_val, "X_val", y_val=inputs.y_val)
    if y.shape[1] != data.y.shape[1]:
        raise ValueError(f"`y_val` has {y.shape[1]} outputs, and `y` has {data.y.shape[1]}.")
    if "c" in (X.dtype.kind, y.dtype.kind) and data.X.dtype.kind != "c":
        raise ValueError("`X_val` and `y_val` must be real, as `X` and `y` are.")
    return Data(data.columns, X.astype(data.X.dtype), y.astype(data.y.dtype), None)
