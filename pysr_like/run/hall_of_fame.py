"""hall_of_fame.csv, in PySR's layout."""

import csv
import io
import math
import re
from pathlib import Path
from typing import TypedDict

from .settings import Rows

TITLES = ("complexity", "loss", "equation")
# A spreadsheet runs a cell that begins so, even in quotes.
_FORMULA_STARTS = ("=", "+", "-", "@")


class WrittenRow(TypedDict):
    complexity: int
    loss: float
    equation: str


def file_names(outputs: int) -> list[str]:
    if outputs == 1:
        return ["hall_of_fame.csv"]
    return [f"hall_of_fame_output{number}.csv" for number in range(1, outputs + 1)]


def to_bytes(rows: Rows, equations: list[str]) -> bytes:
    text = io.StringIO()
    text.write("Complexity,Loss,Equation\n")
    table = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    for row, equation in zip(rows, equations, strict=True):
        cell = f"({equation})" if equation.lstrip().startswith(_FORMULA_STARTS) else equation
        table.writerow([row["complexity"], row["loss"], cell])
    return text.getvalue().encode(errors="replace")


def read_hall_of_fame(folder: Path | str, outputs: int = 1) -> list[list[WrittenRow]]:
    """The rows of each output, simplest first."""
    return [_read(Path(folder) / name) for name in file_names(outputs)]


def _read(path: Path) -> list[WrittenRow]:
    # PySR keeps a second copy, which may be all that is left of a run.
    backup = path.with_suffix(".csv.bak")
    if not path.exists() and backup.exists():
        path = backup
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = _rows(list(file))
    except (ValueError, csv.Error) as error:
        raise ValueError(
            f"{path} is not a UTF-8 table of Complexity, Loss and Equation: {error}"
        ) from None
    return sorted(rows, key=lambda row: row["complexity"])


def _rows(lines: list[str]) -> list[WrittenRow]:
    start, separator, titles = _header(lines)
    table = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    rows: list[WrittenRow] = []
    for cells in table:
        if not "".join(cells).strip():
            continue
        try:
            if "".join(cells[len(titles) :]).strip():
                raise ValueError(f"put a cell that holds {separator!r} in double quotes")
            named = {title: cell.strip() for title, cell in zip(titles, cells, strict=False)}
            if not all(map(named.get, TITLES)):
                raise ValueError("a cell is empty")
            size, loss, equation = (_with_decimal_point(named[title]) for title in TITLES)
            if math.isnan(float(loss)):
                raise ValueError("the loss is not a number")
            complexity = int(re.sub(r"\.0+$", "", size))
            rows.append({"complexity": complexity, "loss": float(loss), "equation": equation})
        except ValueError as error:
            raise ValueError(f"on line {start + table.line_num}, {error}") from None
    return rows


def _header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The lines up to the first row, the separator, and the titles. Spreadsheets change all."""
    for number, line in enumerate(lines, start=1):
        for separator in ",;\t|":
            titles = [title.strip().strip('"').lower() for title in line.split(separator)]
            if set(TITLES) <= set(titles):
                return number, separator, titles
    raise ValueError("no line has these titles")


def _with_decimal_point(cell: str) -> str:
    return cell.replace(",", ".") if re.fullmatch(r"[-+]?\d+,\d+([eE][-+]?\d+)?", cell) else cell
