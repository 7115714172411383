"""Write a file of random laws, which nobody can have tuned a search to.

python -m benchmarks.random_laws outputs/random.json --count 40 --seed 1
"""

import argparse
import json
import random
from pathlib import Path

import numpy as np

from benchmarks import formulas, tasks

# In a shape, each {u} becomes a smaller expression and each {c} a constant.
SHAPES = [
    "{u}*{u}",
    "{u}*{u}",
    "{u}/({u})",
    "({u} + {c}*{u})",
    "({u} - {u})",
    "({u} + {c})",
    "({u})**2",
    "({u})**{c}",
    "sqrt({u})",
    "exp(-{c}*{u})",
    "exp(-{c}/({u}))",
    "log({c} + {u})",
    "sin({c}*{u})",
    "cos({c}*{u} + {c})",
    "tanh({c}*{u})",
    "{u}/({c} + {u})",
    "({u} + {c})/(({u})**2 + {c})",
]
RANGES = [(1, 5), (1, 5), (0.1, 2), (0.5, 10), (-3, 3), (-1, 2)]
SIZES = range(9, 28)


def random_laws(count: int, seed: int) -> list[tasks.Law]:
    rng = random.Random(seed)
    laws: list[tasks.Law] = []
    while len(laws) < count:
        law = _draw(rng, f"random_{seed}_{len(laws)}")
        if _is_fair(law):
            laws.append(law)
    return laws


def _draw(rng: random.Random, name: str) -> tasks.Law:
    """A law over some of its columns, scaled by a constant of any magnitude."""
    names = list("abcdef"[: rng.randint(1, 6)])
    terms = [_expression(rng, names, rng.randint(1, 3)) for _ in range(rng.randint(1, 3))]
    magnitude = rng.choice([0, 0, 0, rng.randint(-12, 12)])
    formula = " + ".join(f"{_constant(rng)}e{magnitude}*{term}" for term in terms)
    ranges = rng.choices(RANGES, k=len(names))
    variables = [
        {"name": name, "low": low, "high": high}
        for name, (low, high) in zip(names, ranges, strict=True)
    ]
    return {"name": name, "formula": formula.replace("e0*", "*"), "variables": variables}


def _expression(rng: random.Random, names: list[str], depth: int) -> str:
    if depth == 0:
        return rng.choice(names)
    text = rng.choice(SHAPES)
    while "{u}" in text:
        text = text.replace("{u}", _expression(rng, names, rng.randrange(depth)), 1)
    while "{c}" in text:
        text = text.replace("{c}", _constant(rng), 1)
    return text


def _constant(rng: random.Random) -> str:
    return f"{0.2 * 20 ** rng.random():.2f}"


def _is_fair(law: tasks.Law) -> bool:
    """Of moderate size, with nothing that cancels outright, and free of poles."""
    names = [variable["name"] for variable in law["variables"]]
    size = formulas.size(law["formula"], names)
    expression = formulas.parse(law["formula"], names)
    if size not in SIZES or not expression.free_symbols or "zoo" in str(expression):
        return False
    if formulas.size(str(expression), names) < size - 2:
        return False
    y = tasks.sampled(law).table.y
    return bool(np.isfinite(y).all() and np.abs(y).max() < 50 * np.median(np.abs(y)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    args.output.parent.mkdir(parents=True, exist_ok=True)
    args.output.write_text(json.dumps(random_laws(args.count, args.seed), indent=1))


if __name__ == "__main__":
    main()
