"""The workers that hold one fit's data, as they come and go."""

import contextlib
import os
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any

from ..engine import EngineError, EngineLost
from . import worker

# User code that ends one engine after another would otherwise be tried for ever.
MOST_ENGINES_LOST_IN_A_ROW = 3
# Asking the scheduler at every step would slow short ones. A death shows in a step's replies.
MUSTER_SECONDS = 0.5


class Crew:
    def __init__(self, client: Any, journal: Sequence[Any], task: dict[str, Any]) -> None:
        self._client, self._journal, self._task = client, journal, task
        self._fit = os.urandom(8).hex()
        self._joining: dict[str, Future[Any]] = {}
        self._closed = False
        self._next_muster = 0.0
        self._engines_lost = 0
        # The thread count of each worker that is ready, by address.
        self.threads: dict[str, int] = {}

    def muster(self) -> bool:
        """Drop workers that are gone and invite new ones. Says whether any has become ready."""
        if self.threads and not self._joining and time.monotonic() < self._next_muster:
            return False
        self._next_muster = time.monotonic() + MUSTER_SECONDS
        present = self._client.nthreads()
        self.threads = {address: n for address, n in self.threads.items() if address in present}
        for address in present.keys() - self.threads.keys() - self._joining.keys():
            self._joining[address] = Future()
            threading.Thread(target=self._invite, args=(address,), daemon=True).start()
        before = len(self.threads)
        for address in [address for address, reply in self._joining.items() if reply.done()]:
            if self._succeeded(address, self._joining.pop(address).result()) and address in present:
                self.threads[address] = present[address]
        return len(self.threads) > before

    def ask(
        self,
        name: str,
        fields: dict[str, Any],
        islands: dict[str, list[int]],
        patience: float | None = None,
    ) -> dict[str, Any]:
        """Send a request to each worker in `islands`. Gives the replies of those that survive."""
        replies = self._run(list(islands), worker.request, name, fields, islands, patience)
        return {key: reply for key, reply in replies.items() if self._succeeded(key, reply)}

    def note_progress(self) -> None:
        self._engines_lost = 0

    def dismiss(self) -> None:
        self._closed = True
        with contextlib.suppress(EngineError):
            self._run(None, worker.leave)

    def _invite(self, address: str) -> None:
        """Booting an engine takes seconds, or minutes the first time, and the search goes on."""
        try:
            reply = self._run([address], worker.join, self._journal, self._task)[address]
            if self._closed:
                self._run([address], worker.leave)
        except Exception as error:
            reply = error
        self._joining[address].set_result(reply)

    def _run(self, addresses: list[str] | None, function: Any, *arguments: Any) -> dict[str, Any]:
        if addresses == []:
            return {}
        try:
            return self._client.run(
                function, self._fit, *arguments, workers=addresses, on_error="return"
            )
        except (OSError, RuntimeError) as error:
            raise EngineError(f"Lost the Dask scheduler: {error}") from error

    def _succeeded(self, address: str, reply: Any) -> bool:
        if not isinstance(reply, BaseException):
            return True
        self.threads.pop(address, None)
        if isinstance(reply, EngineLost):
            self._engines_lost += 1
            if reply.halted or self._engines_lost >= MOST_ENGINES_LOST_IN_A_ROW:
                raise reply
        elif not isinstance(reply, OSError):
            raise EngineError(f"The Dask worker at {address} failed: {reply}") from reply
        return False
