"""Faults in mid-search. The clocks here only keep a failing test from hanging."""

import itertools
import os
import random
import signal
import subprocess
import sys
import textwrap
import threading
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

from pysr_like import PySRRegressor
from pysr_like.engine import EngineLost, lease
from pysr_like.estimators.fitted import Fitted
from pysr_like.run import load_checkpoint, loop, stepping
from pysr_like.run.folder import RunFolder

ENDLESS = 10**9
CHECKPOINT = Path("outputs/run/checkpoint.bin")

PRELUDE = """
import numpy as np
from pysr_like import PySRRegressor
X = np.random.default_rng(0).normal(size=(60, 3))
y = X[:, 0] * X[:, 1] + np.sin(40 * X[:, 2])
model = PySRRegressor(niterations=2, run_id="run", progress=False, verbosity=0)
"""


def wait_for(path):
    deadline = time.monotonic() + 120
    while not path.exists():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def start(source):
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(source)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True)


def turning_bad(fault):
    """An objective that works until there is a checkpoint, and then runs `fault`."""
    return f"""
    function turning_bad(tree, dataset, options)
        if isfile("{CHECKPOINT}")
            touch("at_fault")
            {fault}
        end
        values, ok = eval_tree_array(tree, dataset.X, options)
        return ok ? sum(abs2, values .- dataset.y) / dataset.n : Inf
    end
    """


@pytest.fixture
def early_checkpoint(monkeypatch):
    monkeypatch.setattr(loop, "FIRST_SAVE_SECONDS", 0)


def assert_front_is_kept(model, X, y):
    last = len(model.equations_) - 1
    assert model.equations_.loss[last] == pytest.approx(np.mean((model.predict(X, last) - y) ** 2))
    assert load_checkpoint("outputs/run").fronts[0][last]["loss"] == model.equations_.loss[last]


def assert_has_figures(model):
    rows = model.fronts_[0].rows
    assert rows and all({"digits", "mdl", "standard_errors"} <= set(row) for row in rows)


def test_ctrl_c_in_a_terminal_returns_the_front_so_far():
    with start("""
    model.set_params(niterations=10**9).fit(X, y)
    print(model.interrupted_, model.score(X, y) > 0)
    print(model.set_params(niterations=1, warm_start=True).fit(X, y).interrupted_)
    """) as process:
        wait_for(CHECKPOINT)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=60)[0] == "True True\nFalse\n"
    assert process.returncode == 0


@pytest.mark.slow
def test_interrupting_a_jupyter_kernel_returns_the_front_so_far(tmp_path):
    from jupyter_client.manager import start_new_kernel

    kernel, client = start_new_kernel()
    try:
        request = client.execute(
            PRELUDE + "model.set_params(niterations=10**9).fit(X, y)",
            user_expressions={"outcome": "model.interrupted_, bool(model.score(X, y) > 0)"},
        )
        wait_for(CHECKPOINT)
        kernel.interrupt_kernel()
        # A kernel that was slow to start has also answered repeated greetings.
        messages = iter(lambda: client.get_shell_msg(timeout=60), None)
        reply = next(m["content"] for m in messages if m["parent_header"]["msg_id"] == request)
        assert reply["user_expressions"]["outcome"]["data"]["text/plain"] == "(True, True)"
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)


def test_kill_9_while_saving_leaves_a_checkpoint_and_no_engine(has_ended):
    with start("""
    from pysr_like.run import loop
    loop.FIRST_SAVE_SECONDS, loop.SAVE_EVERY_SECONDS, loop.SAVING_SHARE = 0, 0, 1
    model.set_params(niterations=10**9).fit(X, y)
    """) as process:
        wait_for(CHECKPOINT)
        engines = psutil.Process(process.pid).children()
        # What is on disk while the process is stopped is what a kill at that moment would leave.
        for _ in range(50):
            process.send_signal(signal.SIGCONT)
            time.sleep(random.Random(_).uniform(0, 0.03))
            process.send_signal(signal.SIGSTOP)
            assert load_checkpoint("outputs/run").fronts[0]
        process.kill()
    assert engines and all(map(has_ended, engines))
    assert len(PySRRegressor.from_file(run_directory="outputs/run").equations_) > 1


def test_the_first_checkpoint_of_a_killed_run_is_a_whole_model():
    with start("model.set_params(niterations=10**9, model_selection='mdl').fit(X, y)") as process:
        wait_for(CHECKPOINT)
        process.kill()
    model = PySRRegressor.from_file("outputs/run")
    assert model.get_best().name == model.equations_["mdl"].argmin()
    assert_has_figures(model)


def test_a_front_that_outlives_its_engine_is_a_whole_model(regressor, table, monkeypatch):
    step, calls = stepping.LocalSteps.step, itertools.count()

    def step_or_die(steps, *arguments):
        if next(calls) == 2:
            os.kill(steps.engine.pid, signal.SIGKILL)
        return step(steps, *arguments)

    monkeypatch.setattr(stepping.LocalSteps, "step", step_or_die)
    model = regressor(niterations=ENDLESS)
    with pytest.raises(EngineLost):
        model.fit(*table)
    assert_front_is_kept(model, *table)
    assert_has_figures(model)


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ("unsafe_store!(Ptr{Int}(8), 1)", "crashed.*turning_bad.*loss_function"),
        ("exit(3)", "exited with status 3.*likely source"),
    ],
    ids=["crash", "exit"],
)
def test_user_code_that_ends_julia(regressor, table, early_checkpoint, fault, complaint):
    # When two threads crash at once, Julia may die before it prints where.
    model = regressor(niterations=ENDLESS, loss_function=turning_bad(fault), parallelism="serial")
    with pytest.raises(EngineLost, match=complaint):
        model.fit(*table)
    assert_front_is_kept(model, *table)
    kept = model.get_best().loss
    model.set_params(niterations=0, loss_function=None, warm_start=True).fit(*table)
    assert model.equations_.loss.min() <= kept * (1 + 1e-6)


def test_user_code_that_eats_memory(regressor, table, early_checkpoint, monkeypatch):
    monkeypatch.setenv("PYSR_LIKE_MEMORY_MB", "1200")
    hoard = "hoard = []; for _ in 1:200 push!(hoard, ones(10^6)) end; sleep(60); print(hoard[1][1])"
    model = regressor(niterations=ENDLESS, loss_function=turning_bad(hoard))
    with pytest.raises(EngineLost, match="memory limit of 1200 MB"):
        model.fit(*table)
    assert_front_is_kept(model, *table)


def test_an_endless_loop_is_cut_after_the_time_limit(
    regressor, table, early_checkpoint, monkeypatch
):
    model = regressor(
        niterations=0, loss_function=turning_bad("while true end"), temp_equation_file=True
    )
    model.fit(*table)  # Compiles, so that the short wait below is enough.
    monkeypatch.setattr(stepping, "OVERRUN_SECONDS", 2.0)
    model.set_params(niterations=ENDLESS, timeout_in_seconds=1.5, temp_equation_file=False)
    with pytest.raises(EngineLost, match="after the time limit"):
        model.fit(*table)
    assert_front_is_kept(model, *table)


def test_an_endless_loop_is_cut_by_ctrl_c(regressor, table, early_checkpoint):
    def interrupt():
        wait_for(Path("at_fault"))
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    model = regressor(niterations=ENDLESS, loss_function=turning_bad("while true end")).fit(*table)
    assert model.interrupted_
    assert_front_is_kept(model, *table)
    with lease() as engine:
        assert engine.call("echo") == {}


@pytest.mark.slow
def test_fits_before_and_after_a_fork(run_python):
    source = """
    import os, sys
    model.set_params(random_state=0)
    before = list(model.fit(X, y).equations_.loss)
    child = os.fork()
    assert list(model.fit(X, y).equations_.loss) == before
    if child:
        assert os.waitpid(child, 0)[1] == 0
        print(list(model.fit(X, y).equations_.loss) == before)
    """
    assert run_python(PRELUDE + textwrap.dedent(source)) == "True\n"


@pytest.mark.slow
def test_a_fit_after_importing_torch(run_python):
    pytest.importorskip("torch")
    assert run_python(f"import torch{PRELUDE}print(model.fit(X, y).score(X, y) > 0)") == "True\n"


@pytest.mark.parametrize("gap", [0.001, 0.03])
def test_a_storm_of_ctrl_c_loses_nothing(regressor, table, early_checkpoint, monkeypatch, gap):
    model, adopt = regressor(niterations=ENDLESS, model_selection="mdl"), Fitted.fronts
    adopting, calm = threading.Event(), threading.Event()

    def storm():
        wait_for(CHECKPOINT)
        while not adopting.wait(gap):
            os.kill(os.getpid(), signal.SIGINT)
        calm.set()

    def adopt_under_fire(*arguments):
        adopting.set()
        calm.wait()
        signal.raise_signal(signal.SIGINT)
        return adopt(*arguments)

    monkeypatch.setattr(Fitted, "fronts", adopt_under_fire)
    threading.Thread(target=storm, daemon=True).start()
    try:
        model.fit(*table)
    except KeyboardInterrupt:
        pytest.fail("Ctrl-C escaped from the fit")
    finally:
        adopting.set()
    assert model.interrupted_ and model.score(*table) > 0
    assert_front_is_kept(model, *table)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize(
    ("owner", "name"),
    [(stepping.LocalSteps, "results"), (stepping.LocalSteps, "close"), (RunFolder, "save")],
)
def test_ctrl_c_as_a_fit_ends_loses_nothing(regressor, table, monkeypatch, owner, name):
    method = getattr(owner, name)

    def interrupted(*arguments):
        signal.raise_signal(signal.SIGINT)
        return method(*arguments)

    monkeypatch.setattr(owner, name, interrupted)
    try:
        assert_front_is_kept(regressor().fit(*table), *table)
    except KeyboardInterrupt:
        pytest.fail("Ctrl-C escaped from the fit")


def test_ctrl_c_before_there_is_a_front_is_raised(regressor, table, monkeypatch):
    monkeypatch.setattr(stepping.LocalSteps, "start", lambda *_: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        regressor().fit(*table)
    assert os.listdir() == []


@pytest.mark.parametrize(
    "spoil",
    [
        "reader, writer = os.pipe(); os.close(reader); os.dup2(writer, 1); os.dup2(writer, 2)",
        "os.closerange(0, 3)",
        "sys.stdout.close(); sys.stderr.close()",
        "sys.stdout = sys.stderr = None",
    ],
)
@pytest.mark.slow
def test_a_fit_needs_no_standard_streams(run_python, spoil):
    source = f"""
    import os, sys
    from pysr_like import jl
    {spoil}
    jl.seval('println("out"); println(stderr, "error")')
    assert model.set_params(progress=True, verbosity=1).fit(X, y).score(X, y) > 0
    """
    run_python(PRELUDE + textwrap.dedent(source))
    assert load_checkpoint("outputs/run").fronts[0]


def test_a_fit_needs_no_working_folder(run_python, tmp_path):
    source = f"""
    import os, warnings
    os.mkdir("gone"); os.chdir("gone"); os.rmdir("../gone")
    with warnings.catch_warnings(record=True) as caught:
        assert model.set_params(use_tracing=True).fit(X, y).score(X, y) > 0
    print(caught[0].message)
    model.set_params(output_directory={str(tmp_path)!r}, use_tracing=False).fit(X, y)
    """
    assert "working folder has been deleted" in run_python(PRELUDE + textwrap.dedent(source))
    assert load_checkpoint("run").fronts[0]
