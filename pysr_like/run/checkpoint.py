"""The checkpoint file: a line of text, then one message of plain data. See docs/long-runs.md."""

import io
import re
import struct
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..engine import Pickled, wire
from ..engine.schema import Findings, State
from .settings import Rows

FILE_NAME = "checkpoint.bin"
VERSION = 2

_FIRST_LINE = re.compile(rb"pysr_like checkpoint (\d{1,9})(?: ([0-9a-f]{8}))?\b")


@dataclass(frozen=True)
class Checkpoint:
    """A whole run. Each output has a front, a state and, from version 2, findings."""

    model: dict[str, Any]
    description: dict[str, Any]
    fronts: list[Rows]
    states: list[State]
    findings: list[Findings] = field(default_factory=list)

    def __post_init__(self) -> None:
        types = [type(part) for part in vars(self).values()]
        if types != [dict, dict, list, list, list] or not (
            len(self.states) == len(self.fronts) and len(self.findings) in (0, len(self.fronts))
        ):
            raise ValueError("its parts do not fit together")

    def to_bytes(self) -> bytes:
        code_free = {name: _without_pickles(vars(self)[name]) for name in ("model", "description")}
        message = b"".join(wire.pack(vars(self) | code_free))
        return b"pysr_like checkpoint %d %08x\n" % (VERSION, zlib.crc32(message)) + message


def load_checkpoint(folder: Path | str) -> Checkpoint | None:
    """The checkpoint in a run folder, or None if it has none. Runs no code and changes no file."""
    path = Path(folder) / FILE_NAME
    if not path.exists():
        return None
    first_line, _, message = path.read_bytes().partition(b"\n")
    header = _FIRST_LINE.match(first_line)
    if header and int(header[1]) > VERSION:
        raise ValueError(
            f"{path} is a version {int(header[1])} checkpoint, and this pysr_like reads up to "
            f"version {VERSION}. Upgrade pysr_like to load it."
        )
    damaged = (
        f"{path} is truncated or damaged. To load the equations from hall_of_fame.csv instead, "
        "move the checkpoint out of the folder."
    )
    if not header or header[2] != b"%08x" % zlib.crc32(message):
        raise ValueError(damaged)
    try:
        return Checkpoint(**wire.unpack(io.BytesIO(message)))
    except (EOFError, IndexError, MemoryError, TypeError, ValueError, struct.error) as error:
        raise ValueError(damaged) from error


def _without_pickles(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_pickles(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_pickles(item) for item in value]
    return None if isinstance(value, Pickled) else value
