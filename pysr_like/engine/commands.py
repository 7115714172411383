"""Running the programs that set-up needs."""

import subprocess
from pathlib import Path

from .errors import EngineError, abridged


class CommandFailed(EngineError):
    """The message is abridged; `output` is whole."""

    output = ""


def run(purpose: str, *command: str | Path, environment: dict[str, str] | None = None) -> str:
    """The command's output. If it fails, the error says that we could not `purpose`."""
    try:
        done = subprocess.run(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        output = str(error)
    else:
        if done.returncode == 0:
            return done.stdout
        output = f"{done.stdout}\n{done.stderr}".strip()
    failure = CommandFailed(f"Could not {purpose}:\n{abridged(output)}")
    failure.output = output
    raise failure
