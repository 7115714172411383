"""Recover 2.5382*cos(x3) + x0^2 - 0.5 from 100 rows, three of whose five columns are irrelevant."""

import numpy as np

from pysr_like import PySRRegressor

X = 2 * np.random.default_rng(0).normal(size=(100, 5))
y = 2.5382 * np.cos(X[:, 3]) + X[:, 0] ** 2 - 0.5

model = PySRRegressor(unary_operators=["cos", "exp"], random_state=0).fit(X, y)

print(model)
print("y =", model.sympy())
