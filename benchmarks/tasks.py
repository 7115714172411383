"""Tables with a known law, read from a file of laws or a folder of measurements."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import formulas, judges
from benchmarks.formulas import Array, Function

Law = dict[str, Any]


@dataclass(frozen=True)
class Table:
    """What a method may see."""

    X: Array
    y: Array
    X_units: list[str] | None = None
    y_units: str | None = None
    # The typical size of the noise, for a peer that cannot work it out.
    deviation: float = 0.0


@dataclass(frozen=True)
class Task:
    name: str
    table: Table
    formula: str
    variables: list[str]
    judge: judges.Judge

    def is_law(self, size: int, predict: Function) -> bool:
        """Whether an equation matches the law, at about the law's own size."""
        with np.errstate(all="ignore"):
            return size <= 1.5 * formulas.size(self.formula, self.variables) + 2 and self.judge(
                predict
            )


@dataclass(frozen=True)
class Noise:
    """`size` is a share of the targets' root mean square, or if `relative`, of each target."""

    size: float = 0.0
    relative: bool = False
    # The share of the rows that hold another row's target, times 0.1, 1 or 10.
    outliers: float = 0.0

    def deviation(self, y: Array) -> float:
        return self.size and self.size * float(np.sqrt(np.mean(y**2)))

    def added(self, y: Array, rng: np.random.Generator) -> Array:
        scale = self.size * y if self.relative else self.deviation(y)
        noisy = y + scale * rng.standard_normal(len(y))
        wrong = rng.choice(len(y), round(self.outliers * len(y)), replace=False)
        noisy[wrong] = rng.choice(y, len(wrong)) * rng.choice([0.1, 1, 10], len(wrong))
        return noisy


CLEAN = Noise()


def load(path: Path, *, noise: Noise, units: bool, seed: int, rows: int = 1000) -> list[Task]:
    """One task per law of a JSON file. A law without ranges has a CSV beside the file."""
    tasks = []
    for law in json.loads(path.read_text()):
        table = path.with_name(f"{law['name']}.csv")
        if not law["formula"] or ("parameters" in law and len(law["variables"]) > 1):
            continue
        if table.exists():
            tasks.append(_tabulated(law, table, noise, seed))
        else:
            tasks.append(sampled(law, rows=rows, noise=noise, units=units, seed=seed))
    return tasks


def sampled(
    law: Law,
    *,
    rows: int = 1000,
    noise: Noise = CLEAN,
    units: bool = False,
    seed: int = 0,
    uneven: bool = False,
) -> Task:
    """Rows from the ranges of a law's variables, or `uneven` and reaching far lower."""
    variables = law["variables"]
    names = [variable["name"] for variable in variables]
    function = formulas.as_function(law["formula"], names)
    rng = np.random.default_rng(seed)
    X = points(variables, rows, rng)
    if uneven:
        low = np.array([variable["low"] for variable in variables])
        X = np.where(low > 0, X * 30 ** -rng.random(X.shape), low + (X - low) * rng.random(X.shape))
    X = X[np.isfinite(function(X))]
    y = function(X)
    if units and "units" not in law:
        raise ValueError(f"The law {law['name']} states no units.")
    stated = ([v["units"] for v in variables], law["units"]) if units else (None, None)
    fresh = points(variables, judges.FRESH_POINTS, np.random.default_rng(judges.FRESH_SEED), True)
    table = Table(X, noise.added(y, rng), *stated, noise.deviation(y))
    return Task(
        law["name"], table, law["formula"], names, judges.same_values(function, fresh, noise.size)
    )


def points(variables: list[Law], rows: int, rng: np.random.Generator, wide: bool = False) -> Array:
    """Each variable is uniform on its own scale, and may be negated or whole."""
    low, high = np.array([[v["low"], v["high"]] for v in variables], dtype=float).T
    if wide:
        low, high = judges.widened(low, high)
    shares = rng.random((rows, len(variables)))
    X = low + (high - low) * shares
    for j, variable in enumerate(variables):
        if variable.get("scale") == "log":
            X[:, j] = low[j] * (high[j] / low[j]) ** shares[:, j]
        if variable.get("integer"):
            X[:, j] = np.round(X[:, j])
        if sign := variable.get("sign"):
            X[:, j] *= rng.choice([-1, 1], rows) if sign == "both" else -1
    return X


def read_csv(path: Path) -> tuple[list[str], Array, Array]:
    """Input names, inputs and target of a table whose last column is the target."""
    header, *lines = path.read_text().splitlines()
    cells = np.loadtxt(lines, delimiter=",")
    return header.split(",")[:-1], cells[:, :-1], cells[:, -1]


def _tabulated(law: Law, path: Path, noise: Noise, seed: int) -> Task:
    names, X, y = read_csv(path)
    formula, y = law["formula"], noise.added(y, np.random.default_rng(seed))
    if "parameters" in law:
        for parameter in law["parameters"]:
            formula = formula.replace(parameter["name"], f"({parameter['certified']})")
        certified = formulas.as_function(formula, names)
        judge = judges.sound_curve(certified, X[:, 0], y, law["residual_sd"])
    elif "constants" in law:
        judge = judges.same_form(formula, names, law["constants"], X, y)
    else:
        ranges = [{"low": column.min(), "high": column.max()} for column in X.T]
        fresh = points(ranges, judges.FRESH_POINTS, np.random.default_rng(judges.FRESH_SEED), True)
        judge = judges.same_values(formulas.as_function(formula, names), fresh, noise.size)
    return Task(
        law["name"], Table(X, y, deviation=law.get("residual_sd", 0.0)), formula, names, judge
    )
