"""Paths that outlast a change of the working folder, or its deletion."""

from pathlib import Path


def working_folder() -> Path:
    """Its absolute path, or "." if it has been deleted."""
    try:
        return Path.cwd()
    except FileNotFoundError:
        return Path()


def absolute(path: Path | str) -> Path:
    return working_folder() / Path(path).expanduser()


def why_unwritable(error: OSError) -> str | None:
    if isinstance(error, FileNotFoundError) and not working_folder().is_absolute():
        return "the working folder has been deleted"
    return error.strerror
