"""Set-up, with scripts in place of the slow programs that it runs."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pysr_like.engine import EngineError, without_registry
from pysr_like.engine import installation as set_up
from pysr_like.engine.installation import installation

# Runs real set-up logic in an empty cache, with the downloads and the compiling cut short.
FIRST_RUN = """
import os, sys, time
from pysr_like.engine import installation as module, without_registry

def download(version, folder):
    print("download", flush=True)
    folder.mkdir()
    (folder / "half").touch()
    if os.getenv("KILLED_IN") == "download":
        os.kill(os.getpid(), 9)
    time.sleep(0.5)
    (folder / "half").rename(folder / "whole")

def compile(found):
    print("compile", flush=True)
    if os.getenv("KILLED_IN") == "compile":
        os.kill(os.getpid(), 9)

without_registry._download_pythoncall, module._compile = download, compile
module._ASK_JULIACALL = "raise SystemExit('out of reach')"
print(*os.listdir(module.installation().pythoncall))
"""


@pytest.fixture
def first_run(tmp_path, monkeypatch):
    real = installation()
    monkeypatch.setenv("PATH", real.bindir, prepend=":")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return lambda: subprocess.Popen(
        [sys.executable, "-c", FIRST_RUN], stdout=subprocess.PIPE, text=True
    )


def steps_of(process):
    return process.communicate()[0].split()


def test_two_first_runs_at_once_do_the_work_once(first_run):
    runs = [first_run(), first_run()]
    assert sorted(map(steps_of, runs)) == [["download", "compile", "whole"], ["whole"]]


def test_the_next_run_repairs_a_killed_one(first_run, monkeypatch):
    monkeypatch.setenv("KILLED_IN", "download")
    assert steps_of(first_run()) == ["download"]
    monkeypatch.setenv("KILLED_IN", "compile")
    assert steps_of(first_run()) == ["download", "compile"]
    monkeypatch.delenv("KILLED_IN")
    assert steps_of(first_run()) == ["compile", "whole"]


def test_a_damaged_record_or_a_deleted_folder_is_repaired(first_run, tmp_path):
    steps_of(first_run())
    [record] = tmp_path.glob("**/installation.json")
    record.write_text(record.read_text()[:20])
    assert steps_of(first_run()) == ["compile", "whole"]
    shutil.rmtree(next(tmp_path.glob("**/whole")).parent)
    assert steps_of(first_run()) == ["download", "compile", "whole"]


def test_a_juliacall_that_already_works_is_used_as_it_is(tmp_path, run_python):
    source = """
    from pysr_like.engine import installation, jl
    print(installation.installation().pythoncall, jl.seval("1 + 1"))
    """
    working = installation().environment() | {"XDG_CACHE_HOME": str(tmp_path)}
    assert run_python(source, **working) == "None 2\n"


def script(folder, name, body):
    (folder / name).write_text(f"#!/bin/sh\n{body}\n")
    (folder / name).chmod(0o755)


def test_conda_is_asked_once_when_the_julia_on_path_is_too_old(tmp_path, monkeypatch):
    script(tmp_path, "julia", "printf false")
    script(tmp_path, "mamba", f'echo "$@" >> calls; {shutil.which("mkdir")} -p "$3/bin"')
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "cache").mkdir()
    assert len({without_registry.get_julia(tmp_path / "cache") for _ in range(2)}) == 1
    [call] = Path("calls").read_text().splitlines()
    assert call.endswith("--channel conda-forge julia>=1.10.3,<1.13")


def test_with_no_way_to_get_julia_the_error_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(EngineError, match="micromamba"):
        without_registry.get_julia(tmp_path)


def test_a_read_only_environment_sends_juliapkg_to_the_cache(tmp_path, monkeypatch):
    julia = installation().executable
    stand_in = f"import os; print('', {julia!r}, os.environ['PYTHON_JULIAPKG_PROJECT'], sep=chr(0))"
    monkeypatch.setattr(set_up, "_ASK_JULIACALL", stand_in)
    monkeypatch.setattr(os, "access", lambda *_: False)
    monkeypatch.delenv("PYTHON_JULIAPKG_PROJECT", raising=False)
    assert set_up._install(tmp_path).project == str(tmp_path / "juliapkg")


def test_a_first_fit_does_not_compile_the_search_again(run_python):
    """It would if loading PythonCall made the precompiled code invalid."""
    source = """
    from pysr_like import PySRRegressor
    PySRRegressor(niterations=1).fit([[1], [2], [3], [5]], [2, 5, 10, 26])
    """
    run_python(source, PYTHON_JULIACALL_TRACE_COMPILE="compiled.txt")
    compiled = Path("compiled.txt").read_text()
    assert "precompile(" in compiled
    assert not re.findall(r"LawSearchBridge\.(serve|listen|begin_search)\b|run_jobs!", compiled)
