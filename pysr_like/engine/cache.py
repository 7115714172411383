"""The folders that set-up keeps its work in, and the keys that it is kept under."""

import contextlib
import hashlib
import os
import platform
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path

import platformdirs
lazy import filelock

from .errors import EngineError
from .notices import announce

CACHE = platformdirs.user_cache_path("pysr_like")


def caches() -> list[Path]:
    """Where to look. The first is where to write."""
    nearest = next(folder for folder in (CACHE, *CACHE.parents) if os.path.exists(folder))
    if os.access(nearest, os.W_OK):
        return [CACHE]
    overlay = Path(tempfile.gettempdir()) / f"pysr_like-{os.getuid()}"
    with contextlib.suppress(FileNotFoundError):
        _require_private(overlay)
    return [overlay, CACHE]


@contextlib.contextmanager
def locked(name: str) -> Iterator[Path]:
    """The cache to write to, once no other process holds the lock of this name."""
    cache = caches()[0]
    if cache != CACHE:
        announce(f"{CACHE} is read-only, so set-up goes to {cache}; XDG_CACHE_HOME moves it")
        cache.mkdir(mode=0o700, exist_ok=True)
        _require_private(cache)
    cache.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(cache / f"{name}.lock")
    try:
        lock.acquire(timeout=1)
    except filelock.Timeout:
        announce("waiting for another process to finish the set-up")
        lock.acquire()
    try:
        yield cache
    finally:
        lock.release()


def key_of(*parts: str | bytes | Path) -> str:
    """Never give this a file's time: images and installers change those."""
    digest = hashlib.sha256()
    for part in parts:
        digest.update(os.fsencode(part) + b"\0")
    return digest.hexdigest()[:16]


def cpu_type() -> str:
    """Machines for which this is equal can run each other's compiled code."""
    features = ""
    with contextlib.suppress(OSError), open("/proc/cpuinfo") as lines:
        features = next((line for line in lines if line.startswith(("flags", "Features"))), "")
    return f"{platform.machine()}-{key_of(features, os.environ.get('JULIA_CPU_TARGET', ''))}"


def _require_private(folder: Path) -> None:
    """Anyone can make a folder of this name, and we run the code that is in it."""
    status = folder.lstat()
    if status.st_uid != os.getuid() or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        raise EngineError(
            f"{CACHE} is read-only, and {folder}, which would stand in for it, is open to other "
            "users. Remove that folder, or set TMPDIR to one of your own."
        )
