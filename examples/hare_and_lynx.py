"""The predator-prey equations, from twenty-one years of the fur trade.

The counts are the Hudson's Bay Company's pelts, in thousands, from 1900 to 1920. They go back to
C. G. Hewitt, The Conservation of the Wild Life of Canada (1921).
"""

import pandas as pd

from pysr_like import PySRDynamics

# fmt: off
hare = [30.0, 47.2, 70.2, 77.4, 36.3, 20.6, 18.1, 21.4, 22.0, 25.4, 27.1,
        40.3, 57.0, 76.6, 52.3, 19.5, 11.2, 7.6, 14.6, 16.2, 24.7]
lynx = [4.0, 6.1, 9.8, 35.2, 59.4, 41.7, 19.0, 13.0, 8.3, 9.1, 7.4,
        8.0, 12.3, 19.5, 45.7, 51.1, 29.7, 15.8, 9.7, 10.1, 8.6]
# fmt: on
pelts = pd.DataFrame({"year": range(1900, 1921), "hare": hare, "lynx": lynx})

model = PySRDynamics(niterations=15, random_state=0).fit(pelts, t="year")
print(model)
print(model.constants())
print(model.simulate({"hare": 30, "lynx": 4}, range(1920, 1926)))
