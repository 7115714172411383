"""Running the programs that set-up needs."""

import subprocess
import sys
from pathlib import Path

from .errors import EngineError


def announce(text: str) -> None:
    print(f"pysr_like set-up: {text}", file=sys.stderr, flush=True)


def run(purpose: str, *command: str | Path, environment: dict[str, str] | None = None) -> str:
    """The command's output. If it fails, the error says that we could not `purpose`."""
    done = subprocess.run(
        command,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode != 0:
        raise EngineError(f"Could not {purpose}:\n{(done.stderr or done.stdout).strip()[:4000]}")
    return done.stdout
