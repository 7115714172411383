"""Break an affine cipher, given a message and its encryption, with a type for letters."""

from string import ascii_uppercase as ALPHABET
from typing import Any

import numpy as np

from pysr_like import PySRRegressor, TypeSpec

MESSAGE = "THELAWSOFPHYSICSAREWRITTENINTHELANGUAGEOFMATHEMATICS"
y = np.array([ALPHABET.index(letter) for letter in MESSAGE])
X = ((5 * y + 8) % 26).reshape(-1, 1)

LETTER = TypeSpec(
    "Letter",
    fields={"code": "Int"},
    sample="rng -> Letter(rand(rng, 0:25))",
    mutate="(rng, letter, _) -> Letter(mod(letter.code + rand(rng, (-1, 1)), 26))",
    string="letter -> string('A' + letter.code)",
)
OPERATORS = [
    "shift(a::Letter, b::Letter) = Letter(mod(a.code + b.code, 26))",
    "unshift(a::Letter, b::Letter) = Letter(mod(a.code - b.code, 26))",
    "mix(a::Letter, b::Letter) = Letter(mod(a.code * b.code, 26))",
]


def search(**options: Any) -> PySRRegressor:
    model = PySRRegressor(
        type_spec=LETTER,
        operators={2: OPERATORS},
        elementwise_loss="(guess, letter) -> Float64(abs(guess.code - letter.code))",
    )
    return model.set_params(**options).fit(X, y, variable_names=["cipher"])


def main() -> None:
    model = search(random_state=0)
    print("key:      ", model.get_best()["equation"])
    print("encrypted:", "".join(ALPHABET[code] for code in X[:, 0]))
    print("decrypted:", "".join(ALPHABET[code] for code in model.predict(X)))


if __name__ == "__main__":
    main()
