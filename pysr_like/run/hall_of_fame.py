"""hall_of_fame.csv, in PySR's layout."""

import csv
import io
from pathlib import Path

from .settings import Rows


def file_names(outputs: int) -> list[str]:
    if outputs == 1:
        return ["hall_of_fame.csv"]
    return [f"hall_of_fame_output{number}.csv" for number in range(1, outputs + 1)]


def to_bytes(rows: Rows, equations: list[str]) -> bytes:
    text = io.StringIO()
    text.write("Complexity,Loss,Equation\n")
    table = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    for row, equation in zip(rows, equations, strict=True):
        table.writerow([row["complexity"], row["loss"], equation])
    return text.getvalue().encode(errors="replace")


def read_hall_of_fame(folder: Path | str, outputs: int = 1) -> list[Rows]:
    """For each output, rows of "complexity", "loss" and "equation" (as text), simplest first."""
    return [_read(Path(folder) / name) for name in file_names(outputs)]


def _read(path: Path) -> Rows:
    import pandas as pd

    # PySR keeps a second copy, which may be all that is left of a run.
    backup = path.with_suffix(".csv.bak")
    if not path.exists() and backup.exists():
        path = backup
    try:
        # A spreadsheet may have changed the separator, and the decimal mark with it.
        table = pd.read_csv(path, sep=None, engine="python", dtype=str, encoding="utf-8-sig")
        cells = table.rename(columns=str.title)[["Complexity", "Loss", "Equation"]].dropna(
            how="all"
        )
        if cells.isna().any(axis=None):
            raise ValueError("a cell is empty")
        rows: Rows = [
            {"complexity": int(size), "loss": float(loss.replace(",", ".")), "equation": equation}
            for size, loss, equation in cells.itertuples(index=False)
        ]
    except (KeyError, ValueError, csv.Error) as error:
        raise ValueError(
            f"{path} is not a UTF-8 table of Complexity, Loss and Equation: {error}"
        ) from None
    return sorted(rows, key=lambda row: row["complexity"])
