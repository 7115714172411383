"""Logs a search for TensorBoard, under the tags that PySR uses."""

from __future__ import annotations

import itertools
import math
import sys
import time
import weakref
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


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
        first = folder = Path(self.log_dir).absolute()
        if self.overwrite:
            for file in _event_files(folder):
                file.unlink()
        suffixes = itertools.count(1)
        while _event_files(folder):
            folder = first.with_name(f"{first.name}_{next(suffixes)}")
        return TensorBoardLogger(folder, self.log_interval, hyperparameters)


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
        folder.mkdir(parents=True, exist_ok=True)
        self._writer = EventsWriter(str(folder / "events"))
        weakref.finalize(self, self._writer.close)
        values = {
            name: value if isinstance(value, int | float) else str(value)
            for name, value in hyperparameters.items()
        }
        self._write(hparams(values, dict.fromkeys(_summaries([], None), 0.0)))

    def record(self, fronts: list[list[dict[str, Any]]]) -> None:
        """Note the end of an iteration."""
        from tensorboardX.summary import scalar

        if self._iterations % self._interval == 0:
            for number, rows in enumerate(fronts, start=1):
                figures = _summaries(rows, number if len(fronts) > 1 else None) if rows else {}
                self._write(scalar(tag, value) for tag, value in figures.items())
        self._iterations += 1

    def _write(self, summaries: Iterable[Any]) -> None:
        from tensorboardX.proto.event_pb2 import Event

        for summary in summaries:
            event = Event(summary=summary, step=self._iterations, wall_time=time.time())
            self._writer.write_event(event)
        self._writer.flush()


def _summaries(rows: list[dict[str, Any]], output: int | None) -> dict[str, float]:
    prefix = "search/data/" + (f"output{output}/" if output else "") + "summaries"
    return {
        f"{prefix}/min_loss": min((row["loss"] for row in rows), default=math.inf),
        f"{prefix}/pareto_volume": pareto_volume(rows),
    }


def pareto_volume(rows: list[dict[str, Any]], largest: int = 100) -> float:
    """The area that the front dominates in log10 complexity and log10 loss.

    It is measured from the first row's loss and out to the complexity `largest`.
    """
    points = [
        (
            math.log10(min(max(row["complexity"], 1), largest)),
            math.log10(max(row["loss"], sys.float_info.min)),
        )
        for row in rows
    ]
    return sum(
        (math.log10(largest) - size) * (previous_loss - loss)
        for (_, previous_loss), (size, loss) in itertools.pairwise(points)
    )
