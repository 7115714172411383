"""Logs a search for TensorBoard, under the tags that PySR uses."""

import itertools
import math
import time
import weakref
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
lazy from scipy.spatial import ConvexHull
lazy from tensorboardX.proto.event_pb2 import Event
lazy from tensorboardX.summary import scalar

from ..paths import absolute, why_unwritable


@dataclass
class TensorBoardLoggerSpec:
    """Pass as ``logger_spec`` to follow a fit in TensorBoard. Needs the ``tensorboard`` extra.

    Parameters
    ----------
    log_dir : str
        The folder for the event files.
    log_interval : int
        Iterations between records.
    overwrite : bool
        Replace the event files in ``log_dir``. Otherwise, if it has any, ``<log_dir>_1`` is used,
        and so on.
    """

    log_dir: str = "logs/run"
    log_interval: int = 1
    overwrite: bool = False

    def open(self, hyperparameters: dict[str, Any]) -> TensorBoardLogger:
        if not isinstance(self.log_interval, int) or self.log_interval < 1:
            raise ValueError(f"log_interval must be a positive integer, not {self.log_interval!r}.")
        first = folder = absolute(self.log_dir)
        if self.overwrite:
            for file in _event_files(folder):
                file.unlink()
        suffixes = itertools.count(1)
        while _event_files(folder):
            folder = first.with_name(f"{first.name}_{next(suffixes)}")
        try:
            return TensorBoardLogger(folder, self.log_interval, hyperparameters)
        except OSError as error:
            raise ValueError(
                f"`logger_spec`: cannot write to {folder} ({why_unwritable(error)}). "
                "Set another `log_dir`."
            ) from error


def _event_files(folder: Path) -> list[Path]:
    return list(folder.glob("events.out.tfevents.*"))


class TensorBoardLogger:
    """One event file, which a warm start continues."""

    def __init__(self, folder: Path, interval: int, hyperparameters: dict[str, Any]) -> None:
        try:
            from tensorboardX.event_file_writer import EventsWriter
            from tensorboardX.summary import hparams
        except ImportError:
            raise ImportError(
                "`logger_spec` needs tensorboardX: pip install tensorboardX"
            ) from None
        self._interval = interval
        self._iterations = 0
        self._scales = {
            name: hyperparameters[name] for name in ("maxsize", "loss_scale", "precision")
        }
        folder.mkdir(parents=True, exist_ok=True)
        self._writer = EventsWriter(str(folder / "events"))
        weakref.finalize(self, self._writer.close)
        values = {
            name: value if isinstance(value, int | float) else str(value)
            for name, value in hyperparameters.items()
        }
        self._write(hparams(values, dict.fromkeys(self._summaries([], None), 0.0)))

    def record(self, fronts: list[list[dict[str, Any]]]) -> None:
        """Note the end of an iteration."""
        if self._iterations % self._interval == 0:
            for number, rows in enumerate(fronts, start=1):
                output = number if len(fronts) > 1 else None
                figures = self._summaries(rows, output) if rows else {}
                self._write(scalar(tag, value) for tag, value in figures.items())
        self._iterations += 1

    def _write(self, summaries: Iterable[Any]) -> None:
        for summary in summaries:
            event = Event(summary=summary, step=self._iterations, wall_time=time.time())
            self._writer.write_event(event)
        self._writer.flush()

    def _summaries(self, rows: list[dict[str, Any]], output: int | None) -> dict[str, float]:
        prefix = "search/data/" + (f"output{output}/" if output else "") + "summaries"
        return {
            f"{prefix}/min_loss": min((row["loss"] for row in rows), default=math.inf),
            f"{prefix}/pareto_volume": pareto_volume(rows, **self._scales),
        }


def pareto_volume(
    rows: list[dict[str, Any]], maxsize: int, loss_scale: str = "log", precision: int = 64
) -> float:
    """The area of the convex hull of the front, drawn out to one past `maxsize`, as in PySR.

    The axes are log10 complexity and log10 loss, or the loss itself on a linear scale.
    """
    if len(rows) < 2:
        return 0.0
    sizes = np.log10([max(row["complexity"], 1) for row in rows])
    losses = np.array([row["loss"] for row in rows], float)
    if loss_scale == "log" and losses.min() >= 0:
        losses = np.log10(losses + np.finfo(f"float{precision}").eps)
    edge, height = max(math.log10(maxsize + 1), sizes.max()), np.ptp(losses)
    if not (0 < height < math.inf and edge > sizes.min()):
        return 0.0
    # Qhull takes a shape that is very wide or tall for a line.
    points = np.column_stack([[*sizes, edge, edge], [*(losses - losses.min()) / height, 0, 1]])
    return float(ConvexHull(points).volume * height)
