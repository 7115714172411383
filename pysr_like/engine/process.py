"""One engine process, as its parent sees it."""

import contextlib
import math
import os
import pickle
import select
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

lazy import psutil

from ..paths import working_folder
from . import wire
from .console import Console, reserve_standard_descriptors
from .errors import EngineError, EngineLost, how_it_ended, lost, never_started
from .installation import installation
from .notices import Reminder

POLL_SECONDS = 0.1
# How long an interrupted request may take to wind down before its engine is ended.
GRACE_SECONDS = 0.5
SHARE_OF_MEMORY = 0.8
# Julia has reasons of its own to compile again, such as an update in place, and does so silently.
SLOW_BOOT_SECONDS = 20.0


class Engine:
    """A Julia process that answers one request at a time. It boots in the background."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        # The identities of the journal entries that this engine has run, in order.
        self.replayed: list[str] = []
        # Known once the engine has booted.
        self._machine_memory: int | None = None
        reserve_standard_descriptors()
        environment = installation().environment(threads)
        self._requests, their_requests = socket.socketpair()
        self._control, their_control = socket.socketpair()
        self._lifeline, their_lifeline = socket.socketpair()
        theirs = [their_requests, their_control, their_lifeline]
        for end in (self._requests, self._control, *theirs):
            end.setblocking(True)
        descriptors = [end.fileno() for end in theirs]
        self._process = subprocess.Popen(
            [sys.executable, "-u", Path(__file__).with_name("host.py"), *map(str, descriptors)],
            env=environment,
            cwd=_working_folder(),
            pass_fds=descriptors,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is the parent's to handle.
        )
        for end in theirs:
            end.close()
        self._replies = self._requests.makefile("rb")
        self._console = Console(self._process)

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def memory(self) -> int:
        """Bytes resident."""
        try:
            return psutil.Process(self.pid).memory_info().rss
        except psutil.NoSuchProcess:
            return 0

    def prepare(self) -> None:
        """Wait for the boot, lower the stop flag, and share our folder and import path."""
        with self._ended_on_failure():
            if self._machine_memory is None:
                self._await_reply(None)
                self._machine_memory = wire.unpack(self._replies)["value"]
            self._control.sendall(pickle.dumps((_working_folder(), sys.path)))
            if not self._control.recv(1):
                raise EOFError

    def stop(self) -> None:
        """Cut short the step in progress, and any other until the next lease. For any thread."""
        with contextlib.suppress(OSError):
            self._control.sendall(pickle.dumps("stop"))

    def call(self, name: str, /, **fields: Any) -> Any:
        """Send the request `name` and return its answer, both plain data."""
        return self.request(name, fields)

    def request(self, name: str, fields: dict[str, Any], patience: float | None = None) -> Any:
        """Like `call`, but end the engine if it has not answered in `patience` seconds."""
        buffers = wire.pack([name, fields])
        interruption = None
        with self._ended_on_failure():
            for buffer in buffers:
                self._requests.sendall(buffer)
            try:
                self._await_reply(patience)
            except KeyboardInterrupt as caught:
                interruption = caught
                self.stop()
                if not self._has_replied(GRACE_SECONDS):
                    raise
            reply = wire.unpack(self._replies)
        self._console.relay()
        if interruption:
            raise interruption
        if "refusal" in reply:
            raise ValueError(reply["refusal"])
        if "fault" in reply:
            raise EngineError(reply["fault"])
        return reply["value"]

    def kill(self) -> None:
        """End the engine and whatever it started. For any thread."""
        if self.alive:
            os.killpg(self.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self.disown()

    def disown(self) -> None:
        """Close this process's ends. After a fork, that leaves the engine to the parent."""
        for end in (self._requests, self._control, self._lifeline):
            if end.fileno() >= 0:
                os.close(end.detach())
        self._console.close()

    @contextlib.contextmanager
    def _ended_on_failure(self) -> Any:
        """An exchange that stops halfway leaves the stream unusable."""
        if self._requests.fileno() < 0:
            raise EngineLost("The engine has ended.")
        try:
            yield
        except EOFError, ConnectionError:
            explain = lost if self._machine_memory else never_started
            raise explain(how_it_ended(self._process.wait()), self._last_words()) from None
        except BaseException:
            self.close()
            raise

    def _last_words(self) -> str:
        dump = self._console.unshown_errors()
        self.close()
        return dump

    def _has_replied(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        poll = select.poll()
        for descriptor in (self._requests.fileno(), *self._console.descriptors):
            poll.register(descriptor, select.POLLIN)
        while (left := deadline - time.monotonic()) > 0:
            if self._requests.fileno() in dict(poll.poll(1000 * left)):
                return True
            self._console.collect()
        return False

    def _await_reply(self, patience: float | None) -> None:
        started, slow_boot = time.monotonic(), Reminder(SLOW_BOOT_SECONDS)
        while not self._has_replied(POLL_SECONDS):
            self._console.relay_settled()
            if self._machine_memory is None:
                slow_boot.remind(started, "Julia is still starting, and may be compiling again")
            if patience is not None and time.monotonic() - started > patience:
                raise self._halt("was still running long after the time limit")
            if self.memory() > (limit := self._memory_limit()):
                raise self._halt(
                    f"passed its memory limit of {limit / 1e6:.0f} MB (PYSR_LIKE_MEMORY_MB)"
                )

    def _memory_limit(self) -> float:
        if megabytes := os.environ.get("PYSR_LIKE_MEMORY_MB"):
            return float(megabytes) * 1e6
        return SHARE_OF_MEMORY * (self._machine_memory or math.inf)

    def _halt(self, why: str) -> EngineLost:
        # On this signal Julia prints where each thread is, which names the culprit.
        self._process.terminate()
        self._has_replied(GRACE_SECONDS)
        error = lost(why, self._last_words())
        error.halted = True
        return error


def _working_folder() -> str:
    """Julia cannot start in one that has been deleted."""
    folder = working_folder()
    return str(folder) if folder.is_absolute() else tempfile.gettempdir()
