"""Break an affine cipher without being told that the alphabet has 26 letters."""

from string import ascii_uppercase as ALPHABET
from typing import Any

import numpy as np

from pysr_like import PySRRegressor, TypeSpec

MESSAGE = "THELAWSOFPHYSICSAREWRITTENINTHELANGUAGEOFMATHEMATICS"
y = np.array([ALPHABET.index(letter) for letter in MESSAGE])
X = ((5 * y + 8) % 26).reshape(-1, 1)

WHOLE = TypeSpec(
    "Whole",
    fields={"n": "Int"},
    sample="rng -> Whole(rand(rng, 0:51))",
    mutate="(rng, whole, _) -> Whole(clamp(whole.n + rand(rng, (-1, 1)), 0, 51))",
)
OPERATORS = [
    "add(a::Whole, b::Whole) = Whole(a.n + b.n)",
    "mul(a::Whole, b::Whole) = Whole(a.n * b.n)",
    "modulo(a::Whole, b::Whole) = iszero(b.n) ? a : Whole(mod(a.n, b.n))",
]


def search(**options: Any) -> PySRRegressor:
    model = PySRRegressor(
        type_spec=WHOLE,
        operators={2: OPERATORS},
        elementwise_loss="(guess, code) -> abs(Float64(guess.n) - code.n)",
        maxsize=12,
    )
    return model.set_params(**options).fit(X, y, variable_names=["cipher"])


def main() -> None:
    model = search(random_state=0)
    print("key:      ", model.get_best()["equation"])
    print("decrypted:", "".join(ALPHABET[code] for code in model.predict(X)))


if __name__ == "__main__":
    main()
