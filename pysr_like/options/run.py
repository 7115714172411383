"""How long a search runs, where it runs, and what it writes."""

import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import numpy as np
from sklearn.utils import check_random_state

from .. import checks
from ..engine.schema import Search
from ..paths import absolute
from ..run import Settings, TensorBoardLoggerSpec, run_folder

_PARALLELISM = ("multithreading", "serial", "multiprocessing", "dask")
_CLUSTER_MANAGERS = (None, "slurm", "pbs", "lsf", "sge", "qrsh", "htc")
_LARGEST_COUNT = 2**62
# A batch is one fixed sample of the rows, and equations would overfit a smaller one.
_SMALLEST_BATCH = 512
# Enough for each way of proposing equations to have islands of its own.
_FEWEST_ISLANDS = 16


@dataclass(kw_only=True, eq=False, repr=False)
class RunOptions:
    niterations: int = 100
    max_evals: int | None = None
    timeout_in_seconds: float | None = None
    early_stop_condition: float | str | None = None
    warm_start: bool = False
    guesses: list[Any] | None = None
    parallelism: str | None = None
    procs: int | None = None
    cluster_manager: str | None = None
    random_state: int | np.random.RandomState | np.random.Generator | None = None
    deterministic: bool = False
    batching: bool | str = "auto"
    batch_size: int | None = None
    populations: int = 31
    ncycles_per_iteration: int = 380
    should_optimize_constants: bool = True
    verbosity: int = 1
    progress: bool = True
    print_precision: int = 5
    logger_spec: TensorBoardLoggerSpec | None = None
    output_directory: str | os.PathLike[str] | None = None
    run_id: str | None = None
    temp_equation_file: bool = False
    use_tracing: bool = False
    tracing_file: str | os.PathLike[str] = "pysr_trace.jsonl"

    # Not a parameter. A benchmark sets it on a model, to give the strategies' settings new values.
    _tuning = cast("dict[str, Any] | None", None)


def run_settings(options: RunOptions, earlier_folder: Path | None) -> Settings:
    """A warm start goes on in the `earlier_folder`, unless the options name another."""
    timeout = options.timeout_in_seconds
    checks.integer("print_precision", options.print_precision, 1, 17)
    if not isinstance(options.logger_spec, TensorBoardLoggerSpec | None):
        raise ValueError("`logger_spec` must be a TensorBoardLoggerSpec.")
    return Settings(
        niterations=min(checks.integer("niterations", options.niterations), _LARGEST_COUNT),
        seed=seed_of(options.random_state),
        timeout_in_seconds=None
        if timeout is None
        else checks.number("timeout_in_seconds", timeout, 0),
        max_evals=_count("max_evals", options.max_evals),
        parallelism=checks.choice(
            "parallelism", options.parallelism or "multithreading", _PARALLELISM
        ),
        # Scripts for PySR write procs=0 beside any parallelism.
        procs=_count("procs", options.procs or None),
        cluster_manager=checks.choice(
            "cluster_manager", options.cluster_manager, _CLUSTER_MANAGERS
        ),
        progress=checks.flag("progress", options.progress) and options.verbosity != 0,
        folder=_folder(options, earlier_folder),
        trace_file=_trace_file(options),
    )


def describe_search(
    options: RunOptions, is_objective: bool, holes: int, nonnegative: bool
) -> Search:
    batching = checks.choice("batching", options.batching, ("auto", True, False))
    size = options.batch_size
    if size is not None and checks.number("batch_size", size) < 1:
        warnings.warn("`batch_size` is below 1, so the default is used.", stacklevel=5)
        size = None
    size = _count("batch_size", size)
    if not batching:
        size = _LARGEST_COUNT
    elif batching != "auto" or size is not None:
        size = (size or _SMALLEST_BATCH) if is_objective else max(size or 0, _SMALLEST_BATCH)
    populations = checks.integer("populations", options.populations, 1, 10_000)
    cycles = checks.integer("ncycles_per_iteration", options.ncycles_per_iteration, 1, 10**9)
    effort = populations / RunOptions.populations * cycles / RunOptions.ncycles_per_iteration
    search: Search = {
        "islands": max(_FEWEST_ISLANDS, (populations + 1) // 2),
        # An iteration is brief already, unless an objective makes it slow. Each hole of a template
        # needs the work of a whole equation.
        "effort": holes * max(effort, 0.05 if is_objective else 0.25),
        "tune_constants": checks.flag(
            "should_optimize_constants", options.should_optimize_constants
        ),
        "batch_size": size,
        # An objective may need all its rows together, so it gets a batch only on request.
        "batch_objective": batching != "auto" and bool(batching),
        "nonnegative": nonnegative,
    }
    return {**search, "tuning": options._tuning} if options._tuning else search


def describe_early_stop(options: RunOptions) -> float | str | None:
    condition = options.early_stop_condition
    if isinstance(condition, str):
        return checks.source("early_stop_condition", condition)
    return None if condition is None else checks.number("early_stop_condition", condition)


def _count(argument: str, value: Any) -> int | None:
    return None if value is None else min(checks.integer(argument, value, 1), _LARGEST_COUNT)


def seed_of(random_state: Any) -> int:
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**31))
    try:
        return int(check_random_state(random_state).randint(2**31))
    except ValueError as error:
        raise ValueError(f"`random_state`: {error}") from None


def _trace_file(options: RunOptions) -> Path | None:
    if not checks.flag("use_tracing", options.use_tracing):
        return None
    file = options.tracing_file
    if not isinstance(file, str | os.PathLike) or not Path(file).parent.is_dir():
        raise ValueError(f"`tracing_file` must be a path in a folder that exists, not {file!r}.")
    return absolute(Path(file))


def _folder(options: RunOptions, earlier: Path | None) -> Path | None:
    if checks.flag("temp_equation_file", options.temp_equation_file):
        return None
    directory, run_id = options.output_directory, options.run_id
    if not isinstance(directory, str | os.PathLike | None):
        raise ValueError(f"`output_directory` must be a path, not {directory!r}.")
    if earlier is not None:
        directory, run_id = directory or earlier.parent, run_id or earlier.name
    return run_folder(
        Path(directory) if directory else None, None if run_id is None else str(run_id), earlier
    )
