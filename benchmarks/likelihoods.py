"""How often the default pick is the law behind generated classes or counts.

python -m benchmarks.likelihoods classes counts --count 30 --seed 1

A law is a constant and two to four random terms of five columns. The pick is the law if it expands
to the very same terms.
"""

import argparse
import time
from typing import Any

import numpy as np
import sympy
from scipy.special import expit

from pysr_like import PySRClassifier, PySRRegressor

COLUMNS = sympy.symbols("x0:5")
ROWS = 5000
QUIET = {"random_state": 0, "temp_equation_file": True, "progress": False, "niterations": 10**6}


def random_term(rng: np.random.Generator) -> Any:
    a, b, c = (COLUMNS[i] for i in rng.permutation(len(COLUMNS))[:3])
    shapes = [a, a, a * b, a * b, a**2, a / b, 1 / a, a * b / c]
    return shapes[rng.integers(len(shapes))]


def terms_of(expression: Any) -> set[Any]:
    return {term.as_coeff_Mul()[1] for term in sympy.Add.make_args(sympy.expand(expression))} - {1}


def trial(kind: str, rng: np.random.Generator, seconds: float) -> bool:
    X = rng.uniform(0.5, 3, (ROWS, len(COLUMNS)))
    terms = list(dict.fromkeys(random_term(rng) for _ in range(rng.integers(2, 5))))
    values = np.column_stack([sympy.lambdify(COLUMNS, term)(*X.T) for term in terms])
    sizes = rng.uniform(0.7, 1.5, len(terms)) / values.std(axis=0)
    start = time.perf_counter()
    if kind == "classes":
        odds = values @ (sizes * rng.choice([-1, 1], len(terms)))
        y = rng.random(ROWS) < expit(odds - odds.mean() + rng.normal(0, 0.5))
        model = PySRClassifier(timeout_in_seconds=seconds, **QUIET).fit(X, y)
    else:
        exposure = rng.uniform(0.2, 2, ROWS)
        model = PySRRegressor(noise="poisson", timeout_in_seconds=seconds, **QUIET)
        model.fit(X, rng.poisson(exposure * (values @ sizes)), exposure=exposure)
    is_law = terms_of(model.sympy()) == set(terms)
    took = time.perf_counter() - start
    print("yes" if is_law else "NO ", f"{took:.1f} s", terms, str(model).splitlines()[0])
    return is_law


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="+", choices=["classes", "counts"])
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=4.0)
    args = parser.parse_args()
    for kind in args.kinds:
        rng = np.random.default_rng(args.seed)
        found = sum(trial(kind, rng, args.seconds) for _ in range(args.count))
        print(f"{kind}: {found} of {args.count}")


if __name__ == "__main__":
    main()
