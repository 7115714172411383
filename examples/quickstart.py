"""Kepler's third law, from the orbits of the eight planets.

The figures are NASA JPL's: semi-major axes from E. M. Standish's Keplerian elements for 1800 to
2050, and sidereal periods from its table of planetary physical parameters.
"""

import pandas as pd

from pysr_like import PySRRegressor

planets = pd.DataFrame(
    [
        ("Mercury", 0.38709927, 0.2408467),
        ("Venus", 0.72333566, 0.61519726),
        ("Earth", 1.00000261, 1.0000174),
        ("Mars", 1.52371034, 1.8808476),
        ("Jupiter", 5.20288700, 11.862615),
        ("Saturn", 9.53667594, 29.447498),
        ("Uranus", 19.18916464, 84.016846),
        ("Neptune", 30.06992276, 164.79132),
    ],
    columns=["planet", "a", "period"],  # astronomical units, years
)

# Eight rows support only a short law, and the knee of the front is where it stands.
model = PySRRegressor("knee", unary_operators=["sqrt"], maxsize=10, niterations=10, random_state=0)
# The periods span three decades, so each planet's error counts relative to its own.
model.fit(planets[["a"]], planets["period"], weights=planets["period"] ** -2)

print(model)
print("period =", model.sympy())
