"""Shows a fit to Dask's scheduler as work.

Steps bypass the scheduler's tasks for speed. Without tasks, an adaptive cluster would have no
workers, and an idle timeout would close the scheduler.
"""

import contextlib
import itertools
import threading
import time
from collections.abc import Callable
from typing import Any

# Long enough that Dask wants a thread for each task, and short enough to give other work turns.
TASK_SECONDS = 5.0
POLL_SECONDS = 0.05
# A fit that is over by then is spared the cost of tasks.
DELAY_SECONDS = 0.25
# Below that of any task of the user's.
PRIORITY = -(10**6)


class Reservation:
    """Keeps one sleeping task in the cluster for each thread that the fit can use."""

    def __init__(self, client: Any, fit: str, threads: int) -> None:
        self._client = client
        self._keys = (f"{fit}{number:08x}" for number in itertools.count())
        self._released = threading.Event()
        threading.Thread(target=self._renew, args=(threads,), daemon=True).start()

    def release(self) -> None:
        self._released.set()

    def _renew(self, threads: int) -> None:
        # Dask cancels a task once its future is dropped, as these are on return.
        tasks: list[Any] = []
        # The fit itself reports a client that has closed.
        with contextlib.suppress(Exception):
            self._released.wait(DELAY_SECONDS)
            while not self._released.is_set():
                tasks = [task for task in tasks if not task.done()]
                tasks += [
                    self._client.submit(_sleeper(), key=key, priority=PRIORITY)
                    for key in itertools.islice(self._keys, threads - len(tasks))
                ]
                self._released.wait(POLL_SECONDS)


def _sleeper() -> Callable[[], None]:
    """A local function is pickled by value, so the scheduler does not need pysr_like."""

    def hold_a_thread() -> None:
        import distributed

        worker = distributed.get_worker()
        task = worker.state.tasks[worker.get_current_task()]
        end = time.monotonic() + TASK_SECONDS
        while time.monotonic() < end:
            if task.state != "executing" or worker.status != distributed.Status.running:
                return
            time.sleep(POLL_SECONDS)

    return hold_a_thread
