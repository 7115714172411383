"""Interleave the bits of two 4-bit numbers with machine instructions, and test it on 5 bits.

The data says nothing about a fifth bit, so an exact answer need not carry over to it.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysr_like import PySRRegressor, TypeSpec

WORD = TypeSpec(
    "Word",
    fields={"bits": "UInt32"},
    # Half of the constants are shift distances, and half are masks.
    sample="rng -> Word(rand(rng, UInt32) >> rand(rng, (0, 27)))",
    mutate="""function (rng, word, _)
        flipped = xor(word.bits, UInt32(1) << rand(rng, 0:31))
        stepped = (word.bits + rand(rng, (-1, 1))) % UInt32
        return Word(rand(rng, (flipped, stepped)))
    end""",
    string="word -> word.bits < 32 ? string(word.bits) : repr(word.bits)",
)
INSTRUCTIONS = {"bxor": "⊻", "band": "&", "bor": "|", "shl": "<<", "shr": ">>"}
OPERATORS = {
    1: ["bnot(a::Word) = Word(~a.bits)"],
    2: [
        f"{name}(a::Word, b::Word) = Word(a.bits {op} b.bits)" for name, op in INSTRUCTIONS.items()
    ],
}


def table(width: int) -> tuple[NDArray[np.int_], NDArray[np.int_]]:
    """Every pair of numbers of this many bits, and its Morton code."""
    pairs = np.array(list(np.ndindex(2**width, 2**width)))
    # Binary digits read in base 4 have a zero bit between each two.
    spread = np.array([int(f"{number:b}", 4) for number in range(2**width)])
    return pairs, spread[pairs[:, 0]] + 2 * spread[pairs[:, 1]]


def search(**options: Any) -> PySRRegressor:
    model = PySRRegressor(
        type_spec=WORD,
        operators=OPERATORS,
        elementwise_loss="(guess, code) -> count_ones(xor(guess.bits, code.bits)) / 32",
        maxsize=45,
        niterations=800,
        model_selection="accuracy",
    )
    return model.set_params(**options).fit(*table(4), variable_names=["x", "y"])


def main() -> None:
    model = search(random_state=0)
    print(model.get_best()["equation"])
    for width in (4, 5):
        pairs, codes = table(width)
        print(f"{width} bits: {np.sum(model.predict(pairs) == codes)} of {len(codes)} right")


if __name__ == "__main__":
    main()
