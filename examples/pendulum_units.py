"""A law with units: the period of a pendulum, timed on several worlds.

No product of length and gravity can cancel a kilogram, so the units alone show that the
bob's mass plays no part. What is left to find is one pure number, 2π.
"""

import numpy as np
import pandas as pd

from pysr_like import PySRRegressor


def main():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "length": rng.uniform(0.2, 2, 100),
            "gravity": rng.choice([1.62, 3.71, 8.87, 9.81], 100),
            "mass": rng.uniform(50, 500, 100),
        }
    )
    period = 2 * np.pi * np.sqrt(X["length"] / X["gravity"]) + rng.normal(0, 0.02, 100)

    model = PySRRegressor(
        binary_operators=["+", "-", "*", "/"],
        unary_operators=["sqrt"],
        dimensionless_constants_only=True,
        niterations=5,
        random_state=0,
    )
    model.fit(X, period, X_units=["m", "m/s^2", "g"], y_units="s")

    print(model, model.sympy(), model.constants(), model.diagnose(), sep="\n\n")
    return model


if __name__ == "__main__":
    main()
