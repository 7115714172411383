"""The front's history as lines of JSON, in the layout of PySR's trace."""

import json
from pathlib import Path
from typing import Any

from .settings import Rows, Writer


class Trace:
    """Equations come from algebra as well as from each other, so none has a `parent`."""

    def __init__(self, file: Path, write: Writer, iterations: int) -> None:
        self._stream = file.open("w", encoding="utf-8", buffering=1)
        self._write = write
        self._iteration = 0
        self._refs: dict[tuple[int, str], int] = {}
        self._members: dict[int, dict[int, dict[str, Any]]] = {}
        self._emit(record_type="search", niterations=iterations)

    def record(self, fronts: list[Rows]) -> None:
        self._iteration += 1
        for output, rows in enumerate(fronts):
            members = {member["ref"]: member for member in (self._member(output, r) for r in rows)}
            earlier, self._members[output] = self._members.get(output, {}), members
            death = {"events": [{"type": "death"}]}
            self._emit(
                record_type="iteration",
                iteration=self._iteration,
                output=output + 1,
                members=list(members.values()),
                mutations={ref: old | death for ref, old in earlier.items() if ref not in members},
            )

    def close(self) -> None:
        self._stream.close()

    def _member(self, output: int, row: dict[str, Any]) -> dict[str, Any]:
        text = self._write(output, row["tree"])
        ref = self._refs.setdefault((output, text), len(self._refs))
        figures = {"complexity": row["complexity"], "loss": row["loss"], "cost": row["loss"]}
        return {"ref": ref, "tree": text, **figures, "parent": -1}

    def _emit(self, **record: Any) -> None:
        print(json.dumps(record), file=self._stream)
