"""A finished fit, as plain data, and the equations that it stands for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, cast

from ..data.blanks import Blanks
from ..data.classes import Classes
from ..data.columns import Columns
from ..data.frames import in_column_order
from ..data.reader import Reader
from ..data.times import Clock
from ..data.units import Units
from ..engine.schema import Compiled, Description, Dynamics, Findings, Language, TypeSource
from ..equations import Front, Template, Vocabulary
from ..equations.conclusion import Conclusion
from ..equations.noise import NoiseModel
from ..equations.text import quote
from ..options import Options
from ..run import Checkpoint
from .remote import Remote

DTYPES = {
    "Float64": "float64",
    "Float32": "float32",
    "ComplexF64": "complex128",
    "ComplexF32": "complex64",
    None: "object",
}


@dataclass(frozen=True)
class Fitted:
    """`run.model` holds `columns`, `compiled`, `X_units`, `y_units` and `parameters`.

    From version 0.4 it also holds the names of the `targets`, the trees of the `guesses`, what
    was done about `blanks`, a formula's `constant_names`, and the labels of any `classes`.
    """

    run: Checkpoint
    folder: Path | None = None
    interrupted: bool = False

    @property
    def description(self) -> Description:
        return cast(Description, self.run.description)

    @cached_property
    def columns(self) -> Columns:
        return Columns.from_plain(self.run.model["columns"])

    @property
    def blanks(self) -> Blanks | None:
        saved = self.run.model.get("blanks")
        return Blanks(**saved) if saved else None

    @property
    def classes(self) -> Classes | None:
        labels = self.run.model.get("classes")
        return Classes(labels) if labels else None

    @property
    def reader(self) -> Reader:
        return reader_for(self.description["type"])

    def by_output(self, table: Any) -> Any:
        """A frame whose columns are named as the outputs, in the outputs' order."""
        return in_column_order(table, self.run.model.get("targets", []))

    def fronts(self, options: Options) -> list[Front]:
        model = self.run.model
        names = model.get("constant_names", ())
        words = vocabulary(self.description, model["compiled"], self.columns, options, names)
        units = Units.saved(
            model["X_units"], model["y_units"], len(self.columns.names), len(self.run.fronts)
        )
        units = units and units.select(self.columns.used)
        formats = [name for name in ("jax", "torch") if getattr(options, f"output_{name}_format")]
        return [
            Front(
                rows,
                words,
                options.loss_scale,
                units and units.for_output(output),
                formats,
                self._conclusion(output),
            )
            for output, rows in enumerate(self.run.fronts)
        ]

    def _conclusion(self, output: int) -> Conclusion:
        run, outputs = self.run, len(self.run.fronts)
        findings = run.findings[output] if run.findings else Findings()
        named = run.model.get("targets", [None] * outputs)[output]
        given = run.model.get("guesses", [[]] * outputs)[output]
        shape, dynamics = self.description.get("shape") or [], self.description.get("dynamics")
        return Conclusion(
            target=named or (f"y{output}" if outputs > 1 and not self.classes else "y"),
            label=self.classes.of_outputs[output] if self.classes else None,
            noise=NoiseModel.of(self.description, findings.get("noise")),
            rivals=findings.get("rivals", []),
            guesses=list(zip(given, findings.get("guesses", []), strict=False)),
            maxsize=self.description["rules"]["maxsize"],
            blanks=self.blanks and self.blanks.for_output(output),
            objections=[shape[i] for i in findings.get("objections", ())],
            clock=Clock(**dynamics["clock"]) if dynamics and dynamics["clock"] else None,
        )


def reader_for(value_type: TypeSource | None, precision: int = 64) -> Reader:
    return Reader(None if value_type is None else value_type["fields"], precision)


def remote(description: Language, options: Options) -> Remote:
    """Use the engine that the search itself uses."""
    return Remote(description, 1 if options.parallelism == "serial" else None)


def vocabulary(
    description: Language,
    compiled: Compiled,
    columns: Columns,
    options: Options,
    constant_names: Sequence[str] = (),
) -> Vocabulary:
    operators, spec, template = compiled["operators"], description["template"], None
    if spec is not None and compiled["template"] is not None:
        holes = dict(zip(spec["expressions"], compiled["template"]["arities"], strict=True))
        template = Template(holes, dict(spec["parameters"]), compiled["template"]["body"])
    julia = remote(description, options)
    return Vocabulary(
        variable_names=columns.used_names,
        operators=[(op["name"], op["arity"]) for op in operators],
        definitions={
            (op["name"], op["arity"]): op["body"] for op in operators if not op["builtin"]
        },
        dtype=DTYPES[description["numbers"]],
        columns=None if len(columns.used) == len(columns.names) else columns.used,
        table=columns,
        constant_names=constant_names,
        left_sides=_left_sides(cast(Description, description).get("dynamics")),
        template=template,
        evaluate=julia.predict,
        language={**julia.language, "journal": []},
        sympy_mappings=options.extra_sympy_mappings,
        torch_mappings=options.extra_torch_mappings,
        jax_mappings=options.extra_jax_mappings,
    )


def _left_sides(dynamics: Dynamics | None) -> list[str]:
    form = "d²({})/dt²" if dynamics and dynamics["order"] == 2 else "d({})/dt"
    return [form.format(quote(name)) for name in dynamics["states"]["names"]] if dynamics else []
