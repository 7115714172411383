"""The run folder, kept up to date without slowing or endangering the search."""

import os
import shutil
import time
import warnings
from pathlib import Path
from typing import Any

from . import checkpoint, hall_of_fame
from .settings import Writer


def run_folder(output_directory: Path | str | None = None, run_id: str | None = None) -> Path:
    """Where a run's files go. The path is absolute, so it outlasts a change of directory."""
    run_id = run_id or f"{time.strftime('%Y%m%d_%H%M%S')}_{os.urandom(3).hex()}"
    return Path(output_directory or "outputs", run_id).expanduser().absolute()


class RunFolder:
    def __init__(self, path: Path, write: Writer, resumed: list[dict[str, Any]] | None) -> None:
        self._path = path
        self._write = write
        self._fingerprints = resumed and _fingerprints(resumed)
        self.trouble: OSError | None = None

    def save(self, run: checkpoint.Checkpoint) -> None:
        """Write all the files. Trouble with the disk is kept in `trouble`, not raised."""
        try:
            self._path.mkdir(parents=True, exist_ok=True)
            self._set_aside_other_work(run)
            _replace(self._path / checkpoint.FILE_NAME, run.to_bytes())
            for output, name in enumerate(hall_of_fame.file_names(len(run.fronts))):
                rows = run.fronts[output]
                equations = [self._write(output, row["tree"]) for row in rows]
                _replace(self._path / name, hall_of_fame.to_bytes(rows, equations))
        except OSError as error:
            if self.trouble is None:
                warnings.warn(
                    f"Could not write to {self._path} ({error.strerror}). The fit goes on and "
                    "keeps its result in memory. Free some space, or set `output_directory`.",
                    stacklevel=2,
                )
            self.trouble = error

    def _set_aside_other_work(self, run: checkpoint.Checkpoint) -> None:
        """Only a search of the same problem that goes on from the files may replace them."""
        if self._fingerprints != _fingerprints(run.states):
            names = [checkpoint.FILE_NAME, *hall_of_fame.file_names(len(run.fronts))]
            files = [self._path / name for name in names if (self._path / name).exists()]
            earlier = self._path / f"earlier_{time.time_ns()}"
            for file in files:
                earlier.mkdir(exist_ok=True)
                shutil.copy(file, earlier)
        self._fingerprints = _fingerprints(run.states)


def _fingerprints(states: list[dict[str, Any]]) -> list[int | None]:
    return [state["fingerprint"] for state in states]


def _replace(file: Path, contents: bytes) -> None:
    """Whenever the process or the machine dies, the file is either the old one or the new."""
    draft = file.with_name(f".{file.name}.{os.urandom(4).hex()}")
    try:
        with draft.open("wb") as stream:
            stream.write(contents)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
