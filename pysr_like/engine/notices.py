"""Telling the user why nothing seems to happen."""

import contextlib
import sys
import time

lazy from tqdm import tqdm


def announce(text: str) -> None:
    """A line on standard error, above any progress bar. A closed stream must not end a fit."""
    if sys.stderr:
        with contextlib.suppress(OSError, ValueError):
            tqdm.write(f"pysr_like: {text}", file=sys.stderr)
            sys.stderr.flush()


class Reminder:
    """Speaks of a wait ever more rarely, so that one of hours leaves only a few lines in a log."""

    def __init__(self, first_seconds: float) -> None:
        self._next_seconds = first_seconds

    def remind(self, began: float, text: str) -> None:
        """`began` is the monotonic time at which the wait did."""
        waited = time.monotonic() - began
        if waited >= self._next_seconds:
            self._next_seconds = 3 * waited
            announce(f"{text} ({duration(waited)} so far)")


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.0f} h"
