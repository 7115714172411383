"""One run, from the engine's lease to the last checkpoint, however it ends."""

import contextlib
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..engine import EngineError, fetch_changes, lease
from .checkpoint import Checkpoint
from .folder import RunFolder
from .loop import Loop
from .settings import Output, Rows, Settings, Writer
from .stepping import LocalSteps
from .tracks import Track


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
    tracks = [Track(states[index] if states else None) for index in range(len(outputs))]
    folder = settings.folder and RunFolder(settings.folder, write)

    def save() -> Checkpoint:
        fronts = [track.front for track in tracks]
        run = Checkpoint(model, description, fronts, [track.state_to_resume() for track in tracks])
        if folder:
            folder.save(run, states if all(track.continues for track in tracks) else None)
        return run

    task = {
        "description": description,
        "X": X,
        "outputs": [vars(o) | {"state": t.state} for o, t in zip(outputs, tracks, strict=True)],
        "seed": settings.seed % 2**63,
    }
    loop = Loop(tracks, settings, save, write, show)
    ending: BaseException | None = None
    try:
        with _steps_for(settings, description.get("journal", ())) as steps:
            loop.run(steps, task)
    except (KeyboardInterrupt, EngineError, ValueError) as error:
        if not any(track.front for track in tracks):
            raise
        ending = error
    failure = ending if isinstance(ending, Exception) else None
    try:
        if assess and not failure:
            for index, track in enumerate(tracks):
                track.front = assess(index, track.front)
    finally:
        final = save()
    for message in dict.fromkeys(loop.failures):
        warnings.warn(message, stacklevel=3)
    return Result(final.fronts, final.states, isinstance(ending, KeyboardInterrupt), failure)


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
