"""A Dask worker's side of a fit: it keeps an engine for each fit and passes requests to it.

These are coroutines so that the worker's event loop stays free while its engine computes.
"""

import asyncio
import contextlib
import io
import math
import threading
import time
from collections.abc import Sequence
from typing import Any

from ..engine import lease, wire
from ..engine.process import GRACE_SECONDS

CHECK_CLIENT_SECONDS = 10.0


class _Search:
    """An engine that has started a fit's searches."""

    def __init__(self, threads: int, journal: Sequence[Any], packed_task: io.BytesIO) -> None:
        with packed_task:
            packed_task.seek(0)
            task = wire.unpack(packed_task)
        self._busy = threading.Lock()
        with contextlib.ExitStack() as stack:
            self._engine = stack.enter_context(lease(threads, journal))
            self._engine.request("start", task | {"seconds": math.inf})
            self._lease = stack.pop_all()

    def request(self, name: str, fields: dict[str, Any], patience: float | None) -> Any:
        with self._busy:
            return self._engine.request(name, fields, patience)

    def close(self) -> None:
        self._engine.stop()
        if not self._busy.acquire(timeout=GRACE_SECONDS):
            self._engine.kill()
            self._busy.acquire()
        with self._lease:
            if self._engine.alive:
                self._engine.call("finish")


class _Session:
    """What one worker holds for one fit."""

    def __init__(self, watchdog: asyncio.Task[None]) -> None:
        self.watchdog = watchdog
        self.packed_task = io.BytesIO()
        self.search: _Search | None = None


# By fit and worker, since several workers may share a process.
_sessions: dict[tuple[str, str], _Session] = {}


async def open_session(fit: str, dask_worker: Any) -> None:
    await close_session(fit, dask_worker)
    watchdog = asyncio.create_task(_close_when_abandoned(fit, dask_worker))
    _sessions[fit, dask_worker.address] = _Session(watchdog)


async def receive_task(fit: str, piece: bytes, dask_worker: Any) -> None:
    _session(fit, dask_worker).packed_task.write(piece)


async def start_search(fit: str, journal: Sequence[Any], dask_worker: Any) -> None:
    session, threads = _session(fit, dask_worker), dask_worker.state.nthreads
    session.search = await asyncio.to_thread(_Search, threads, journal, session.packed_task)
    if _sessions.get((fit, dask_worker.address)) is not session:  # The fit ended meanwhile.
        await asyncio.to_thread(session.search.close)


async def request(
    fit: str,
    name: str,
    fields: dict[str, Any],
    islands: dict[str, list[int]],
    patience: float | None,
    dask_worker: Any,
) -> Any:
    """Send a request about this worker's own share of `islands`."""
    search = _session(fit, dask_worker).search
    assert search
    fields = fields | {"islands": islands[dask_worker.address]}
    return await asyncio.to_thread(search.request, name, fields, patience)


async def close_session(fit: str, dask_worker: Any) -> None:
    if session := _sessions.pop((fit, dask_worker.address), None):
        if session.watchdog is not asyncio.current_task():
            session.watchdog.cancel()
        if session.search:
            await asyncio.to_thread(session.search.close)


async def end_fit(fit: str, dask_worker: Any) -> None:
    """Also waits for the fit's released tasks, which a closing worker would warn of."""
    await close_session(fit, dask_worker)
    deadline = time.monotonic() + GRACE_SECONDS
    while time.monotonic() < deadline and any(
        str(task.key).startswith(fit) for task in dask_worker.state.executing
    ):
        await asyncio.sleep(0.01)


def _session(fit: str, dask_worker: Any) -> _Session:
    try:
        return _sessions[fit, dask_worker.address]
    except KeyError:
        raise ConnectionResetError("the worker has restarted at the same address") from None


async def _close_when_abandoned(fit: str, dask_worker: Any) -> None:
    """The client holds a task named `fit`, which the scheduler forgets if the client is killed."""
    with contextlib.suppress(OSError, RuntimeError):  # The scheduler is gone, or the worker is.
        while True:
            await asyncio.sleep(CHECK_CLIENT_SECONDS)
            if not any((await dask_worker.scheduler.get_task_status(keys=[fit])).values()):
                break
    await close_session(fit, dask_worker)
