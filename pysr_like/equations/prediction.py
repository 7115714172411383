"""Running a program in NumPy, in blocks that stay in the processor's cache."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from joblib import cpu_count
from numpy.typing import DTypeLike, NDArray

from .namespaces import numpy_namespace
from .operators import Formula
from .program import Program

BLOCK_ROWS = 2**16
ROWS_PER_THREAD = 2**19
SCRATCH_BYTES = 2**24


def predict(
    program: Program,
    columns: Mapping[int, NDArray[Any]] | Sequence[NDArray[Any]],
    rows: int,
    constants: Sequence[Any],
    functions: Mapping[str, Formula],
    dtype: DTypeLike,
) -> tuple[NDArray[Any], bool]:
    """The program's value on each row, NaN where a step is not finite, and whether none is."""
    xp = numpy_namespace(dtype)
    result = np.empty(rows, dtype)

    def fill_block(block: slice) -> bool:
        trace = program.trace(xp, lambda i: columns[i][block], constants, functions)
        values, valid = program.outcome(xp, trace)
        all_valid = bool(valid.all())
        result[block] = values if all_valid else np.where(valid, values, np.nan)
        return all_valid

    def fill(starts: Sequence[int]) -> list[bool]:
        with np.errstate(all="ignore"):
            return [fill_block(slice(start, start + BLOCK_ROWS)) for start in starts]

    if rows > BLOCK_ROWS:
        # glibc hands freed blocks back to the system, at three times the cost of the
        # arithmetic, until it has seen one larger allocation freed (mallopt(3)).
        np.empty(SCRATCH_BYTES, np.uint8)
    starts = range(0, rows, BLOCK_ROWS)
    if rows < 2 * ROWS_PER_THREAD:
        return result, all(fill(starts))
    threads = min(cpu_count(), rows // ROWS_PER_THREAD)
    with ThreadPoolExecutor(threads) as pool:
        shares = list(pool.map(fill, (s.tolist() for s in np.array_split(starts, threads))))
    return result, all(map(all, shares))
