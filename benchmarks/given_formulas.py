"""How many digits of NIST's certified fits does `formula=` reach, beside SciPy's `curve_fit`?

python -m benchmarks.given_formulas DATA/nist/nist.json
"""

import argparse
import json
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import curve_fit

from benchmarks import formulas, tasks
from benchmarks.formulas import Array
from pysr_like import PySRRegressor

# A fit gives its predictions and its standard errors.
Fit = Callable[[tasks.Law, pd.DataFrame, Array], tuple[Array, Array]]


def by_formula(law: tasks.Law, X: pd.DataFrame, y: Array) -> tuple[Array, Array]:
    model = PySRRegressor(formula=law["formula"], temp_equation_file=True, verbosity=0)
    model.set_params(random_state=0).fit(X, y)
    return model.predict(X), model.constants()["standard_error"].to_numpy()


def by_scipy(start: Callable[[tasks.Law], float]) -> Fit:
    def fit(law: tasks.Law, X: pd.DataFrame, y: Array) -> tuple[Array, Array]:
        names = [parameter["name"] for parameter in law["parameters"]]
        function = formulas.as_function(law["formula"], [*X.columns, *names])

        def model(cells: Array, *constants: float) -> Array:
            return function(np.hstack([cells, np.tile(constants, (len(cells), 1))]))

        try:
            best, covariance = curve_fit(
                model, X.to_numpy(), y, list(map(start, law["parameters"]))
            )
        except RuntimeError:
            return np.full_like(y, np.nan), np.full(len(names), np.nan)
        return model(X.to_numpy(), *best), np.sqrt(np.diag(covariance))

    return fit


FITS: dict[str, Fit] = {
    "pysr_like": by_formula,
    "curve_fit from ones": by_scipy(lambda _: 1.0),
    "curve_fit from the far start": by_scipy(lambda parameter: parameter["start1"]),
}


def digits(found: Array, certified: Array) -> float:
    """The fewest that agree. Terms of one kind may have changed places."""
    return float(np.nan_to_num(-np.log10(np.max(np.abs(np.sort(found) / np.sort(certified) - 1)))))


def attempt(fit: Fit, law: tasks.Law, folder: Path) -> dict[str, float]:
    names, cells, y = tasks.read_csv(folder / f"{law['name']}.csv")
    y = np.log(y) if law["response"] == "log(y)" else y
    start = time.perf_counter()
    predicted, errors = fit(law, pd.DataFrame(cells, columns=names), y)
    seconds = time.perf_counter() - start
    deviation = np.sqrt(np.sum((y - predicted) ** 2) / (len(y) - len(errors)))
    return {
        "residual_digits": digits(np.array([deviation]), np.array([law["residual_sd"]])),
        "error_digits": digits(errors, np.array([p["sd"] for p in law["parameters"]])),
        "seconds": seconds,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("laws", type=Path)
    path = parser.parse_args().laws
    laws = json.loads(path.read_text())
    warnings.simplefilter("ignore")
    for name, fit in FITS.items():
        attempt(fit, laws[0], path.parent)
        rows = pd.DataFrame({law["name"]: attempt(fit, law, path.parent) for law in laws}).T
        is_reached = rows[["residual_digits", "error_digits"]] >= 4
        print(f"{name}: to 4 digits {is_reached.sum().to_dict()} of {len(rows)}")
        print(f"median {rows['seconds'].median():.3f} s, longest {rows['seconds'].max():.3f} s")
        print(rows[~is_reached.all(axis=1)].round(2).to_string(), end="\n\n")


if __name__ == "__main__":
    main()
