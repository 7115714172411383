"""Keeps a cluster's jobs running, by replacing each that ends, as at its wall time."""

import asyncio
import contextlib
import itertools
import math
import threading
import time
from collections.abc import Callable
from typing import Any

from ..engine.notices import announce
from .connection import ClusterLost, configured_seconds
from .jobs import Job

POLL_SECONDS = 0.2
# Jobs that cannot start, or that end without a worker, are not submitted for ever.
MOST_FAILURES_IN_A_ROW = 3
# Once jobs have worked, a failure is likely a passing one of the batch system.
RETRY_SECONDS = 60.0


class Supervisor:
    def __init__(self, cluster: Any, make_job: Callable[[str], Job], count: int) -> None:
        """The workers of `make_job(name)` have names that begin with `name` and a hyphen."""
        self._cluster, self._make_job, self._count = cluster, make_job, count
        self._names = (f"job{number}" for number in itertools.count())
        self._jobs: dict[str, Job] = {}
        # When a worker of each job was last connected.
        self._last_seen: dict[str, float] = {}
        self._failures: list[str] = []
        self._next_submission = 0.0
        self._fatal: str | None = None
        # A nanny that is restarting its worker gets this long.
        self._grace = configured_seconds("deploy.lost-worker-timeout")
        self._closed = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._run()), daemon=True)
        self._thread.start()

    def count_jobs(self) -> int:
        """Those that are queued or running. Raises if there will be no more."""
        if self._fatal:
            raise ClusterLost(f"Could not start a Dask worker: {self._fatal}")
        return len(self._jobs)

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    async def _run(self) -> None:
        try:
            while not self._closed.is_set():
                await self._drop_ended_jobs()
                await self._submit_missing_jobs()
                await asyncio.sleep(POLL_SECONDS)
        except Exception as error:
            self._fatal = repr(error)
        finally:
            await asyncio.gather(*map(_cancel, self._jobs.values()))

    async def _drop_ended_jobs(self) -> None:
        now = time.monotonic()
        workers = list(self._cluster.scheduler_info["workers"].values())
        connected = {str(worker["name"]).partition("-")[0] for worker in workers}
        for name, job in list(self._jobs.items()):
            if name in connected:
                self._last_seen[name] = now
                continue
            ending = job.ending()
            if ending or now - self._last_seen.get(name, math.inf) > self._grace:
                if name in self._last_seen:
                    self._failures.clear()
                elif ending:
                    self._note_failure(ending)
                await _cancel(self._jobs.pop(name))

    async def _submit_missing_jobs(self) -> None:
        while len(self._jobs) < self._count and not self._closed.is_set():
            if len(self._failures) >= MOST_FAILURES_IN_A_ROW:
                self._fatal = None if self._jobs else self._failures[-1]
                return
            if time.monotonic() < self._next_submission:
                return
            job = self._make_job(name := next(self._names))
            try:
                await job.start()
            except (OSError, RuntimeError, ValueError) as error:
                self._note_failure(str(error))
            else:
                self._jobs[name] = job

    def _note_failure(self, reason: str) -> None:
        self._failures.append(reason)
        if len(self._failures) == MOST_FAILURES_IN_A_ROW and self._jobs:
            announce(f"the fit has fewer jobs than it asked for: {reason}")
        if self._last_seen:
            self._next_submission = time.monotonic() + RETRY_SECONDS


async def _cancel(job: Job) -> None:
    """If this fails, the worker still ends when it loses the scheduler."""
    with contextlib.suppress(OSError):
        await job.cancel()
