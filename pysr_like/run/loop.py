"""Steps each output in turn, and between steps reports, saves and decides whether to stop."""

import contextlib
import math
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

from ..engine import EngineError
from .progress import Progress
from .settings import Settings, Writer
from .stepping import LocalSteps
from .trace import Trace
from .tracks import Track

FIRST_SAVE_SECONDS = 1.0
SAVE_EVERY_SECONDS = 3.0
# Saves that are slow come less often, so that they take at most this share of the run.
SAVING_SHARE = 0.01
# How far past the time limit the last scoring of the front may go before time is set aside for it.
WRAP_UP_SECONDS = 0.3


class Loop:
    def __init__(
        self,
        tracks: list[Track],
        settings: Settings,
        save: Callable[[], object],
        write: Writer,
        show: Writer,
    ) -> None:
        self._tracks, self._settings, self._save = tracks, settings, save
        self._write, self._show = write, show
        self._deadline = math.inf
        # What a pass over a large table was last seen to take.
        self._seconds_to_score = 0.0
        self.failures: list[str] = []

    def run(self, steps: LocalSteps, task: dict[str, Any]) -> None:
        self._start(steps, task)
        try:
            self._loop(steps)
        except (KeyboardInterrupt, ValueError):
            with contextlib.suppress(EngineError):
                self._collect(steps)
            raise
        self._collect(steps)
        self.failures += steps.failures()

    def _start(self, steps: LocalSteps, task: dict[str, Any]) -> None:
        if self._settings.timeout_in_seconds is not None:
            self._deadline = time.monotonic() + self._settings.timeout_in_seconds
        started = steps.start(task, self._seconds_left())
        self._deadline += started["compiling"]
        for track, report in zip(self._tracks, started["reports"], strict=True):
            track.note(report)

    def _loop(self, steps: LocalSteps) -> None:
        next_save = time.monotonic() + FIRST_SAVE_SECONDS
        with self._watchers() as watchers:
            iterations = 0
            while unfinished := [i for i, track in enumerate(self._tracks) if self._goes_on(track)]:
                output = min(unfinished, key=lambda index: self._tracks[index].iterations)
                self._step(steps, output)
                while iterations + 1 <= min(self._tracks[i].iterations for i in unfinished):
                    iterations += 1
                    self._tell(watchers)
                if (began := time.monotonic()) > next_save and self._seconds_left() > 0:
                    self._collect(steps)
                    self._save()
                    cost = time.monotonic() - began
                    next_save = began + max(SAVE_EVERY_SECONDS, cost / SAVING_SHARE)

    def _step(self, steps: LocalSteps, output: int) -> None:
        track, began = self._tracks[output], time.monotonic()
        report = steps.step(output, self._seconds_left(), self._evaluations_left(track))
        self._deadline += min(report.get("compiling", 0), time.monotonic() - began)
        track.note(report)

    def _collect(self, steps: LocalSteps) -> None:
        """Fetch the fronts and states."""
        began, unscored = time.monotonic(), self._count_unscored()
        for output, track in enumerate(self._tracks):
            track.note_results(steps.results(output, self._seconds_left()))
        if unscored:
            self._seconds_to_score = (time.monotonic() - began) / unscored

    def _count_unscored(self) -> int:
        return sum(track.count_unscored() for track in self._tracks)

    def _goes_on(self, track: Track) -> bool:
        return (
            not track.finished
            and track.iterations < self._settings.niterations
            and self._evaluations_left(track) > 0
            and self._seconds_left() > 0
        )

    def _seconds_left(self) -> float:
        set_aside = max(0.0, self._seconds_to_score * self._count_unscored() - WRAP_UP_SECONDS)
        return max(0.0, self._deadline - set_aside - time.monotonic())

    def _evaluations_left(self, track: Track) -> int:
        if self._settings.max_evals is None:
            return sys.maxsize
        return math.ceil(self._settings.max_evals / len(self._tracks)) - track.evaluations

    @contextlib.contextmanager
    def _watchers(self) -> Iterator[list[Any]]:
        settings, iterations = self._settings, self._settings.niterations
        watchers: list[Any] = [settings.logger] if settings.logger else []
        if settings.trace_file:
            resumed = any(track.state for track in self._tracks)
            watchers.append(Trace(settings.trace_file, self._write, iterations, resumed))
        if not settings.progress:
            yield watchers
            return
        with contextlib.closing(Progress(iterations, self._show)) as progress:
            yield [*watchers, progress]

    def _tell(self, watchers: list[Any]) -> None:
        for watcher in list(watchers):
            try:
                watcher.record([track.leaders for track in self._tracks])
            except OSError as error:
                watchers.remove(watcher)
                self.failures.append(f"A log could not be written, and ends early: {error}")
