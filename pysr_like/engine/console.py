"""Passes on what an engine prints.

Sharing the terminal would be simpler, but notebooks would not show the output, Julia would make a
shared pipe non-blocking, and a crash would bury the screen in stack frames.
"""

import codecs
import contextlib
import os
import subprocess
import sys
import time
from typing import IO

# A crash dump is complete within this time, so error output held this long is not one.
SETTLING_SECONDS = 2.0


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
            print(output, end="", flush=True)
        if not self._held:
            self._held_since = time.monotonic()
        self._held += self._errors.read()

    def relay(self) -> None:
        if errors := self.unshown_errors():
            print(errors, end="", file=sys.stderr, flush=True)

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
