"""What long runs promise: cheap saving, prompt stops, flat memory, and the cost of a cluster.

python -m benchmarks.long_runs saving interrupt limits kills memory operators dask
"""

import argparse
import contextlib
import os
import pickle
import random
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import psutil

from benchmarks.startup import engine_megabytes
from pysr_like import PySRRegressor
from pysr_like.engine import Engine
from pysr_like.run import load_checkpoint
from pysr_like.run.loop import Loop

SLOW_LOSS = """
function slow(tree, dataset, options)
    isfile("be_slow") && Libc.systemsleep(1)
    values, ok = eval_tree_array(tree, dataset.X, options)
    return ok ? sum(abs2, values .- dataset.y) / dataset.n : Inf
end
"""


def table(rows: int = 200) -> tuple[np.ndarray, np.ndarray]:
    """Noisy, so that no search of it ends early."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 5))
    return X, np.cos(2 * X[:, 0]) * X[:, 1] + X[:, 2] ** 2 + 0.1 * rng.normal(size=rows)


def regressor(**options: Any) -> PySRRegressor:
    defaults = {"unary_operators": ["cos", "exp"], "niterations": 10**9, "random_state": 0}
    return PySRRegressor(progress=False, verbosity=0, **defaults | options)


def seconds_to_fit(model: PySRRegressor, X: np.ndarray, y: np.ndarray) -> float:
    start = time.perf_counter()
    model.fit(X, y)
    return time.perf_counter() - start


@contextlib.contextmanager
def timed(owner: type, method: str) -> Iterator[list[float]]:
    """The duration of each call of a method."""
    real, durations = getattr(owner, method), []

    def wrapper(*arguments: Any, **keywords: Any) -> Any:
        start = time.perf_counter()
        result = real(*arguments, **keywords)
        durations.append(time.perf_counter() - start)
        return result

    with mock.patch.object(owner, method, wrapper):
        yield durations


def saving() -> None:
    from pysr_like.run.folder import RunFolder

    with timed(Loop, "_collect") as fetching, timed(RunFolder, "save") as writing:
        total = seconds_to_fit(regressor(timeout_in_seconds=20, run_id="saving"), *table())
    size = Path("outputs/saving/checkpoint.bin").stat().st_size
    share = (sum(fetching) + sum(writing)) / total
    print(f"{len(writing)} saves in {total:.0f} s: {share:.2%} of the run, {size / 1e3:.0f} kB")


def interrupt() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    for rows in (200, 10**6, 10**7):
        X, y = table(rows)
        model, sent = regressor(), []

        def press_ctrl_c(sent: list[float] = sent) -> None:
            sent.append(time.perf_counter())
            os.kill(os.getpid(), signal.SIGINT)

        threading.Timer(5, press_ctrl_c).start()
        model.fit(X, y)
        print(f"Ctrl-C, {rows:,} rows: fit returned in {time.perf_counter() - sent[0]:.2f} s")


def limits() -> None:
    for rows in (10**6, 10**7):
        regressor(niterations=0).fit(*table())  # A large fit's engine may have to be replaced.
        seconds = seconds_to_fit(regressor(timeout_in_seconds=5), *table(rows))
        print(f"5 s limit, {rows:,} rows: fit took {seconds:.2f} s")
    regressor(loss_function=SLOW_LOSS, niterations=1).fit(*table())
    Path("be_slow").touch()
    seconds = seconds_to_fit(regressor(loss_function=SLOW_LOSS, timeout_in_seconds=5), *table())
    print(f"5 s limit, a loss that takes a second: fit took {seconds:.2f} s")


def kills(count: int = 50) -> None:
    source = (
        "from benchmarks.long_runs import regressor, table; from pysr_like.run import loop\n"
        "loop.FIRST_SAVE_SECONDS, loop.SAVE_EVERY_SECONDS, loop.SAVING_SHARE = 0, 0, 1\n"
        "regressor(run_id='killed{}').fit(*table())"
    )
    variables = os.environ | {"PYTHONPATH": str(Path(__file__).resolve().parents[1])}
    rng, engines, loaded = random.Random(0), [], 0
    for trial in range(count):
        folder = Path(f"outputs/killed{trial}")
        with subprocess.Popen([sys.executable, "-c", source.format(trial)], env=variables) as fit:
            while not (folder / "checkpoint.bin").exists() and fit.poll() is None:
                time.sleep(0.01)
            time.sleep(rng.uniform(0, 0.3))
            engines += psutil.Process(fit.pid).children()
            fit.kill()
        loaded += load_checkpoint(folder) is not None
    time.sleep(1)
    left = sum(e.is_running() and e.status() != psutil.STATUS_ZOMBIE for e in engines)
    print(f"kill -9, saving at every step: {loaded} of {count} load; {left} engines left behind")


def memory(minutes: float) -> None:
    model = regressor(timeout_in_seconds=60 * minutes)
    fit, sizes = threading.Thread(target=model.fit, args=table()), []
    fit.start()
    while fit.is_alive():
        sizes.append((engine_megabytes(), psutil.Process().memory_info().rss / 1e6))
        fit.join(1)
    for name, series in zip(("engine", "Python"), np.transpose(sizes), strict=True):
        peaks = ", ".join(f"{part.max():.0f}" for part in np.array_split(series, 4))
        print(f"memory over {minutes:g} min, {name}: {peaks} MB at most in each quarter")


def operators(fits: int = 500) -> None:
    sizes = []
    for number in range(fits):
        definition = f"shifted{number}(x) = x * x + {number}"
        regressor(unary_operators=[definition], niterations=1, temp_equation_file=True).fit(
            *table()
        )
        sizes.append(engine_megabytes())
    peaks = ", ".join(f"{part.max():.0f}" for part in np.array_split(np.array(sizes), 4))
    print(f"{fits} fits, each with a new operator: {peaks} MB at most in each quarter")


def dask() -> None:
    on_two_workers(iterations=200, cycles=380)
    on_two_workers(iterations=40, cycles=1900)


def on_two_workers(iterations: int, cycles: int) -> None:
    from distributed import Client

    from pysr_like.run.cluster import ClusterSteps
    from pysr_like.run.worker_pool import WorkerPool

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    budget = {"niterations": iterations, "ncycles_per_iteration": cycles}
    regressor(niterations=2).fit(*table())
    local = seconds_to_fit(regressor(**budget), *table())
    with Client(n_workers=2, threads_per_worker=1, **options):
        regressor(timeout_in_seconds=3, parallelism="dask").fit(*table())
        model = regressor(**budget, parallelism="dask")
        with timed(ClusterSteps, "step") as steps, timed(Engine, "request") as merging:
            cpu = time.process_time()
            shared = seconds_to_fit(model, *table())
            # This process holds the client and the scheduler, and its engine merges the finds.
            coordinating = time.process_time() - cpu + sum(merging)

        ask, traffic = WorkerPool.ask, []

        def weighed(pool: WorkerPool, *request: Any, **keywords: Any) -> Any:
            replies = ask(pool, *request, **keywords)
            traffic.append(len(pickle.dumps(request)) * len(replies) + len(pickle.dumps(replies)))
            return replies

        with mock.patch.object(WorkerPool, "ask", weighed):
            model.set_params(niterations=20).fit(*table())
    print(f"Two one-thread workers, {cycles} cycles: {local / shared:.0%} of the two-thread rate")
    print(
        f"per step: {1e3 * np.mean(steps):.1f} ms, of which the coordinator takes "
        f"{1e3 * coordinating / len(steps):.1f} ms; "
        f"{sum(traffic) / 20 / 1e3:.1f} kB travel"
    )


def main() -> None:
    parts = {f.__name__: f for f in (saving, interrupt, limits, kills, memory, operators, dask)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--minutes", type=float, default=20, help="of the search in `memory`")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        regressor(niterations=2).fit(*table())
        for name in arguments.parts:
            memory(arguments.minutes) if name == "memory" else parts[name]()


if __name__ == "__main__":
    main()
