"""What each way of writing a loss costs: the time to a law, on 100 rows.

python -m benchmarks.losses
"""

import time
from typing import Any

import numpy as np

from pysr_like import PySRRegressor

OBJECTIVE = """
function objective(tree, dataset, options)
    prediction, ok = eval_tree_array(tree, dataset.X, options)
    return ok ? sum(abs, prediction .- dataset.y) / dataset.n : Inf
end"""

SECONDS = 10

# Each is the mean absolute error. Indexing keeps a Python loss from being translated to Julia.
LOSSES: dict[str, dict[str, Any]] = {
    "elementwise, Julia": {"elementwise_loss": "(p, t) -> abs(p - t)"},
    "elementwise, Python, translated": {"elementwise_loss": lambda p, t: abs(p - t)},
    "elementwise, Python, called": {"elementwise_loss": lambda p, t: abs(p[:] - t)},
    "whole equation, Julia": {"loss_function": OBJECTIVE},
    "whole equation, Python": {"loss_function": lambda f, X, y: abs(f(X) - y).mean()},
}


def main() -> None:
    X = np.random.default_rng(0).uniform(1, 3, (100, 3))
    y = 2.5 * X[:, 0] / X[:, 1] + X[:, 2]
    for name, loss in LOSSES.items():
        model = PySRRegressor(progress=False, temp_equation_file=True, **loss)
        model.set_params(niterations=1, max_evals=5000).fit(X, y)  # Compiles.
        model.set_params(niterations=10**6, max_evals=None)
        model.set_params(timeout_in_seconds=SECONDS, early_stop_condition=1e-6)
        times = []
        for seed in range(3):
            start = time.perf_counter()
            found = model.set_params(random_state=seed).fit(X, y).get_best(-1)["loss"] < 1e-6
            times.append(f"{time.perf_counter() - start:.2f} s" if found else f"over {SECONDS} s")
        print(f"{name:32}", *times, sep="  ")


if __name__ == "__main__":
    main()
