"""Set-up, with scripts in place of the slow programs that it runs."""

import io
import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from pysr_like.engine import EngineError, cache, commands, process, versions, without_registry
from pysr_like.engine import installation as set_up
from pysr_like.engine.installation import installation

# Runs real set-up logic in an empty cache, with the downloads and the compiling cut short.
FIRST_RUN = """
import os, pathlib, sys, time
from pysr_like.engine import cache, installation as module, without_registry

def download(version, folder):
    print("download", flush=True)
    folder.mkdir()
    (folder / "half").touch()
    if os.getenv("KILLED_IN") == "download":
        os.kill(os.getpid(), 9)
    time.sleep(0.5)
    (folder / "half").rename(folder / "whole")

def compile(found, depot):
    print("compile", flush=True)
    (depot / "code").write_text(str(os.getpid()))
    if os.getenv("KILLED_IN") == "compile":
        os.kill(os.getpid(), 9)

without_registry._download_pythoncall, module._compile = download, compile
module._ASK_JULIACALL = "raise SystemExit('frame, ' * 1000 + 'out of reach')"
module.JULIA_CODE = pathlib.Path("julia").absolute()
if os.getenv("READ_ONLY"):  # Permissions would not stop root.
    os.access = lambda path, mode, real=os.access: path != cache.CACHE and real(path, mode)
print(*os.listdir(module.installation().pythoncall))
"""


@pytest.fixture
def first_run(tmp_path, monkeypatch):
    real = installation()
    monkeypatch.setenv("PATH", real.bindir, prepend=":")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    Path("julia/src").mkdir(parents=True)
    Path("julia/src/code.jl").write_text("1")
    return lambda **variables: subprocess.Popen(
        [sys.executable, "-c", FIRST_RUN],
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        text=True,
    )


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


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
    assert steps_of(first_run()) == ["whole"]
    shutil.rmtree(next(tmp_path.glob("**/whole")).parent)
    assert steps_of(first_run()) == ["download", "compile", "whole"]


def test_the_content_of_the_code_counts_and_its_time_does_not(first_run):
    steps_of(first_run())
    os.utime("julia/src/code.jl", (1, 1))
    assert steps_of(first_run()) == ["whole"]
    Path("julia/src/code.jl").write_text("2")
    os.utime("julia/src/code.jl", (1, 1))
    assert steps_of(first_run()) == ["compile", "whole"]


def test_each_type_of_cpu_keeps_its_own_code(first_run, tmp_path):
    steps_of(first_run())
    before = contents(tmp_path / "cache")
    assert steps_of(first_run(JULIA_CPU_TARGET="another")) == ["compile", "whole"]
    assert steps_of(first_run()) == steps_of(first_run(JULIA_CPU_TARGET="another")) == ["whole"]
    assert before.items() < contents(tmp_path / "cache").items()


def test_the_type_of_a_cpu_is_its_features_and_not_its_clock(monkeypatch):
    def type_of(cpuinfo):
        monkeypatch.setattr(cache, "open", lambda _: io.StringIO(cpuinfo), raising=False)
        return cache.cpu_type()

    first = type_of("cpu MHz: 800\nflags: sse2 avx2\n")
    assert type_of("cpu MHz: 3000\nflags: sse2 avx2\n") == first != type_of("flags: sse2\n")


def test_a_read_only_cache_is_used_and_never_written(first_run, tmp_path):
    steps_of(first_run())
    before = contents(tmp_path / "cache")
    read_only = {"READ_ONLY": "yes", "TMPDIR": str(tmp_path)}
    assert steps_of(first_run(**read_only)) == ["whole"]
    assert steps_of(first_run(**read_only, JULIA_CPU_TARGET="another")) == ["compile", "whole"]
    assert steps_of(first_run(**read_only, JULIA_CPU_TARGET="another")) == ["whole"]
    assert contents(tmp_path / "cache") == before


def test_a_temporary_cache_that_others_can_write_to_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(os, "access", lambda *_: False)
    overlay = cache.caches()[0]
    overlay.mkdir()
    overlay.chmod(0o777)
    with pytest.raises(EngineError, match="open to other users"):
        installation()


def test_a_cache_that_cannot_be_made_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(cache, "CACHE", tmp_path / "file" / "cache")
    with pytest.raises(EngineError, match=r"file/cache.*XDG_CACHE_HOME"):
        installation()


def test_the_log_of_juliapkg_is_whole(first_run, tmp_path):
    steps_of(first_run())
    [log] = tmp_path.glob("**/juliapkg.log")
    assert log.read_text() == "frame, " * 1000 + "out of reach"


def test_a_long_error_keeps_both_ends():
    source = "raise SystemExit('first' + ' frame' * 9000 + ' last')"
    with pytest.raises(EngineError, match=r"(?s)first.{,4100}last$"):
        commands.run("fail", sys.executable, "-c", source)


def test_compiling_writes_to_the_given_depot_and_no_clock_into_a_log(tmp_path, monkeypatch, capsys):
    def run(*_, environment):
        depots.add(environment["JULIA_DEPOT_PATH"].split(":")[0])

    found, depots = installation(), set()
    capsys.readouterr()
    monkeypatch.setattr(set_up, "run", run)
    set_up._compile(found, tmp_path)
    assert depots == {str(tmp_path)}
    assert all(line.startswith("pysr_like: ") for line in capsys.readouterr().err.splitlines())


def test_a_slow_start_is_announced(monkeypatch, capsys):
    monkeypatch.setattr(process, "SLOW_BOOT_SECONDS", 0.1)
    engine = process.Engine(1)
    engine.prepare()
    engine.close()
    assert "Julia is still starting" in capsys.readouterr().err


def test_windows_gets_one_sentence(run_python):
    source = """
    import os
    import numpy, pandas, sklearn.base
    del os.register_at_fork
    try:
        from pysr_like import PySRRegressor
    except ImportError as error:
        print(error)
    """
    assert "Windows" in run_python(source)


def test_pythoncall_is_unpacked_in_its_folder_and_nowhere_else(tmp_path, monkeypatch):
    def unpack(name):
        with tarfile.open(folder / "juliacall-1.tar.gz", "w:gz") as archive:
            archive.addfile(tarfile.TarInfo(name))
        without_registry._download_pythoncall("1", folder)

    (folder := tmp_path / "files").mkdir()
    monkeypatch.setattr(without_registry, "run", lambda *_: "")
    unpack("juliacall-1/src/PythonCall.jl")
    assert {str(file.relative_to(folder)) for file in contents(folder)} == {
        "juliacall-1.tar.gz",
        "PythonCall/src/PythonCall.jl",
    }
    with pytest.raises(tarfile.OutsideDestinationError):
        unpack("juliacall-1/../../outside")
    assert not (tmp_path / "outside").exists()


def test_only_tested_releases_of_julia_are_accepted():
    releases = ["1.9.4", "1.10.2", "1.10.3", "1.10.10", "1.11.7", "1.12.0-rc1", "1.12.5", "1.13.0"]
    assert list(filter(versions.is_tested, releases)) == ["1.10.3", "1.10.10", "1.12.5"]


def test_an_untested_julia_is_taken_only_if_the_user_names_it(tmp_path, monkeypatch):
    script(tmp_path, "julia", r"printf '1.11.7\0library\0bin'")
    monkeypatch.setattr(set_up, "_ASK_JULIACALL", "print('', './julia', 'project', sep=chr(0))")
    for name in set_up._CHOICES_OF_JULIA:
        monkeypatch.delenv(name, raising=False)
    assert set_up._through_juliapkg(tmp_path) is None
    monkeypatch.setenv("PYTHON_JULIAPKG_EXE", "./julia")
    assert set_up._through_juliapkg(tmp_path).version == "1.11.7"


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


def test_conda_is_asked_once_when_the_julia_on_path_is_untested(tmp_path, monkeypatch):
    script(tmp_path, "julia", r"printf '1.11.7\0library\0bin'")
    script(tmp_path, "mamba", f'echo "$@" >> calls; {shutil.which("mkdir")} -p "$3/bin"')
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "cache").mkdir()
    assert len({without_registry.get_julia([tmp_path / "cache"]) for _ in range(2)}) == 1
    [call] = Path("calls").read_text().splitlines()
    assert call.endswith("--channel conda-forge julia>=1.10.3,<1.11|>=1.12.0,<1.13")


def test_with_no_way_to_get_julia_the_error_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(EngineError, match="micromamba"):
        without_registry.get_julia([tmp_path])


def test_a_read_only_environment_sends_juliapkg_to_the_cache(tmp_path, monkeypatch):
    julia = installation().executable
    stand_in = f"import os; print('', {julia!r}, os.environ['PYTHON_JULIAPKG_PROJECT'], sep=chr(0))"
    monkeypatch.setattr(set_up, "_ASK_JULIACALL", stand_in)
    monkeypatch.setattr(os, "access", lambda *_: False)
    monkeypatch.delenv("PYTHON_JULIAPKG_PROJECT", raising=False)
    assert set_up._through_juliapkg(tmp_path).project == str(tmp_path / "juliapkg")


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
