"""Lets Ctrl-C end a search, and keeps it from losing the result."""

import contextlib
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

# Winding down is taken to be stuck after this long, and Ctrl-C then cuts it short.
PATIENCE_SECONDS = 2.0


class _Handler:
    def __init__(self) -> None:
        self.deaf_until = -math.inf
        self.pressed = False

    def __call__(self, *_: Any) -> None:
        self.pressed = True
        if time.monotonic() >= self.deaf_until:
            self.deaf_until = time.monotonic() + PATIENCE_SECONDS
            raise KeyboardInterrupt


@contextlib.contextmanager
def guard_against_interrupts() -> Iterator[None]:
    """Enclose a search and the keeping of its result. A program's own handler is left in place."""
    if _handler() is not signal.default_int_handler:
        yield
        return
    try:
        signal.signal(signal.SIGINT, _Handler())
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def interruptible(work: Callable[[], None], after_seconds: float = 0.0) -> bool:
    """Do work that Ctrl-C may cut short, and say whether it has been pressed.

    From then to the end of the guard, Ctrl-C does nothing.
    """
    found = _handler()
    handler = found if isinstance(found, _Handler) else _Handler()
    try:
        try:
            handler.deaf_until = time.monotonic() + after_seconds
            work()
        finally:
            # No call comes first, so Python has no place to run the handler before this.
            handler.deaf_until = math.inf
    except KeyboardInterrupt:
        return True
    return handler.pressed


def _handler() -> Any:
    """Only the main thread hears signals."""
    is_main = threading.current_thread() is threading.main_thread()
    return signal.getsignal(signal.SIGINT) if is_main else None
