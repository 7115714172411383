"""Calls to a Dask scheduler that neither hang nor fail with Dask's own errors."""

import asyncio
import concurrent.futures
import contextlib
import math
import time
from collections.abc import Callable, Coroutine
from typing import Any

lazy import dask

from ..engine import EngineError
from ..engine.notices import Reminder

POLL_SECONDS = 0.1
# During a long call, the scheduler is asked this often whether it is still there.
PING_SECONDS = 5.0
SLOW_CALL_SECONDS = 60.0
# A connection can break while both of its ends live.
RETRIES = 2

Pending = concurrent.futures.Future[Any]


class ClusterLost(EngineError):
    """The scheduler is gone or silent, or no worker can be had. The local engine is unharmed."""


def configured_seconds(setting: str) -> float:
    """One of Dask's durations, or 0 if it is not set."""
    return dask.utils.parse_timedelta(dask.config.get(f"distributed.{setting}")) or 0.0


class Connection:
    def __init__(self, client: Any) -> None:
        self._client = client
        self._lost: ClusterLost | None = None
        self._slow_call = Reminder(SLOW_CALL_SECONDS)
        self._timeout = configured_seconds("comm.timeouts.connect")

    def start(self, work: Callable[[], Coroutine[Any, Any, Any]]) -> Pending:
        """Run `work` in the client's event loop, where its methods are awaited."""
        self._require_running()
        return asyncio.run_coroutine_threadsafe(work(), self._client.loop.asyncio_loop)

    def result(self, pending: Pending, patience: float = math.inf) -> Any:
        """Wait for `pending`, whose work may take `patience` seconds on top of the messages."""
        began = pinged = time.monotonic()
        while not concurrent.futures.wait([pending], POLL_SECONDS).done:
            self._require_running()
            now = time.monotonic()
            if now - began > patience + self._timeout:
                raise self._lose("it has stopped answering")
            self._slow_call.remind(began, "waiting for the Dask workers to answer")
            # A call with no work in it is its own ping.
            if patience > 0 and now - pinged > PING_SECONDS:
                self.threads_by_worker()
                pinged = time.monotonic()
        try:
            return pending.result()
        except Exception as error:  # A closing client fails in many ways, not only with OSError.
            raise self._lose(str(error) or type(error).__name__) from error

    def threads_by_worker(self) -> dict[str, int]:
        async def ask() -> Any:
            for _ in range(RETRIES):
                with contextlib.suppress(OSError):
                    return await self._client.nthreads()
            return await self._client.nthreads()

        return self.result(self.start(ask), patience=0)

    def _require_running(self) -> None:
        if self._lost:
            raise self._lost
        if self._client.status not in ("running", "connecting"):
            raise self._lose("the scheduler or the client has closed")

    def _lose(self, reason: str) -> ClusterLost:
        self._lost = ClusterLost(
            f"Lost the Dask cluster: {reason}. With a new one, `warm_start=True` goes on from the "
            "equations found so far."
        )
        return self._lost
