"""One run, from the engine's lease to the last checkpoint, however it ends."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..engine import EngineError, fetch_changes, lease
from ..engine.console import warn
from ..engine.schema import Findings, State, Task, is_objective
from .checkpoint import Checkpoint
from .folder import RunFolder
from .interrupts import PATIENCE_SECONDS, interruptible
from .loop import Loop
from .output_state import OutputState
from .settings import Rows, Settings, Writer
from .stepping import OVERRUN_SECONDS, LocalSteps
lazy from .clients import client_for
lazy from .cluster import ClusterSteps


@dataclass(frozen=True)
class Result:
    fronts: list[Rows]
    # Pass these back as `states` to go on.
    states: list[State]
    findings: list[Findings]
    interrupted: bool
    # What ended the search early, to be raised once the fronts are safe.
    failure: Exception | None


def search(
    task: Task, settings: Settings, *, write: Writer, show: Writer, model: dict[str, Any]
) -> Result:
    """Search for each output's equations.

    `write` gives an equation's text for files, and `show` for the progress bar. `model` is plain
    data for the checkpoint. Ctrl-C and errors are raised only if there is no front to return.
    """
    description, states = task["description"], [output["state"] for output in task["outputs"]]
    known = [OutputState(state) for state in states]
    folder = settings.folder and RunFolder(settings.folder, write)

    def save() -> Checkpoint:
        fronts = [output.front for output in known]
        resumed = [output.state_to_resume() for output in known]
        run = Checkpoint(model, {**description}, fronts, resumed, [o.findings for o in known])
        if folder:
            continues = all(output.continues for output in known)
            folder.save(run, [state for state in states if state] if continues else None)
        return run

    loop = Loop(known, settings, save, write, show)

    def run_loop() -> None:
        with _steps_for(settings, description["journal"]) as steps:
            loop.run(steps, task)

    interrupted, failure = False, None
    try:
        interrupted = interruptible(run_loop)
    except (EngineError, ValueError) as error:
        failure = error
    if (interrupted or failure) and not any(output.front for output in known):
        raise failure or KeyboardInterrupt
    try:
        if not all(output.is_current for output in known):
            save()
            interrupted |= interruptible(lambda: _assess(task, known, settings), PATIENCE_SECONDS)
    finally:
        final = save()
    for message in dict.fromkeys(loop.failures):
        warn(message)
    return Result(final.fronts, final.states, final.findings, interrupted, failure)


def _assess(task: Task, known: list[OutputState], settings: Settings) -> None:
    """Have a new engine give the fronts the figures that a lost one still owed."""
    description = task["description"]
    has_residuals = description["type"] is None and not is_objective(description["loss"])
    if not has_residuals and task["X_val"] is None and description["units"] is None:
        return
    fields = {**task, "fronts": [output.front for output in known]}
    # What ended the last engine may end this one too, and the fronts then stay as they are.
    with (
        contextlib.suppress(EngineError, ValueError),
        lease(settings.threads, description["journal"]) as engine,
    ):
        replies = engine.request("assess", fields, patience=OVERRUN_SECONDS)
        for output, reply in zip(known, replies, strict=True):
            output.front, output.findings = reply["front"], reply["findings"]


@contextlib.contextmanager
def _steps_for(settings: Settings, journal: Sequence[Any]) -> Iterator[LocalSteps]:
    with lease(settings.threads, journal) as engine, contextlib.ExitStack() as stack:
        steps = LocalSteps(engine)
        if settings.on_a_cluster:
            steps = ClusterSteps(engine, stack.enter_context(client_for(settings)), journal)
        stack.callback(steps.close)
        yield steps
        if not settings.on_a_cluster:
            fetch_changes(engine)
