"""From a new process to an answer, a warm fit, a first custom type, and the engine's memory.

python -m benchmarks.startup [--pysr-env PREFIX]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from benchmarks.methods import THREADS, pysr_environment

# Prints a line after each fit. The first shows when a user would have the answer.
COSINE_LAW = """
import sys, time
import numpy as np
from {package} import PySRRegressor
for seed in range(4):
    X = 2 * np.random.default_rng(seed).normal(size=(100, 5))
    y = 2.5382 * np.cos(X[:, 3]) + X[:, 0] ** 2 - 0.5
    model = PySRRegressor(
        binary_operators=["+", "-", "*", "/"], unary_operators=["cos", "exp"], niterations=10000,
        early_stop_condition=1e-9, timeout_in_seconds=60, progress=False, verbosity=0, {options}
    )
    error = np.mean((model.fit(X, y).predict(X) - y) ** 2)
    print("answer", error < 1e-8, flush=True)
"""

CUSTOM_TYPE = """
from pysr_like import PySRRegressor, TypeSpec
letter = TypeSpec(
    "Letter", fields={"n": "Int"}, sample="rng -> Letter(rand(rng, 0:25))",
    mutate="(rng, letter, temperature) -> Letter(rand(rng, 0:25))",
)
operators = {2: ["add(a, b) = Letter((a.n + b.n) % 26)", "mul(a, b) = Letter(a.n * b.n % 26)"]}
X, y = [[n] for n in range(26)], [(5 * n + 8) % 26 for n in range(26)]
model = PySRRegressor(
    type_spec=letter, operators=operators, elementwise_loss="(a, b) -> Float64(a != b)",
    progress=False, verbosity=0,
)
print("answer", list(model.fit(X, y).predict(X)) == y, flush=True)
"""


def seconds_between_answers(python: str, script: str, **variables: str) -> list[float]:
    """NaN stands for a wrong answer."""
    seconds, last = [], time.perf_counter()
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([python, "-c", script], env=os.environ | variables, **options) as process:
        for line in process.stdout:
            if line.startswith("answer"):
                now = time.perf_counter()
                seconds.append(now - last if "True" in line else np.nan)
                last = now
    if process.returncode:
        sys.exit(f"{python} failed")
    return seconds


def report_cosine_law(name: str, python: str, script: str, repeats: int, **variables: str) -> None:
    runs = np.array([seconds_between_answers(python, script, **variables) for _ in range(repeats)])
    cold, warm = np.median(runs[:, 0]), np.median(runs[:, 1:])
    print(f"{name}, cosine law: new process to answer {cold:.2f} s; warm fit {warm:.3f} s")


def engine_megabytes() -> float:
    return sum(child.memory_info().rss for child in psutil.Process().children()) / 1e6


def report_memory(fits: int = 200) -> None:
    from pysr_like import PySRRegressor

    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(100, 5)), rng.normal(size=100)
    model = PySRRegressor(
        unary_operators=["cos", "exp"], niterations=2, progress=False, verbosity=0
    )
    sizes, engines = [], set()
    for _ in range(fits):
        model.set_params(temp_equation_file=True).fit(X, y)
        sizes.append(engine_megabytes())
        engines.update(child.pid for child in psutil.Process().children())
    print(
        f"engine over {fits} fits: largest {max(sizes[:20]):.0f} MB in the first 20, "
        f"{max(sizes[-20:]):.0f} MB in the last 20; {len(engines)} engine(s) used"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pysr-env", type=Path, help="a conda environment with PySR 0.16.8")
    pysr = parser.parse_args().pysr_env
    subprocess.run([sys.executable, "-m", "pysr_like", "setup"], check=True)
    os.environ["PYTHONPATH"] = str(Path(__file__).resolve().parents[1])
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        ours = COSINE_LAW.format(package="pysr_like", options="")
        report_cosine_law("pysr_like", sys.executable, ours, repeats=3)
        typed = [seconds_between_answers(sys.executable, CUSTOM_TYPE)[0] for _ in range(3)]
        print(f"pysr_like, custom type: new process to answer {statistics.median(typed):.2f} s")
        report_memory()
        if pysr:
            script = COSINE_LAW.format(package="pysr", options="procs=2, update=False")
            variables = pysr_environment(pysr) | {"JULIA_NUM_THREADS": str(THREADS)}
            report_cosine_law("PySR", str(pysr / "bin" / "python"), script, 1, **variables)


if __name__ == "__main__":
    main()
