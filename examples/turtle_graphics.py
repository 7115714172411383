"""Find a pen program that draws a plus sign, scored only by how the picture looks.

Writes turtle_graphics.png, with the drawing of each equation on the front.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysr_like import PySRRegressor, TypeSpec

FORWARD, LEFT, RIGHT = 1 + 0j, 0.5j * np.pi, -0.5j * np.pi

# One row: the only input is a step forward, and the target is the outline.
X, y = np.empty((1, 1), dtype=object), np.empty(1, dtype=object)
X[0, 0] = [FORWARD]
y[0] = [FORWARD, LEFT, FORWARD, RIGHT, FORWARD, LEFT] * 4

PROGRAM = TypeSpec(
    "Program",
    fields={"commands": "Commands"},
    preamble=Path(__file__).with_suffix(".jl").read_text(),
    sample="rng -> Program([im * pi * (2rand(rng) - 1)])",
    scalar_constants="program -> turns(program.commands)",
    with_scalar_constants="(program, angles) -> Program(with_turns(program.commands, angles))",
    is_valid="program -> 0 < length(program.commands) <= MOST_COMMANDS",
    string='program -> join(spelled.(program.commands), " ")',
)
OPERATORS = {
    1: [
        "dup(a::Program) = Program(repeat(a.commands, 2))",
        "tri(a::Program) = Program(repeat(a.commands, 3))",
        "mir(a::Program) = Program(conj(a.commands))",
        "nest(a::Program) = Program(nested(a.commands))",
    ],
    2: ["seq(a::Program, b::Program) = Program([a.commands; b.commands])"],
}


def search(**options: Any) -> PySRRegressor:
    model = PySRRegressor(
        type_spec=PROGRAM,
        operators=OPERATORS,
        elementwise_loss="(drawn, wanted) -> chamfer(drawn.commands, wanted.commands)",
        niterations=20,
    )
    return model.set_params(**options).fit(X, y, variable_names=["f"])


def corners(commands: NDArray[np.complex128]) -> NDArray[np.complex128]:
    """The points that the pen passes through."""
    return np.cumsum([0, *(commands.real * np.exp(1j * np.cumsum(commands.imag)))])


def draw_front(model: PySRRegressor, path: str) -> None:
    from matplotlib.figure import Figure

    front = model.equations_
    figure = Figure(figsize=(1.8 * len(front), 2.1), layout="constrained")
    for index, axes in enumerate(figure.subplots(1, len(front), squeeze=False)[0]):
        points = corners(np.asarray(model.predict(X, index=index)[0]))
        axes.plot(points.real, points.imag)
        axes.set_title("size {complexity}, loss {loss:.3f}".format(**front.iloc[index]), size=9)
        axes.axis("equal")
        axes.axis("off")
    figure.savefig(path, dpi=110)


def main() -> None:
    model = search(random_state=0)
    print(model.equations_[["complexity", "loss", "equation"]].to_string(index=False))
    draw_front(model, "turtle_graphics.png")


if __name__ == "__main__":
    main()
