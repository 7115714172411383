"""Steps each output in turn, and between steps reports, saves and decides whether to stop."""

import contextlib
import math
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

from ..engine import EngineError
from ..engine.console import warn
from ..engine.schema import Task
from .output_state import OutputState
from .progress import Progress
from .settings import Settings, Writer
from .stepping import LocalSteps
from .trace import Trace

FIRST_SAVE_SECONDS = 1.0
SAVE_EVERY_SECONDS = 3.0
# Saves that are slow come less often, so that they take at most this share of the run.
SAVING_SHARE = 0.01
# How far past the time limit the last scoring of the front may go before time is set aside for it.
WRAP_UP_SECONDS = 0.3

LOG_FAILED = "A log could not be written, and ends early: {}"


class Loop:
    def __init__(
        self,
        outputs: list[OutputState],
        settings: Settings,
        save: Callable[[], object],
        write: Writer,
        show: Writer,
    ) -> None:
        self._outputs, self._settings, self._save = outputs, settings, save
        self._write, self._show = write, show
        self._deadline = math.inf
        # What a pass over a large table was last seen to take.
        self._seconds_to_score = 0.0
        self.failures: list[str] = []

    def run(self, steps: LocalSteps, task: Task) -> None:
        self._start(steps, task)
        try:
            self._loop(steps)
        except KeyboardInterrupt, ValueError, EngineError:
            with contextlib.suppress(EngineError):
                self._collect(steps)
            raise
        self._collect(steps)
        self.failures += steps.failures()

    def _start(self, steps: LocalSteps, task: Task) -> None:
        if self._settings.timeout_in_seconds is not None:
            self._deadline = time.monotonic() + self._settings.timeout_in_seconds
        started = steps.start(task, self._seconds_left())
        self._deadline += started["compiling"]
        for notice in dict.fromkeys(started["notices"]):
            warn(notice)
        for known, report in zip(self._outputs, started["reports"], strict=True):
            known.note(report)

    def _loop(self, steps: LocalSteps) -> None:
        next_save = time.monotonic() + FIRST_SAVE_SECONDS
        with self._watchers() as watchers:
            iterations = 0
            while unfinished := [
                i for i, known in enumerate(self._outputs) if self._goes_on(known)
            ]:
                least = min(self._outputs[i].iterations for i in unfinished)
                waiting = [i for i in unfinished if self._outputs[i].iterations == least]
                # With many outputs and little time, each still gets its turn.
                self._step(steps, waiting[0], self._seconds_left() / len(waiting))
                while iterations + 1 <= min(self._outputs[i].iterations for i in unfinished):
                    iterations += 1
                    self._tell(watchers)
                if (began := time.monotonic()) > next_save and self._seconds_left() > 0:
                    self._collect(steps)
                    self._save()
                    cost = time.monotonic() - began
                    next_save = began + max(SAVE_EVERY_SECONDS, cost / SAVING_SHARE)

    def _step(self, steps: LocalSteps, output: int, seconds: float) -> None:
        known, began = self._outputs[output], time.monotonic()
        report = steps.step(output, seconds, self._evaluations_left(known))
        self._deadline += min(report.get("compiling", 0), time.monotonic() - began)
        known.note(report)

    def _collect(self, steps: LocalSteps) -> None:
        """Fetch the fronts and states."""
        began, unscored = time.monotonic(), self._count_unscored()
        for output, known in enumerate(self._outputs):
            known.note_results(steps.results(output, self._seconds_left()))
        if unscored:
            self._seconds_to_score = (time.monotonic() - began) / unscored

    def _count_unscored(self) -> int:
        return sum(known.count_unscored() for known in self._outputs)

    def _goes_on(self, known: OutputState) -> bool:
        return (
            not known.finished
            and known.iterations < self._settings.niterations
            and self._evaluations_left(known) > 0
            and self._seconds_left() > 0
        )

    def _seconds_left(self) -> float:
        set_aside = max(0.0, self._seconds_to_score * self._count_unscored() - WRAP_UP_SECONDS)
        return max(0.0, self._deadline - set_aside - time.monotonic())

    def _evaluations_left(self, known: OutputState) -> int:
        if self._settings.max_evals is None:
            return sys.maxsize
        return math.ceil(self._settings.max_evals / len(self._outputs)) - known.evaluations

    @contextlib.contextmanager
    def _watchers(self) -> Iterator[list[Any]]:
        settings, iterations = self._settings, self._settings.niterations
        watchers: list[Any] = [settings.logger] if settings.logger else []
        if settings.trace_file:
            resumed = any(known.state for known in self._outputs)
            try:
                watchers.append(Trace(settings.trace_file, self._write, iterations, resumed))
            except OSError as error:
                self.failures.append(LOG_FAILED.format(error))
        if not settings.progress:
            yield watchers
            return
        with contextlib.closing(Progress(iterations, self._show)) as progress:
            yield [*watchers, progress]

    def _tell(self, watchers: list[Any]) -> None:
        for watcher in list(watchers):
            try:
                watcher.record([known.leaders for known in self._outputs])
            except OSError as error:
                watchers.remove(watcher)
                self.failures.append(LOG_FAILED.format(error))
