"""What runs on a Dask worker: it keeps one engine for each fit and passes requests to it.

These are coroutines so that the worker's event loop stays free while its engine computes.
"""

import asyncio
import contextlib
import math
import threading
from collections.abc import Sequence
from typing import Any

from ..engine import lease
from ..engine.process import GRACE_SECONDS


class _Seat:
    def __init__(self, threads: int, journal: Sequence[Any], task: dict[str, Any]) -> None:
        self._busy = threading.Lock()
        with contextlib.ExitStack() as stack:
            self._engine = stack.enter_context(lease(threads, journal))
            self._engine.request("start", task | {"seconds": math.inf})
            self._lease = stack.pop_all()

    def request(self, name: str, fields: dict[str, Any], patience: float | None) -> Any:
        with self._busy:
            return self._engine.request(name, fields, patience)

    def leave(self) -> None:
        self._engine.stop()
        if not self._busy.acquire(timeout=GRACE_SECONDS):
            self._engine.kill()
            self._busy.acquire()
        with self._lease:
            if self._engine.alive:
                self._engine.call("finish")


# By fit and worker, since several workers may share a process.
_seats: dict[tuple[str, str], _Seat] = {}


async def join(fit: str, journal: Sequence[Any], task: dict[str, Any], dask_worker: Any) -> None:
    await leave(fit, dask_worker)
    seat = await asyncio.to_thread(_Seat, dask_worker.state.nthreads, journal, task)
    _seats[fit, dask_worker.address] = seat


async def request(
    fit: str,
    name: str,
    fields: dict[str, Any],
    islands: dict[str, list[int]],
    patience: float | None,
    dask_worker: Any,
) -> Any:
    """Send a request about this worker's own share of `islands`."""
    fields = fields | {"islands": islands[dask_worker.address]}
    return await asyncio.to_thread(_seats[fit, dask_worker.address].request, name, fields, patience)


async def leave(fit: str, dask_worker: Any) -> None:
    if seat := _seats.pop((fit, dask_worker.address), None):
        await asyncio.to_thread(seat.leave)
