"""Does a change leave the search as it was? Records seeded fronts of every kind, or compares them.

python -m benchmarks.fronts before.json    # writes the file if it is not there, else compares
"""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.formulas import UNARY_OPERATORS
from benchmarks.methods import SQUARED_ERROR_OBJECTIVE
from pysr_like import PySRRegressor, TemplateExpressionSpec, TypeSpec

# A name, the constructor's options, and the arguments of `fit`.
Case = tuple[str, dict[str, Any], dict[str, Any]]


def real_cases() -> Iterator[Case]:
    rng = np.random.default_rng(0)
    X, noise = rng.uniform(1, 3, (20_000, 12)), rng.normal(size=20_000)
    a, b, c = X.T[:3]
    law = a * np.exp(-b / 2) / (c + 0.4) + np.sin(2.2 * a)

    def table(y: Any, rows: int = 300, columns: int = 3, **more: Any) -> dict[str, Any]:
        return {"X": X[:rows, :columns], "y": y[:rows]} | more

    wide = {"unary_operators": UNARY_OPERATORS}
    noisy = law + 0.02 * noise
    yield "short law", {}, table(2.5 * a * b + c)
    yield "long law", wide, table(law)
    yield "logarithms", wide, table(np.log(a * b / c) * np.sqrt(a + b**2))
    yield "noise", wide | {"niterations": 16}, table(noisy, 3000)
    yield "few rows", wide, table(noisy, 9)
    yield "many rows", wide, table(noisy, 20_000)
    yield "many columns", wide, table(noisy, columns=12)
    yield "weights", wide, table(noisy, weights=c[:300])
    yield "single precision", wide | {"precision": 32}, table(law)
    yield "powers", {"binary_operators": list("+-*/^")}, table(a**1.37 / (1 + b**c))
    yield "absolute error", wide | {"elementwise_loss": "L1DistLoss()"}, table(noisy)
    margin = {"elementwise_loss": "LogitMarginLoss()"}
    yield "margin", margin, table(np.sign(a * b - 4 + noise))
    yield "rough", {"binary_operators": ["+", "*", "max", "mod"]}, table(np.maximum(a, 2 * b % c))
    yield "own operator", {"unary_operators": ["f(x) = x > 2 ? x : 1 / x"]}, table(noisy)
    caps = {"constraints": {"/": (-1, 3)}, "nested_constraints": {"sin": {"exp": 0}}}
    yield "constraints", wide | caps, table(law)
    units = {"X_units": ["m", "s", "m"], "y_units": "m/s"}
    yield "units", wide, table(a / b * np.exp(-a / c) + 0.01 * noise, **units)
    yield "guess", wide | {"guesses": ["sin(2.0 * x0) + x0 / x1"]}, table(noisy)
    yield "complex", {}, {"X": (X[:60, :2] + 1j * X[:60, 2:4]), "y": (a * (b + 2j))[:60]}
    yield "objective", wide | {"loss_function": SQUARED_ERROR_OBJECTIVE}, table(noisy, 100)
    spec = TemplateExpressionSpec("p[1] * f(a, b) + g(c)", ["f", "g"], list("abc"), {"p": 1})
    yield "template", wide | {"expression_spec": spec}, table(a / b + np.cos(c) + 0.01 * noise)


def typed_cases() -> Iterator[Case]:
    letter = TypeSpec("Letter", {"n": "Int"}, sample="rng -> Letter(rand(rng, 0:25))")
    add = "add(a::Letter, b::Letter) = Letter(mod(a.n + b.n, 26))"
    times = "times(a::Letter, b::Letter) = Letter(mod(a.n * b.n, 26))"
    X = np.random.default_rng(0).integers(0, 26, (80, 2))
    y = (X[:, 0] ** 3 * 7 + X[:, 0] * X[:, 1] + 5 * X[:, 1] + 11) % 26
    yield "letters", {"type_spec": letter, "operators": {2: [add, times]}}, {"X": X, "y": y}

    pair = TypeSpec(
        "Pair2",
        {"x": "Float64", "y": "Float64"},
        sample="rng -> Pair2(randn(rng), randn(rng))",
        scalar_constants="p -> [p.x, p.y]",
        with_scalar_constants="(p, c) -> Pair2(c[1], c[2])",
    )
    operators = {
        1: ["turn(a::Pair2) = Pair2(-a.y, a.x)"],
        2: ["add(a, b) = Pair2(a.x + b.x, a.y + b.y)", "mul(a, b) = Pair2(a.x * b.x, a.y * b.y)"],
    }
    options = {
        "type_spec": pair,
        "operators": operators,
        "elementwise_loss": "(a, b) -> (a.x - b.x)^2 + (a.y - b.y)^2",
    }
    points = np.random.default_rng(1).normal(size=(40, 2)).tolist()
    targets = [(0.7 * x * y + 1.3, np.sin(x)) for x, y in points]
    yield "vectors", options, {"X": [[tuple(p)] for p in points], "y": targets}
    yield "one vector", options, {"X": [[tuple(points[0])]], "y": targets[:1]}


def front(options: dict[str, Any], data: dict[str, Any]) -> list[list[Any]]:
    quiet = {"niterations": 5, "random_state": 0, "verbosity": 0, "temp_equation_file": True}
    table = PySRRegressor(**quiet | options).fit(**data).equations_
    return [[row.equation, row.loss] for row in table.itertuples()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("record", type=Path)
    record = parser.parse_args().record
    fronts = {name: front(*case) for name, *case in (*real_cases(), *typed_cases())}
    if not record.exists():
        record.write_text(json.dumps(fronts, indent=1))
        return
    changed = [
        name for name, rows in json.loads(record.read_text()).items() if rows != fronts[name]
    ]
    print(f"{len(fronts) - len(changed)} of {len(fronts)} fronts are the same")
    sys.exit(f"Changed: {', '.join(changed)}" if changed else 0)


if __name__ == "__main__":
    main()
