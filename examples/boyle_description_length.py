"""Choosing by description length, on Robert Boyle's own measurements.

The data are columns A and D of the table of the condensation of air in his "Defence of the
Doctrine Touching the Spring and Weight of the Air" (1662), which is in the public domain:
the length of the trapped air in equal spaces, and its pressure in inches of mercury.

Larger equations fit these 25 rows more closely than Boyle's law. Description length asks
whether the gain pays for the extra symbols and digits.
"""

import numpy as np
import pandas as pd

from pysr_like import PySRRegressor

VOLUME = [*range(48, 24, -2), *range(24, 11, -1)]
# fmt: off
INCHES_AND_SIXTEENTHS = [
    (29, 2), (30, 9), (31, 15), (33, 8), (35, 5), (37, 0), (39, 5), (41, 10), (44, 3),
    (47, 1), (50, 5), (54, 5), (58, 13), (61, 5), (64, 1), (67, 1), (70, 11), (74, 2),
    (77, 14), (82, 12), (87, 14), (93, 1), (100, 7), (107, 13), (117, 9),
]
# fmt: on


def main():
    X = pd.DataFrame({"V": VOLUME})
    pressure = np.array(INCHES_AND_SIXTEENTHS) @ [1, 1 / 16]
    model = PySRRegressor(unary_operators=["sqrt", "exp"], niterations=5, random_state=0)
    model.fit(X, pressure)

    for rule in ("accuracy", "best", "auto"):
        model.set_params(model_selection=rule)
        print(f"{rule:<9} P = {model.get_best()['lambda_format'].text(digits=5)}")
    print("", model, model.constants(), model.diagnose(), sep="\n\n")
    return model


if __name__ == "__main__":
    main()
