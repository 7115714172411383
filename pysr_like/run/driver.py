"""One run, from the engine's lease to the last checkpoint, however it ends."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..engine import EngineError, fetch_changes, lease
from ..engine.console import warn
from .checkpoint import Checkpoint
from .folder import RunFolder
from .interrupts import PATIENCE_SECONDS, interruptible
from .loop import Loop
from .output_state import OutputState
from .settings import Output, Rows, Settings, Writer
from .stepping import LocalSteps


@dataclass(frozen=True)
class Result:
    fronts: list[Rows]
    # Pass these back as `states` to go on.
    states: list[dict[str, Any]]
    interrupted: bool
    # What ended the search early, to be raised once the fronts are safe.
    failure: Exception | None


def search(
    description: dict[str, Any],
    X: Any,
    outputs: list[Output],
    settings: Settings,
    *,
    write: Writer,
    model: dict[str, Any],
    show: Writer,
    states: list[dict[str, Any]] | None = None,
    assess: Callable[[int, Rows], Rows] | None = None,
) -> Result:
    """Search for each output's equations.

    `write` gives an equation's text for files, and `show` for the progress bar. `model` is plain
    data for the checkpoint. `assess` adds to an output's final rows before they are saved.
    Ctrl-C and errors are raised only if there is no front to return.
    """
    known = [OutputState(states[index] if states else None) for index in range(len(outputs))]
    folder = settings.folder and RunFolder(settings.folder, write)

    def save() -> Checkpoint:
        fronts = [output.front for output in known]
        run = Checkpoint(model, description, fronts, [output.state_to_resume() for output in known])
        if folder:
            folder.save(run, states if all(output.continues for output in known) else None)
        return run

    task = {
        "description": description,
        "X": X,
        "outputs": [vars(o) | {"state": k.state} for o, k in zip(outputs, known, strict=True)],
        "seed": settings.seed % 2**63,
    }
    loop = Loop(known, settings, save, write, show)

    def run_loop() -> None:
        with _steps_for(settings, description.get("journal", ())) as steps:
            loop.run(steps, task)

    def assess_fronts() -> None:
        for index, output in enumerate(known):
            output.front = assess(index, output.front) if assess else output.front

    interrupted, failure = False, None
    try:
        interrupted = interruptible(run_loop)
    except (EngineError, ValueError) as error:
        failure = error
    if (interrupted or failure) and not any(output.front for output in known):
        raise failure or KeyboardInterrupt
    try:
        if not failure:
            interrupted |= interruptible(assess_fronts, after_seconds=PATIENCE_SECONDS)
    finally:
        final = save()
    for message in dict.fromkeys(loop.failures):
        warn(message)
    return Result(final.fronts, final.states, interrupted, failure)


@contextlib.contextmanager
def _steps_for(settings: Settings, journal: Sequence[Any]) -> Iterator[LocalSteps]:
    with lease(settings.threads, journal) as engine, contextlib.ExitStack() as stack:
        steps = LocalSteps(engine)
        if settings.on_a_cluster:
            from .clients import client_for
            from .cluster import ClusterSteps

            steps = ClusterSteps(engine, stack.enter_context(client_for(settings)), journal)
        stack.callback(steps.close)
        yield steps
        if not settings.on_a_cluster:
            fetch_changes(engine)
