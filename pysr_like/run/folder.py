"""The run folder, kept up to date without slowing or endangering the search."""

import contextlib
import os
import re
import shutil
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

lazy from filelock import FileLock, Timeout

from ..engine.console import warn
from ..engine.schema import State
from ..paths import absolute, why_unwritable
from . import checkpoint, hall_of_fame
from .settings import Settings, Writer

LOCK_NAME = ".lock"


def run_folder(
    output_directory: Path | str | None = None,
    run_id: str | None = None,
    earlier: Path | None = None,
) -> Path:
    """Where a run's files go. A warm start whose `earlier` fit had to step aside stays there."""
    run_id = run_id or f"{time.strftime('%Y%m%d_%H%M%S')}_{os.urandom(3).hex()}"
    folder = absolute(Path(output_directory or "outputs", run_id))
    if earlier and re.fullmatch(re.escape(str(folder)) + "_parallel_[0-9a-f]{8}", str(earlier)):
        return earlier
    return folder


@contextlib.contextmanager
def own_folder(settings: Settings) -> Iterator[Settings]:
    """Hold the run folder for one fit. If another fit holds it, step aside to a new one."""
    if settings.folder is None:
        yield settings
        return
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(_locked(settings.folder))
        except Timeout:
            beside = Path(f"{settings.folder}_parallel_{os.urandom(4).hex()}")
            settings = stack.enter_context(own_folder(replace(settings, folder=beside)))
        except OSError, NotImplementedError:
            pass  # Some disks have no locks. If this one takes no files, saving will say so.
        yield settings


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    new = [path for path in (folder, *folder.parents) if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / LOCK_NAME, timeout=0):
        try:
            yield
        finally:
            # A fit that saved nothing leaves nothing.
            with contextlib.suppress(OSError):
                (folder / LOCK_NAME).unlink()
                for path in new:
                    path.rmdir()


class RunFolder:
    def __init__(self, path: Path, write: Writer) -> None:
        self._path = path
        self._write = write
        self._is_ours = False
        self._has_warned = False

    def save(self, run: checkpoint.Checkpoint, continued: list[State] | None) -> None:
        """Write all the files. Trouble with the disk gives one warning.

        Files from before this fit are first set aside, unless it has `continued` from their states.
        """
        names = hall_of_fame.file_names(len(run.fronts))
        try:
            self._path.mkdir(parents=True, exist_ok=True)
            if not self._is_ours and not (continued and self._holds(continued)):
                self._set_aside([checkpoint.FILE_NAME, *names])
            self._is_ours = True
            _replace(self._path / checkpoint.FILE_NAME, run.to_bytes())
            for output, name in enumerate(names):
                rows = run.fronts[output]
                equations = [self._write(output, row["tree"]) for row in rows]
                _replace(self._path / name, hall_of_fame.to_bytes(rows, equations))
        except OSError as error:
            if not self._has_warned:
                warn(
                    f"Could not write to {self._path} ({why_unwritable(error)}). The fit goes on "
                    "and keeps its result in memory. Mend that, or set `output_directory`."
                )
            self._has_warned = True

    def _holds(self, states: list[State]) -> bool:
        """Whether the checkpoint on disk is at these states, and not further on or another's."""
        try:
            saved = checkpoint.load_checkpoint(self._path)
        except ValueError:
            return False
        return saved is not None and list(map(_mark, saved.states)) == list(map(_mark, states))

    def _set_aside(self, names: list[str]) -> None:
        earlier = self._path / f"earlier_{time.time_ns()}"
        for file in filter(Path.exists, (self._path / name for name in names)):
            earlier.mkdir(exist_ok=True)
            shutil.copy(file, earlier)


def _mark(state: State) -> list[Any]:
    search = state.get("search") or {}
    return [state.get("fingerprint"), search.get("seed"), search.get("steps")]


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
