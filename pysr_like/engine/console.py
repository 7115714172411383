"""Passes on what an engine prints, to streams that may be closed or broken.

Sharing the terminal would be simpler, but notebooks would not show the output, Julia would make a
shared pipe non-blocking, and a crash would bury the screen in stack frames.
"""

import codecs
import contextlib
import os
import subprocess
import sys
import time
import warnings
from typing import IO, Any

# A crash dump is complete within this time, so error output held this long is not one.
SETTLING_SECONDS = 2.0


class Screen:
    """A standard stream whose failure costs only the text. Python makes a missing one None."""

    def __init__(self, stream: IO[str] | None) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> None:
        if self._stream is None:
            return
        with contextlib.suppress(OSError, ValueError):
            try:
                self._stream.write(text)
                self._stream.flush()
            except OSError:
                _drop_unwritten(self._stream)

    def flush(self) -> None:
        """Each write has done so."""


def _drop_unwritten(stream: IO[str]) -> None:
    """Python would try the buffer again on leaving, and then exit with a status of failure."""
    reserve_standard_descriptors()
    descriptor = stream.fileno()
    with open(os.dup(descriptor), "wb") as original, open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), descriptor)
        try:
            stream.flush()
        finally:
            os.dup2(original.fileno(), descriptor)


def warn(message: str) -> None:
    """Python's own warnings raise ValueError if standard error is closed."""
    with contextlib.suppress(ValueError):
        warnings.warn(message, stacklevel=2)


def reserve_standard_descriptors() -> None:
    """If one is closed, the next socket would take its number and be used as a standard stream."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


class _Pipe:
    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        os.set_blocking(file.fileno(), False)

    def read(self) -> str:
        with contextlib.suppress(BlockingIOError):
            return self._decoder.decode(os.read(self.file.fileno(), 1 << 20))
        return ""


class Console:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdout and process.stderr
        self._output, self._errors = _Pipe(process.stdout), _Pipe(process.stderr)
        self.descriptors = [process.stdout.fileno(), process.stderr.fileno()]
        self._held = ""
        self._held_since = 0.0

    def collect(self) -> None:
        """Show standard output now, and hold standard error."""
        if output := self._output.read():
            Screen(sys.stdout).write(output)
        if not self._held:
            self._held_since = time.monotonic()
        self._held += self._errors.read()

    def relay(self) -> None:
        if errors := self.unshown_errors():
            Screen(sys.stderr).write(errors)

    def relay_settled(self) -> None:
        if time.monotonic() - self._held_since > SETTLING_SECONDS:
            self.relay()

    def unshown_errors(self) -> str:
        self.collect()
        held, self._held = self._held, ""
        return held

    def close(self) -> None:
        self._output.file.close()
        self._errors.file.close()
