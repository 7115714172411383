"""What the driver is told: how to run."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..engine import default_threads
from ..engine.schema import Row
from .tensorboard import TensorBoardLogger

# A front, from simple to accurate.
Rows = list[Row]

# Gives the text of a tree, from the index of its output and the tree.
Writer = Callable[[int, list[Any]], str]


@dataclass(frozen=True)
class Settings:
    niterations: int
    seed: int
    timeout_in_seconds: float | None = None
    max_evals: int | None = None
    parallelism: str = "multithreading"
    procs: int | None = None
    cluster_manager: str | None = None
    progress: bool = False
    logger: TensorBoardLogger | None = None
    folder: Path | None = None
    trace_file: Path | None = None

    @property
    def threads(self) -> int:
        """Of the engine on this machine."""
        return 1 if self.parallelism == "serial" else default_threads()

    @property
    def on_a_cluster(self) -> bool:
        return self.parallelism in ("dask", "multiprocessing") or self.cluster_manager is not None
