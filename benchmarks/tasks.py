"""Tables with a known law, read from a file of laws or a folder of measurements."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import formulas, judges
from benchmarks.formulas import Array

Law = dict[str, Any]


@dataclass(frozen=True)
class Table:
    """What a method may see."""

    X: Array
    y: Array
    X_units: list[str] | None = None
    y_units: str | None = None


@dataclass(frozen=True)
class Task:
    name: str
    table: Table
    formula: str
    variables: list[str]
    judge: judges.Judge


def load(path: Path, *, noise: float, units: bool, seed: int) -> list[Task]:
    """One task per law of a JSON file. A law without ranges has a CSV beside the file."""
    return [
        _tabulated(law, path.with_name(f"{law['name']}.csv"), noise, seed)
        if path.with_name(f"{law['name']}.csv").exists()
        else sampled(law, noise=noise, units=units, seed=seed)
        for law in json.loads(path.read_text())
        if law["formula"]
    ]


def sampled(
    law: Law,
    *,
    rows: int = 1000,
    noise: float = 0,
    units: bool = False,
    seed: int = 0,
    uneven: bool = False,
) -> Task:
    """Rows from the ranges of a law's variables: uniform, or `uneven` and reaching far lower."""
    variables = law["variables"]
    names = [variable["name"] for variable in variables]
    low, high = np.array([[v["low"], v["high"]] for v in variables], dtype=float).T
    function = formulas.as_function(law["formula"], names)
    rng = np.random.default_rng(seed)
    X = rng.uniform(low, high, (rows, len(names)))
    if uneven:
        X = np.where(low > 0, X * 30 ** -rng.random(X.shape), low + (X - low) * rng.random(X.shape))
        X = X[np.isfinite(function(X))]
    y = _with_noise(function(X), noise, rng)
    if units and "units" not in law:
        raise ValueError(f"The law {law['name']} states no units.")
    stated = ([v["units"] for v in variables], law["units"]) if units else (None, None)
    judge = judges.same_values(function, low, high, noise)
    return Task(law["name"], Table(X, y, *stated), law["formula"], names, judge)


def read_csv(path: Path) -> tuple[list[str], Array, Array]:
    """Input names, inputs and target of a table whose last column is the target."""
    header, *lines = path.read_text().splitlines()
    cells = np.loadtxt(lines, delimiter=",")
    return header.split(",")[:-1], cells[:, :-1], cells[:, -1]


def _tabulated(law: Law, path: Path, noise: float, seed: int) -> Task:
    names, X, y = read_csv(path)
    y = _with_noise(y, noise, np.random.default_rng(seed))
    if "constants" in law:
        judge = judges.same_form(law["formula"], names, law["constants"], X, y)
    else:
        function = formulas.as_function(law["formula"], names)
        judge = judges.same_values(function, X.min(axis=0), X.max(axis=0), noise)
    return Task(law["name"], Table(X, y), law["formula"], names, judge)


def _with_noise(y: Array, noise: float, rng: np.random.Generator) -> Array:
    return y + noise * np.sqrt(np.mean(y**2)) * rng.standard_normal(len(y))
