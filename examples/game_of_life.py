"""Find the rule of Conway's Game of Life from its 18 cases, then fly a glider with it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.signal import convolve2d

from pysr_like import PySRRegressor, TypeSpec

X = np.array([(alive, neighbours) for alive in (0, 1) for neighbours in range(9)])
y = np.array([int(n in ((2, 3) if alive else (3,))) for alive, n in X])

CELL = TypeSpec(
    "Cell",
    fields={"count": "Int"},
    sample="rng -> Cell(rand(rng, 0:8))",
    mutate="(rng, cell, _) -> Cell(mod(cell.count + rand(rng, (-1, 1)), 9))",
)
OPERATORS = {
    1: ["not(a::Cell) = Cell(iszero(a.count))"],
    2: [
        "and(a::Cell, b::Cell) = Cell(!iszero(a.count) && !iszero(b.count))",
        "or(a::Cell, b::Cell) = Cell(!iszero(a.count) || !iszero(b.count))",
        "eq(a::Cell, b::Cell) = Cell(a == b)",
    ],
}


def search(**options: Any) -> PySRRegressor:
    # Without a loss, each wrong row counts 1.
    model = PySRRegressor(type_spec=CELL, operators=OPERATORS)
    return model.set_params(**options).fit(X, y, variable_names=["alive", "n"])


def advanced(model: PySRRegressor, board: NDArray[np.int_]) -> NDArray[np.int_]:
    """The next generation, by the rule that the model found."""
    neighbours = convolve2d(board, np.ones((3, 3), dtype=int), mode="same") - board
    cases = np.column_stack([board.ravel(), neighbours.ravel()])
    return model.predict(cases).astype(int).reshape(board.shape)


def main() -> None:
    model = search(random_state=0)
    print("rule:", model.get_best()["equation"])
    boards = [np.pad([[0, 1, 0], [0, 0, 1], [1, 1, 1]], (0, 2))]
    for _ in range(4):
        boards.append(advanced(model, boards[-1]))
    for rows in zip(*boards, strict=True):
        print("   ".join("".join(".#"[cell] for cell in row) for row in rows))


if __name__ == "__main__":
    main()
