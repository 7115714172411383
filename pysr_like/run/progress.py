"""The progress bar, with the best equation so far."""

import sys

lazy from tqdm import tqdm

from ..engine.console import Screen
from .settings import Rows, Writer

LONGEST_EQUATION = 70


class Progress:
    def __init__(self, iterations: int, write: Writer) -> None:
        layout = "{n_fmt}/{total_fmt} |{bar:12}| {elapsed} {desc}"
        self._bar = tqdm(
            total=iterations,
            file=Screen(sys.stderr),
            dynamic_ncols=True,
            bar_format=layout,
            mininterval=0.25,
            miniters=1,
        )
        self._write = write
        self._shown: list[float] = []

    def record(self, fronts: list[Rows]) -> None:
        best = [rows[-1] for rows in fronts if rows]
        if len(best) == len(fronts) and [row["loss"] for row in best] != self._shown:
            self._shown = [row["loss"] for row in best]
            room = LONGEST_EQUATION // len(best)
            parts = [
                f"loss {row['loss']:.3g}: {_shortened(self._write(output, row['tree']), room)}"
                for output, row in enumerate(best)
            ]
            self._bar.set_description_str("; ".join(parts), refresh=False)
        self._bar.update()

    def close(self) -> None:
        self._bar.close()


def _shortened(text: str, room: int) -> str:
    return text if len(text) <= room else text[:room] + "..."
