"""The front's history as lines of JSON, in the layout of PySR's trace."""

import json
from pathlib import Path
from typing import Any

from ..engine.schema import Row
from .settings import Rows, Writer


class Trace:
    """Equations come from algebra as well as from each other, so none has a `parent`."""

    def __init__(self, file: Path, write: Writer, iterations: int, resumed: bool) -> None:
        self._file, self._write = file, write
        if not resumed:
            file.write_text("")
        self._append({"record_type": "search", "niterations": iterations})
        self._iteration = 0
        self._refs: dict[tuple[int, str], int] = {}
        self._members: dict[int, dict[int, dict[str, Any]]] = {}

    def record(self, fronts: list[Rows]) -> None:
        self._iteration += 1
        for output, rows in enumerate(fronts):
            members = {member["ref"]: member for member in (self._member(output, r) for r in rows)}
            earlier, self._members[output] = self._members.get(output, {}), members
            death = {"events": [{"type": "death"}]}
            self._append(
                {
                    "record_type": "iteration",
                    "iteration": self._iteration,
                    "output": output + 1,
                    "members": list(members.values()),
                    "mutations": {ref: earlier[ref] | death for ref in earlier.keys() - members},
                }
            )

    def _append(self, record: dict[str, Any]) -> None:
        with self._file.open("a", encoding="utf-8") as stream:
            stream.write(f"{json.dumps(record)}\n")

    def _member(self, output: int, row: Row) -> dict[str, Any]:
        text = self._write(output, row["tree"])
        ref = self._refs.setdefault((output, text), len(self._refs))
        figures = {"complexity": row["complexity"], "loss": row["loss"], "cost": row["loss"]}
        return {"ref": ref, "tree": text, **figures, "parent": -1}
