"""One rate law for an enzyme with and without Puromycin, found and then set beside textbook ones.

The measurements are M. A. Treloar's (M.Sc. thesis, University of Toronto, 1974), as in R's data set
`Puromycin`, which takes them from Bates and Watts, Nonlinear Regression Analysis and Its
Applications (1988), Appendix A1.3.
"""

import numpy as np
import pandas as pd

from pysr_like import PySRRegressor

ppm = np.repeat([0.02, 0.06, 0.11, 0.22, 0.56, 1.10], 2)
# In counts per minute, per minute.
treated = [76, 47, 97, 107, 123, 139, 159, 152, 191, 201, 207, 200]
untreated = [67, 51, 84, 86, 98, 115, 131, 124, 144, 158, 160]

X = pd.DataFrame({"conc": [*ppm, *ppm[:-1]], "state": ["treated"] * 12 + ["untreated"] * 11})
rate = pd.Series(treated + untreated, name="rate")

found = PySRRegressor(niterations=5, random_state=0).fit(X, rate)
print(found)

textbook = {
    "no effect": "Vm * conc / (K + conc)",
    "on the top rate": "Vm[state] * conc / (K + conc)",
    "on the affinity": "Vm * conc / (K[state] + conc)",
}
ranking = found.compare(textbook, X, rate)
print(ranking)

known = PySRRegressor(formula=textbook["on the top rate"]).fit(X, rate)
print(known.constants())
