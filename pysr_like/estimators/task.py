"""A problem and its table, as the engine takes them."""

from typing import Any

import numpy as np

from ..data.dataset import Data
from ..engine.schema import Description, Output, State, Task


def task_of(
    description: Description,
    data: Data,
    validation: Data | None,
    guesses: list[list[Any]],
    states: list[State] | None,
    seed: int,
) -> Task:
    def output(k: int) -> Output:
        return {
            "y": data.y[:, k],
            "weights": _column(data.weights, k),
            "y_val": _column(validation and validation.y, k),
            "y_measured": _column(data.measured and data.measured.y, k),
            "places": data.places,
            "guesses": guesses[k],
            "state": states[k] if states else None,
        }

    task: Task = {
        "description": description,
        "X": data.X,
        "X_val": validation and validation.X,
        "X_measured": data.measured and data.measured.X,
        "outputs": [output(k) for k in range(data.y.shape[1])],
        "seed": seed % 2**63,
    }
    if recording := data.recording:
        task["X"] = np.column_stack([recording.rows, recording.steps, recording.cubics])
        task["outputs"][0].update({"y": recording.values, "weights": recording.errors})
    return task


def _column(table: Any, output: int) -> Any:
    return None if table is None else table[:, output]
