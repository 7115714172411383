"""What crosses to the engine and back. All of it is plain data, and checkpoints store it as is.

julia/bridge/src/sources reads the description, steps/ the task, and wire/proxy.jl the recipes.
"""

from typing import Any, Literal, NotRequired, Required, TypedDict

# A postfix list of nodes: see equations/tree.py.
PlainTree = list[Any]
Family = Literal["bernoulli", "poisson"]


class Effects(TypedDict):
    """What a journalled statement did to `Main`. `#id` stands for the value behind a handle."""

    # What it replaced: a variable's name, or a name, a space and one of its methods or imports.
    writes: list[str]
    # Variables whose earlier contents still matter, as after `push!`.
    changes: list[str]
    # The names that it read when it ran, and those that its functions read when they are called.
    reads: list[str]
    calls: list[str]
    # Those of its names that are now functions of `Main`'s own.
    functions: list[str]
    # Whether it wrote only numbers, text and arrays, which refer to nothing else.
    only_data: bool


class Recipe(TypedDict, total=False):
    """How to make a value: `Main`, a plain or pickled `value`, or an action on `operands`."""

    kind: str
    id: str
    value: Any
    operands: list[Recipe]
    # The names in `Main` that a pickled value refers to.
    names: list[str]
    # Of an entry of the journal. Those of version 0.2 have none.
    effects: Effects
    # The generator's state before an entry that drew random numbers.
    random: Any
    # The entries that a pickled handle rests on.
    needs: list[Recipe]


class OperatorSource(TypedDict):
    source: str
    arity: int
    # The parameter that errors should name.
    argument: str


class TemplateSource(TypedDict):
    combine: str
    expressions: list[str]
    variable_names: list[str]
    # Pairs of a vector's name and length.
    parameters: list[list[Any]]


class TypeSource(TypedDict):
    """The fields of a `TypeSpec`. `fields` holds pairs of a name and a Julia type."""

    name: str
    fields: list[list[str]]
    sample: str | None
    scalar_constants: str | None
    with_scalar_constants: str | None
    init: str | None
    mutate: str | None
    is_valid: str | None
    string: str | None
    preamble: str | None
    definitions: str | None
    loss_type: str | None
    init_invalid: str | None


class Language(TypedDict):
    """What equations mean: enough to compile and evaluate them."""

    # Julia's name for the number type, or None with a declared `type`.
    numbers: str | None
    type: TypeSource | None
    operators: list[OperatorSource]
    template: TemplateSource | None
    variable_names: list[str]
    journal: list[Recipe]


class Loss(TypedDict):
    argument: str
    # None for a Python function, which is the description's `python_loss`.
    source: str | None
    # The names in `Main` that the Python function refers to.
    names: NotRequired[list[str]]


def is_objective(loss: Loss | None) -> bool:
    """Whether the loss judges a whole equation, which then need not match `y`."""
    return loss is not None and loss["argument"] != "elementwise_loss"


class Rules(TypedDict):
    """Operators are given by their position."""

    maxsize: int
    maxdepth: int
    # [operator, a cap for each argument], and [outer, inner, cap].
    constraints: list[list[Any]]
    nested_constraints: list[list[int]]
    complexity_of_operators: list[float]
    complexity_of_constants: float
    complexity_of_variables: list[float]
    complexity_mapping: str | None
    # For each column, its number of levels if it is categorical, and otherwise 0.
    levels: list[int]


class Search(TypedDict):
    islands: int
    effort: float
    tune_constants: bool
    batch_size: int | None
    batch_objective: bool
    nonnegative: bool
    # For benchmarks: new values for fields of the strategies' settings, by name.
    tuning: NotRequired[dict[str, Any]]


class Dimensions(TypedDict):
    """The exponents of the base units, for each column and for each output that has a unit."""

    X: Any
    y: Any
    dimensionless_constants: bool


class NoisePrior(TypedDict):
    """None leaves it to the data. `absolute` says that the weights are true inverse variances."""

    relative: bool | None
    robust: bool | None
    absolute: bool
    # For targets that are classes or counts.
    family: NotRequired[Family]


class Requirement(TypedDict):
    """Over the `box`, the value, or the slope along a `column`, stays from `low` to `high`."""

    column: int | None
    low: float
    high: float
    # The least and the greatest of each column.
    box: list[list[float]]


class Dynamics(TypedDict):
    """A system's variables are the states, their rates if `order` is 2, the controls and time."""

    order: int
    reads_time: bool
    # The fields of `Columns` and of a `Clock`, which only Python reads, but for the states' number.
    states: dict[str, Any]
    controls: dict[str, Any] | None
    clock: dict[str, Any] | None


class Description(Language):
    """A whole problem but for its data."""

    loss: Loss | None
    python_loss: bytes | None
    # None unless the loss is ours and the values are real. Versions before 0.4 saved none.
    noise: NoisePrior | None
    weighted: bool
    rules: Rules
    search: Search
    early_stop: float | str | None
    units: Dimensions | None
    # The one tree to fit, the known shape, and a system's layout. Versions before 0.4 saved none.
    formula: PlainTree | None
    shape: list[Requirement] | None
    dynamics: Dynamics | None


class CompiledOperator(TypedDict):
    name: str
    arity: int
    builtin: bool
    # Its definition in built-in operators, if it is plain arithmetic.
    body: PlainTree | None


class CompiledTemplate(TypedDict):
    arities: list[int]
    body: PlainTree | None


class Compiled(TypedDict):
    """The reply to `compile`."""

    operators: list[CompiledOperator]
    template: CompiledTemplate | None


class Constant(TypedDict, total=False):
    """One that the request `constants` evaluates: Julia `source`, or a `cell` as in a table."""

    source: str
    cell: Any


class Cooked(TypedDict, total=False):
    """The reply to `jl`: a copied value, a tuple of such, a value `kept` there, or an error."""

    plain: Any
    tuple: list[Cooked]
    kept: Literal[True]
    error: str
    effects: Any


class UnitExponents(TypedDict):
    """Units as exponents of each column's unit and then the target's."""

    constants: list[list[float]]
    # The products that the equation takes to be 1.
    conditions: list[list[float]]


class Scatter(TypedDict):
    """The noise's deviation, or with a finite `floor`, its share of `hypot(prediction, floor)`.

    For counts it is a multiple of Poisson's.
    """

    deviation: float
    floor: float


class StateNoise(Scatter):
    """How one state of a recording scatters about a system's course."""

    # The deviation that a unit of time adds, and how many free numbers that is worth.
    disturbance: float
    freedom: float
    # Whether all that is left may be a solver's errors.
    is_fine: bool
    outliers: list[int]


class Row(TypedDict, total=False):
    """One equation of a front. The optional figures need the data, so a CSV file has none."""

    tree: Required[PlainTree]
    complexity: Required[int]
    loss: Required[float]
    validation_loss: float
    units: UnitExponents
    # Under a loss that measures a fit to numbers, and with known errors.
    mdl: float
    chi2: float
    # Of numbers that are meant to match the targets.
    n_samples: int
    digits: int
    constant_digits: list[int]
    exact: bool
    uneven_noise: bool
    singular: bool
    pattern: float
    # For each term of its outermost sum: its first node, the one past its last, its sign, and the
    # standard deviation of its values.
    terms: list[list[Any]]
    # Under a model of noise, or the squared error. The root has a row for each constant.
    standard_errors: list[float]
    best_fits: list[Any]
    degrees_of_freedom: int
    scatter: Scatter
    covariance_root: list[list[float]]
    # For each constant that varies by level, an entry for each level and then an unseen one.
    level_errors: list[Any]
    level_roots: list[Any]
    # Of a system.
    states: list[StateNoise]


class Noise(TypedDict):
    """The loss that suits the scatter, and the positions of the outliers among all `rows`."""

    loss: Literal["squared", "log", "relative"]
    floor: float
    outliers: list[int]
    rows: int


class Findings(TypedDict, total=False):
    """What a search concluded beside its front. Versions before 0.4 saved none of it."""

    noise: Noise
    rivals: list[Row]
    # The fit of each guess, or None if it has no value on some row.
    guesses: list[Row | None]
    # The positions of the requirements of the shape that the data contradict.
    objections: list[int]


class State(TypedDict, total=False):
    """What one output's search goes on from. It is empty for a model read from a CSV file."""

    # A snapshot of the core's search, and a checksum of its description and data.
    search: dict[str, Any] | None
    fingerprint: int | None
    # The latest equations, which must survive if `search` is `outdated` or cannot be read.
    front: list[PlainTree]
    outdated: bool


class Output(TypedDict):
    """One target. Each has a search of its own."""

    y: Any
    weights: Any
    y_val: Any
    y_measured: Any
    # For each of the user's complete rows, the row that stands for it, or -1. None for its own.
    places: Any
    guesses: list[PlainTree]
    state: State | None


class Task(TypedDict):
    """The request `start`. Where `X` is smoothed, errors come from the rows as measured.

    For a `Recording`, `X` holds its rows, steps and cubics, `y` its values, `weights` its errors.
    """

    description: Description
    X: Any
    X_val: Any
    X_measured: Any
    outputs: list[Output]
    seed: int


class Report(TypedDict, total=False):
    """The reply to `step`. Equations come only if they have changed, and without figures."""

    iterations: Required[float]
    evaluations: Required[int]
    finished: Required[bool]
    front: list[Row]
    # In its place on a large table: equations with the losses of a sample.
    leaders: list[Row]
    # Seconds that a time limit does not count.
    compiling: float
    # Whether the search goes on from a saved one of the very same problem.
    continues: bool


class Started(TypedDict):
    """The reply to `start`."""

    reports: list[Report]
    notices: list[str]
    compiling: float


class Results(TypedDict):
    """The reply to `results`: the front on all rows, with its figures."""

    front: list[Row]
    findings: Findings
    state: State
