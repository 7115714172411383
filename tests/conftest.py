import contextlib
import os
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import psutil
import pytest
from hypothesis import settings

from pysr_like.engine import journalling

ROOT = Path(__file__).resolve().parents[1]

# Tests never contact Julia's servers, and never open a window.
os.environ["PYTHON_JULIAPKG_OFFLINE"] = "yes"
os.environ["MPLBACKEND"] = "Agg"
# Child processes import this checkout.
os.environ["PYTHONPATH"] = os.pathsep.join([str(ROOT), *filter(None, [os.getenv("PYTHONPATH")])])

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    """Fits write a run folder under the working directory."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def with_an_empty_journal():
    """Otherwise every later engine would replay what each test gave to `jl`."""
    yield
    journalling.session.clear()


@pytest.fixture
def run_python():
    """Run source in a new Python, require exit status 0, and return what it printed."""

    def run(source, **variables):
        command = [sys.executable, "-c", textwrap.dedent(source)]
        done = subprocess.run(
            command, env=os.environ | variables, capture_output=True, text=True, timeout=600
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def has_ended():
    """Whether a `psutil.Process` that is not our child ends soon."""

    def wait(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            for _ in range(500):
                if process.status() == psutil.STATUS_ZOMBIE:
                    break
                time.sleep(0.02)
            else:
                return False
        return True

    return wait


def pytest_collection_modifyitems(items):
    """Julia's suite takes minutes, and at the end it would leave the other workers idle."""
    items.sort(key=lambda item: item.path.name != "test_julia.py")


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and so would the fits that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
