"""The workers that hold one fit's data, as they come and go."""

import asyncio
import contextlib
import functools
import math
import os
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..engine import EngineError, EngineLost, wire
from ..engine.notices import Reminder, duration
from . import worker
from .clients import count_requested_workers
from .connection import ClusterLost, Connection, Pending, configured_seconds
from .reservation import Reservation

# For each worker. What ends one engine or worker after another is not tried for ever.
MOST_LOSSES_IN_A_ROW = 3
# Asking the scheduler at every step would slow short ones. A death shows in a step's replies.
REFRESH_SECONDS = 0.5
POLL_SECONDS = 0.05
FIRST_NOTICE_SECONDS, SLOW_JOIN_SECONDS = 5.0, 15.0
# How long to go without any worker, if some are in a queue and if none is known to be coming.
QUEUE_SECONDS, NO_WORKER_SECONDS = 24 * 3600.0, 300.0
# Dask cannot send a message of 4 GiB, and the scheduler holds one piece for each joining worker.
PIECE_BYTES = 1 << 24


class WorkerPool:
    def __init__(self, client: Any, journal: Sequence[Any], task: dict[str, Any]) -> None:
        self._client, self._journal, self._task = client, journal, task
        self._connection = Connection(client)
        # The keys of the fit's tasks begin with this, and Dask's dashboard shows its first part.
        self._fit = f"pysr_like_search-{os.urandom(8).hex()}"
        self._cleanup = contextlib.ExitStack()
        self._joining: dict[str, Pending] = {}
        self._next_refresh = 0.0
        self._losses = self._most_workers = 0
        self._no_worker = Reminder(FIRST_NOTICE_SECONDS)
        self._no_engine = Reminder(SLOW_JOIN_SECONDS)
        # The thread count of each worker that the scheduler has, and of each that is ready.
        self._present: dict[str, int] = {}
        self.threads: dict[str, int] = {}
        self._sign_of_life = self._new_sign_of_life()

    def reserve(self, threads: int) -> None:
        self._cleanup.callback(Reservation(self._client, self._fit, threads).release)

    def refresh(self) -> bool:
        """Drop workers that are gone and add new ones. Says whether any has become ready."""
        if time.monotonic() >= self._next_refresh or not self.threads:
            self._next_refresh = time.monotonic() + REFRESH_SECONDS
            self._present = self._connection.threads_by_worker()
            if self._sign_of_life.cancelled():  # The client has had to connect anew.
                self._sign_of_life = self._new_sign_of_life()
            self._most_workers = max(self._most_workers, len(self._present))
            self.threads = {at: n for at, n in self.threads.items() if at in self._present}
            for address in self._present.keys() - self.threads.keys() - self._joining.keys():
                join = functools.partial(self._join, address)
                self._joining[address] = self._connection.start(join)
        before = len(self.threads)
        for address in [address for address, reply in self._joining.items() if reply.done()]:
            reply = self._connection.result(self._joining.pop(address))
            if self._succeeded(address, reply) and address in self._present:
                self.threads[address] = self._present[address]
        return len(self.threads) > before

    def wait_for_a_worker(self, deadline: float) -> None:
        began = last_seen = time.monotonic()
        requested = 0
        while not self.threads and time.monotonic() < deadline:
            if self._present:
                last_seen = time.monotonic()
                self._no_engine.remind(
                    began, "waiting for Julia on the Dask workers; a first start takes minutes"
                )
            else:
                before, requested = requested, count_requested_workers(self._client)
                if before and not requested:
                    last_seen = time.monotonic()
                self._keep_waiting(last_seen, requested)
            time.sleep(POLL_SECONDS)
            self.refresh()

    def ask(
        self,
        name: str,
        fields: dict[str, Any],
        islands: dict[str, list[int]],
        patience: float = math.inf,
    ) -> dict[str, Any]:
        """Send a request to each worker in `islands`. Gives the replies of those that survive."""
        replies = self._run_and_wait(
            islands, patience, worker.request, name, fields, islands, patience
        )
        return {key: reply for key, reply in replies.items() if self._succeeded(key, reply)}

    def note_progress(self) -> None:
        self._losses = 0

    def close(self) -> None:
        self._cleanup.close()
        for pending in self._joining.values():
            pending.cancel()
        with contextlib.suppress(ClusterLost):
            self._run_and_wait(self._connection.threads_by_worker(), 0, worker.end_fit)
        self._sign_of_life = None

    def _new_sign_of_life(self) -> Any:
        async def submit() -> Any:
            return self._client.submit(int, key=self._fit)

        return self._connection.result(self._connection.start(submit))

    def _keep_waiting(self, since: float, requested: int) -> None:
        limit = configured_seconds("scheduler.no-workers-timeout") or (
            QUEUE_SECONDS if requested else NO_WORKER_SECONDS
        )
        if time.monotonic() - since > limit:
            advice = (
                "Look at the job queue" if requested else "Call the cluster's `scale` or `adapt`"
            )
            raise ClusterLost(
                f"The Dask cluster has had no worker for {duration(limit)}. {advice}, or set "
                "Dask's `distributed.scheduler.no-workers-timeout` to wait longer."
            )
        state = f"{requested} requested" if requested else "the cluster has none"
        self._no_worker.remind(since, f"waiting up to {duration(limit)} for a Dask worker: {state}")

    async def _join(self, address: str) -> Any:
        """Booting an engine takes seconds, or minutes the first time, and the search goes on."""
        calls = self._calls_to_join()
        while call := await asyncio.to_thread(next, calls, None):
            if error := (await self._run([address], *call))[address]:
                return error
        return None

    def _calls_to_join(self) -> Iterator[tuple[Any, ...]]:
        yield (worker.open_session,)
        for piece in _in_pieces(wire.pack(self._task), PIECE_BYTES):
            yield worker.receive_task, piece
        yield worker.start_search, self._journal

    def _run_and_wait(
        self, addresses: Iterable[str], patience: float, *call: Any
    ) -> dict[str, Any]:
        run = functools.partial(self._run, list(addresses), *call)
        return self._connection.result(self._connection.start(run), patience)

    async def _run(self, addresses: list[str], function: Any, *arguments: Any) -> dict[str, Any]:
        if not addresses:
            return {}
        try:
            return await self._client.run(
                function, self._fit, *arguments, workers=addresses, on_error="return"
            )
        except OSError as error:  # Whether they ran it is unknown, so they must join again.
            return dict.fromkeys(addresses, error)

    def _succeeded(self, address: str, reply: Any) -> bool:
        if not isinstance(reply, BaseException):
            return True
        self.threads.pop(address, None)
        self._losses += 1
        # A batch system that ends its jobs signals every worker and engine at once.
        hopeless = self._losses >= MOST_LOSSES_IN_A_ROW * self._most_workers
        if isinstance(reply, EngineLost):
            if reply.halted or hopeless:
                raise reply
        # A worker that is shutting down raises a bare RuntimeError.
        elif not isinstance(reply, OSError) and type(reply) is not RuntimeError:
            raise EngineError(f"The Dask worker at {address} failed: {reply}") from reply
        elif hopeless:
            raise ClusterLost(
                f"{self._losses} Dask workers were lost before one step could end. Give them more "
                "memory or wall time, and see that the scheduler can reach them. "
                f"The last was {address}: {reply}"
            ) from reply
        return False


def _in_pieces(buffers: Iterable[bytes | memoryview], size: int) -> Iterator[bytes]:
    piece = bytearray()
    for buffer in buffers:
        rest = memoryview(buffer)
        while rest:
            room = size - len(piece)
            piece += rest[:room]
            rest = rest[room:]
            if len(piece) == size:
                yield bytes(piece)
                piece.clear()
    yield bytes(piece)
