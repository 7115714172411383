"""Warm engines, each lent to one caller at a time."""

import atexit
import contextlib
import os
import threading
import weakref
from collections.abc import Iterator, Sequence

lazy import joblib

from .errors import EngineError, JuliaError
from .journalling import Excerpt, can_replay, fitness, is_on_the_way, replay
from .process import Engine
from .schema import Recipe

# Julia never frees compiled code, so an engine that stays above this when idle is replaced.
IDLE_MEMORY_LIMIT = 800e6
MOST_IDLE_ENGINES = 4

_lock = threading.RLock()
_idle: list[Engine] = []
_started: weakref.WeakSet[Engine] = weakref.WeakSet()


def _count_in(variable: str) -> int:
    text = os.environ.get(variable, "")
    return int(text) if text.isdecimal() else 0


# Read once: a local Dask cluster sets it to 1 in the process that starts it, and leaves it so.
_THREAD_CAP = _count_in("OMP_NUM_THREADS")


def default_threads() -> int:
    """The count set for Julia, else the cores this process may use, within joblib's share."""
    for name in ("PYTHON_JULIACALL_THREADS", "JULIA_NUM_THREADS"):
        if threads := _count_in(name):
            return threads
    cores = joblib.cpu_count()
    return min(cores, _THREAD_CAP or cores)


def warm_up(threads: int | None = None) -> None:
    """Make sure that an engine is idle or booting, without waiting for it."""
    _give_back(_take(threads, ()))


@contextlib.contextmanager
def lease(threads: int | None = None, journal: Sequence[Recipe] = ()) -> Iterator[Engine]:
    """Borrow an engine that has replayed `journal`."""
    engine = _take(threads, journal)
    try:
        engine.prepare()
        try:
            replay(engine, journal)
        except JuliaError:
            if is_on_the_way(engine, journal):
                raise
            # What else it has run may be in the way, such as a constant of the same name.
            engine.close()
            engine = _take(threads, Excerpt(journal, None))
            engine.prepare()
            replay(engine, journal)
        yield engine
    finally:
        _give_back(engine)


def _take(threads: int | None, entries: Sequence[Recipe]) -> Engine:
    threads = threads or default_threads()
    while engine := _take_idle(threads, entries):
        if not _is_spent(engine):
            return engine
        engine.close()
    engine = Engine(threads)
    _started.add(engine)
    return engine


def _take_idle(threads: int, entries: Sequence[Recipe]) -> Engine | None:
    with _lock:
        fitting = [e for e in reversed(_idle) if e.threads == threads and can_replay(e, entries)]
        if not fitting:
            return None
        engine = max(fitting, key=lambda engine: fitness(engine, entries))
        _idle.remove(engine)
        return engine


def _give_back(engine: Engine) -> None:
    if engine.alive:
        with _lock:
            _idle.append(engine)
            if len(_idle) > MOST_IDLE_ENGINES:
                _idle.pop(0).close()


def _is_spent(engine: Engine) -> bool:
    if engine.memory() > IDLE_MEMORY_LIMIT:
        with contextlib.suppress(EngineError):
            engine.call("shrink")
    return not engine.alive or engine.memory() > IDLE_MEMORY_LIMIT


@atexit.register
def _close_all() -> None:
    for engine in list(_started):
        engine.close()


def _leave_engines_to_the_parent() -> None:
    global _lock
    _lock = threading.RLock()
    for engine in _started:
        engine.disown()
    _started.clear()
    _idle.clear()


os.register_at_fork(after_in_child=_leave_engines_to_the_parent)
