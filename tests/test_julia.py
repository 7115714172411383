"""Julia's own test suites, run with the Julia that set-up found."""

import subprocess

import pytest

from pysr_like.engine.installation import JULIA_CODE, installation

SUITES = sorted(JULIA_CODE.glob("**/test/runtests.jl"))


@pytest.mark.parametrize("suite", SUITES, ids=lambda suite: suite.parents[1].name)
def test_suite_passes(suite):
    julia = installation()
    command = [julia.executable, "--startup-file=no", "--threads=2", "--optimize=1", suite]
    done = subprocess.run(command, env=julia.environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
