"""Kinetic energy from noisy data, beside gplearn (pip install gplearn).

Our search stops once its error is down to the noise with no more than the law's 7 nodes.
gplearn cannot tune a constant, so it may stop at twice the noise, at any size; failing that,
it runs 30 generations. Times are for searches in a process that is already warm.
"""

import time

import numpy as np

from pysr_like import PySRRegressor

NOISE = 0.5
ARITHMETIC = ["+", "-", "*", "/"]


def measurements(seed):
    rng = np.random.default_rng(seed)
    m, v = rng.uniform(0.1, 10, 400), rng.uniform(0.1, 20, 400)
    return np.column_stack([m, v]), 0.5 * m * v**2 + rng.normal(0, NOISE, 400)


def is_the_law(predict):
    """The law must hold to 1% far beyond the masses and speeds that were measured."""
    X = np.random.default_rng(0).uniform(1, 100, (200, 2))
    return np.allclose(predict(X), 0.5 * X[:, 0] * X[:, 1] ** 2, rtol=0.01)


def search(seed, functions=()):
    model = PySRRegressor(
        binary_operators=ARITHMETIC,
        unary_operators=list(functions),
        early_stop_condition=f"(loss, size) -> loss < {1.25 * NOISE**2} && size <= 7",
        random_state=seed,
        temp_equation_file=True,
        verbosity=0,
    )
    return model.fit(*measurements(seed), variable_names=["m", "v"])


def search_with_gplearn(seed, generations=30):
    from gplearn.genetic import SymbolicRegressor

    model = SymbolicRegressor(
        population_size=2000,
        generations=generations,
        function_set=["add", "sub", "mul", "div"],
        metric="rmse",
        stopping_criteria=2 * NOISE,
        parsimony_coefficient=0.005,
        feature_names=["m", "v"],
        random_state=seed,
    )
    return model.fit(*measurements(seed))


def timed(function, *arguments):
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def compare_operator_sets(seeds=range(5)):
    """How a larger set of operators changes recovery. Returns the laws found with each."""
    found = []
    for functions in [(), ("sin", "cos"), ("sin", "cos", "exp", "log", "sqrt", "tanh")]:
        models, seconds = zip(*(timed(search, seed, functions) for seed in seeds), strict=True)
        found.append(sum(is_the_law(model.predict) for model in models))
        X, y = measurements(seed=100)
        print(
            f"{' '.join([*ARITHMETIC, *functions]):<34} law in {found[-1]} of {len(models)}, "
            f"mean complexity {np.mean([m.get_best()['complexity'] for m in models]):.1f}, "
            f"test error {np.mean([(m.predict(X) - y) ** 2 for m in models]):.3f}, "
            f"median {np.median(seconds):.2f} s"
        )
    return found


def main():
    search(seed=0)  # Starts Julia.
    ours, our_seconds = timed(search, 1)
    theirs, their_seconds = timed(search_with_gplearn, 1)
    for name, model, seconds, text in [
        ("pysr_like", ours, our_seconds, ours.sympy()),
        ("gplearn", theirs, their_seconds, theirs),
    ]:
        verdict = "the law" if is_the_law(model.predict) else "not the law"
        print(f"{name:<10} {seconds:6.2f} s  {verdict}: {str(text)[:100]}")
    print(f"gplearn took {their_seconds / our_seconds:.0f} times as long.\n")
    compare_operator_sets()


if __name__ == "__main__":
    main()
