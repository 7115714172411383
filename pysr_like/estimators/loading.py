"""Reading a run folder: its checkpoint, or else a `hall_of_fame.csv` such as one of PySR's."""

import os
import re
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from .. import checks
from ..data.columns import Columns
from ..engine.schema import Compiled, CompiledOperator, Language, Row
from ..equations import parse
from ..equations.operators import is_builtin
from ..options import Options
from ..options.julia_values import with_sources
from ..paths import absolute
from ..pysr_compat import old_operators
from ..run import Checkpoint, load_checkpoint, read_hall_of_fame
from .definitions import needed_definitions
from .describing import describe_language, describe_problem
from .fitted import Fitted, remote, vocabulary
from .saving import plain_parameters

_IMAGINARY = re.compile(r"\b[\d.]+([ef][-+]?\d+)?im\b")


def load(
    run_directory: str | os.PathLike[str], csv_layout: Callable[[], tuple[Options, Columns, int]]
) -> Fitted:
    """`csv_layout` gives what a CSV file lacks: options, columns and the count of outputs."""
    folder = _run_folder_at(run_directory)
    run = load_checkpoint(folder)
    return Fitted(run, folder) if run else _from_hall_of_fame(folder, *csv_layout())


def _from_hall_of_fame(folder: Path, options: Options, columns: Columns, outputs: int) -> Fitted:
    options = with_sources(options)
    if options.type_spec is not None:
        raise ValueError(
            f"{folder} has no checkpoint, and the text in a CSV file does not hold the values of "
            "a `type_spec` exactly."
        )
    tables = read_hall_of_fame(folder, outputs)
    precision = checks.choice("precision", options.precision, (32, 64))
    text = "\n".join(row["equation"] for rows in tables for row in rows)
    dtype = np.result_type(f"float{precision}", "complex64" if _IMAGINARY.search(text) else "f4")
    language = describe_language(options, dtype, columns)
    compiled = _compiled(options, language, np.ones((1, len(columns.used)), dtype))
    compiled["operators"] += old_operators.used_in(text, compiled["operators"])
    words = vocabulary(language, compiled, columns, options)
    fronts: list[list[Row]] = [
        [
            {
                "tree": parse(row["equation"], words, any_builtin=True),
                "complexity": row["complexity"],
                "loss": row["loss"],
            }
            for row in rows
        ]
        for rows in tables
    ]
    model = {
        "columns": asdict(columns),
        "compiled": compiled,
        "X_units": None,
        "y_units": None,
        "parameters": plain_parameters(options),
    }
    description = describe_problem(options, language, words, columns)
    return Fitted(Checkpoint(model, dict(description), fronts, [{} for _ in fronts]), folder)


def _run_folder_at(run_directory: str | os.PathLike[str]) -> Path:
    folder = absolute(os.fspath(run_directory))
    if not folder.is_dir():
        raise FileNotFoundError(f"`run_directory`: there is no folder {folder}.")
    runs = sorted(file.parent.name for file in folder.glob("*/hall_of_fame*.csv"))
    if runs and not any(file.is_file() for file in folder.iterdir()):
        raise ValueError(f"`run_directory` must be one of the runs in {folder}: {runs[-5:]}.")
    return folder


def given_columns(n_features_in: Any, feature_names_in: Any, selection_mask: Any) -> Columns:
    """With a `selection_mask`, the names may be those of all columns or of the selected ones."""
    sized = [item for item in (selection_mask, feature_names_in) if item is not None]
    if n_features_in is None and not sized:
        raise ValueError(
            "This folder has no checkpoint. To read its CSV file, pass `n_features_in` or "
            "`feature_names_in`, and the operators."
        )
    width = len(sized[0]) if n_features_in is None else n_features_in
    columns = Columns.of(None, checks.integer("n_features_in", width, 1, 1_000_000))
    if selection_mask is not None:
        columns = replace(columns, used=np.flatnonzero(selection_mask).tolist())
    if feature_names_in is None:
        return columns
    names = list(feature_names_in)
    if len(names) == len(columns.used) < width:
        selected = dict(zip(columns.used, names, strict=True))
        names = [selected.get(i, f"unused {i}") for i in range(width)]
    return replace(Columns.of(None, width, names), used=columns.used)


def _compiled(options: Options, language: Language, X: Any) -> Compiled:
    """Start Julia, and fill in the journal, only for source: names alone need no compiling."""
    entries = [(entry["source"], entry["arity"]) for entry in language["operators"]]
    entries = [entry for entry in entries if entry[0] not in old_operators.BODIES]
    mapped = options.extra_sympy_mappings or {}
    if language["template"] or not all(is_builtin(*e) or e[0] in mapped for e in entries):
        julia = remote(language, options)
        language["journal"] = list(needed_definitions(language, (), julia.threads))
        return julia.compile(X)
    operators: list[CompiledOperator] = [
        {"name": name, "arity": arity, "builtin": is_builtin(name, arity), "body": None}
        for name, arity in entries
    ]
    return {"operators": operators, "template": None}
