import os
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

from pysr_like.engine import EngineError, EngineLost, default_threads, jl, journal, lease, pool


def define_request(body):
    jl.seval(f"LawSearchBridge.serve(::Val{{:trial}}, _) = ({body})")


def test_an_engine_is_reused_but_never_shared():
    with lease() as first, lease() as second:
        assert first.pid != second.pid
    with lease() as again:
        assert again.pid in (first.pid, second.pid)


@pytest.mark.parametrize("threads", [1, 3])
def test_julia_has_the_threads_asked_for(threads):
    define_request("Threads.nthreads()")
    with lease(threads, journal()) as engine:
        assert engine.call("trial") == threads
        engine.close()


def test_thread_count_respects_limits(monkeypatch, run_python):
    for name in ("PYTHON_JULIACALL_THREADS", "JULIA_NUM_THREADS"):
        monkeypatch.delenv(name, raising=False)
    source = "from pysr_like.engine import default_threads; print(default_threads())"
    assert run_python(source, OMP_NUM_THREADS="1") == "1\n"
    before = default_threads()
    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # As starting a Dask cluster does.
    assert default_threads() == before
    monkeypatch.setenv("JULIA_NUM_THREADS", "5")
    assert default_threads() == 5


def test_an_engine_killed_while_idle_is_replaced():
    with lease() as engine:
        pass
    os.kill(engine.pid, signal.SIGKILL)
    while engine.alive:
        time.sleep(0.01)
    with lease() as replacement:
        assert replacement.call("echo") == {}


def test_an_engine_that_has_grown_is_retired(monkeypatch):
    with lease() as engine:
        monkeypatch.setattr(pool, "IDLE_MEMORY_LIMIT", engine.memory() / 4)
    with lease() as replacement:
        assert replacement.alive
        assert not engine.alive


def test_a_julia_error_leaves_the_engine_usable():
    with lease() as engine:
        with pytest.raises(EngineError, match="no_such_request"):
            engine.call("no_such_request")
        assert engine.call("echo") == {}


def test_julias_output_reaches_pythons_streams(capsys):
    jl.seval('println("é" ^ 100_000); println(stderr, "careful")')
    assert capsys.readouterr() == ("é" * 100_000 + "\n", "careful\n")


def test_julia_follows_the_working_directory(tmp_path):
    assert jl.pwd() == str(tmp_path)


def test_the_stop_flag_arrives_in_mid_request_and_is_lowered_for_the_next_lease():
    define_request("while !LawSearchBridge.STOP[] sleep(0.01) end; 1")
    with lease(journal=journal()) as engine:
        threading.Timer(0.2, engine.stop).start()
        assert engine.request("trial", {}, patience=60) == 1
    assert jl.seval("LawSearchBridge.STOP[]") is False


def test_running_out_of_patience_ends_the_engine():
    jl.seval("@noinline spin() = while true; time() end")
    define_request("spin()")
    with lease(journal=journal()) as engine, pytest.raises(EngineLost, match="still running"):
        engine.request("trial", {}, patience=1)
    assert not engine.alive


def test_an_engine_ends_with_its_parent_even_in_a_loop_that_holds_the_gil(has_ended):
    source = 'from pysr_like.engine import jl; jl.seval("println(getpid()); while true end")'
    with subprocess.Popen([sys.executable, "-c", source], stdout=subprocess.PIPE) as parent:
        engine = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    assert has_ended(engine)


def test_an_engine_starts_in_a_deleted_folder_with_the_standard_streams_closed(
    run_python, tmp_path
):
    source = f"""
    import os, pathlib
    from pysr_like.engine import jl
    os.mkdir("gone"), os.chdir("gone"), os.rmdir("../gone")
    os.closerange(0, 3)
    pathlib.Path({str(tmp_path / "answer")!r}).write_text(str(jl.seval("println(0); 1 + 1")))
    """
    run_python(source)
    assert (tmp_path / "answer").read_text() == "2"
