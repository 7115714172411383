"""A user's own value type, described in Julia source."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import cast

from .. import checks
from ..engine.schema import TypeSource


@dataclass
class TypeSpec:
    """The type of every input, constant, intermediate value and target.

    It becomes an immutable Julia struct, written `V` below, that is compared and
    hashed field by field. Each hook is Julia source whose last value is a function.

    Parameters
    ----------
    name : str
        The name of the struct.
    fields : dict
        Field names and their Julia types, in order.
    sample : str, optional
        `rng -> V` draws a constant. Without it, equations hold no constants.
    scalar_constants, with_scalar_constants : str, optional
        `V -> vector of floats` and `(V, vector) -> V` expose the numbers inside a
        constant to the optimiser. Give both or neither.
    init : str, optional
        `() -> V` gives any valid value.
    mutate : str, optional
        `(rng, V, temperature) -> V` changes a constant, with a temperature in 0..1.
        The default moves one scalar or, if there are none, draws afresh.
    is_valid : str, optional
        `V -> Bool`. An equation that makes an invalid value is discarded. The default
        asks that the scalars be finite.
    string : str, optional
        `V -> String` prints a constant.
    preamble, definitions : str, optional
        Source run before and after the struct is defined. All the model's other
        source sees the names they define.
    loss_type : str, optional
        The float type `L` of `Dataset{V,L}` in a whole-dataset objective. Float64 by
        default.
    init_invalid : str, optional
        `() -> V` gives a value that fails `is_valid`.
    """

    name: str
    fields: Mapping[str, str]
    sample: str | None = None
    scalar_constants: str | None = None
    with_scalar_constants: str | None = None
    init: str | None = None
    mutate: str | None = None
    is_valid: str | None = None
    string: str | None = None
    preamble: str | None = None
    definitions: str | None = None
    loss_type: str | None = None
    init_invalid: str | None = None

    def __post_init__(self) -> None:
        self.describe()

    def describe(self) -> TypeSource:
        """Check the spec, which may have been edited, and give it as plain data."""
        hooks = asdict(self)
        name = checks.identifier("name", hooks.pop("name"))
        fields = [
            [checks.identifier("fields", field), checks.source(f"fields[{field!r}]", t)]
            for field, t in checks.mapping("fields", hooks.pop("fields")).items()
        ]
        if not fields:
            raise ValueError('`fields` must name a field, such as {"code": "Int"}.')
        for hook, source in hooks.items():
            if source is not None:
                checks.source(hook, source)
        if (self.scalar_constants is None) != (self.with_scalar_constants is None):
            raise ValueError(
                "`scalar_constants` and `with_scalar_constants` must be provided together."
            )
        return cast(TypeSource, {"name": name, "fields": fields, **hooks})
