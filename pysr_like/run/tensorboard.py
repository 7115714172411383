"""Logs a search for TensorBoard, under the tags that PySR uses."""

from __future__ import annotations

import itertools
import math
import sys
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
    """One log, which a warm start continues."""

    def __init__(self, folder: Path, interval: int, hyperparameters: dict[str, Any]) -> None:
        self.folder = folder
        self._interval = interval
        self._iterations = 0
        self._writer = self._new_writer()
        from tensorboardX.summary import hparams

        values = {
            name: value if isinstance(value, int | float) else str(value)
            for name, value in hyperparameters.items()
        }
        for summary in hparams(values, dict.fromkeys(_summaries([], None), 0.0)):
            self._writer.file_writer.add_summary(summary)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_writer": None}

    def _new_writer(self) -> Any:
        try:
            from tensorboardX import SummaryWriter
        except ImportError:
            raise ImportError(
                "`logger_spec` needs tensorboardX: pip install tensorboardX"
            ) from None
        # Event files are named by the second, and a warm start may come within the same one.
        return SummaryWriter(self.folder, flush_secs=5, filename_suffix=f".{self._iterations}")

    def record(self, fronts: list[list[dict[str, Any]]]) -> None:
        """Note the end of an iteration."""
        if self._iterations % self._interval == 0:
            self._writer = self._writer or self._new_writer()
            for number, rows in enumerate(fronts, start=1):
                output = number if len(fronts) > 1 else None
                for tag, value in _summaries(rows, output).items() if rows else ():
                    self._writer.add_scalar(tag, value, self._iterations)
        self._iterations += 1

    def close(self) -> None:
        if self._writer is not None:
            self._writer.close()
            self._writer = None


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
