"""Jobs of Slurm and HTCondor, whose commands are scripts that start workers on loopback."""

import os
import signal
import sys
from pathlib import Path

import dask
import psutil
import pytest

from pysr_like.engine import EngineError
from pysr_like.run.jobs import Allocation


@pytest.fixture
def batch_system(tmp_path, monkeypatch):
    """Installs Slurm's and HTCondor's commands. Keyword arguments replace their scripts."""
    for name in [name for name in os.environ if name.startswith("SLURM_")]:
        monkeypatch.delenv(name)
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    defaults = {
        "sbatch": 'cp "$1" job.sh; setsid bash job.sh >job.log 2>&1 & echo $! | tee -a submitted',
        "scancel": 'kill -- "-$1"',
        "srun": """
            echo "$1 $2" >> steps; tasks=${1#--ntasks=}
            while [[ $1 == --* ]]; do shift; done
            for _ in $(seq $tasks); do "$@" & done; wait""",
        "condor_submit": 'cp "$1" job.sh; echo "no pool here" >&2; exit 1',
    }

    def install(**scripts):
        for name, body in (defaults | scripts).items():
            (tmp_path / "bin" / name).write_text(f"#!/bin/bash\n{body}\n")
            (tmp_path / "bin" / name).chmod(0o755)

    on_loopback = {
        "scheduler-options": {"host": "127.0.0.1"},
        "worker-extra-args": ["--host", "127.0.0.1", "--no-dashboard"],
    }
    with dask.config.set(
        {
            f"jobqueue.{system}.{key}": value
            for system in ("slurm", "htcondor")
            for key, value in on_loopback.items()
        }
    ):
        yield install


def submitted():
    return [int(job) for job in Path("submitted").read_text().split()]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL], ids=["wall time", "node lost"])
def test_a_job_that_ends_is_submitted_again(
    batch_system, before_step, regressor, table, rows, has_ended, ending
):
    batch_system()
    before_step({2}, lambda _: os.killpg(submitted()[0], ending))
    before_step({3}, lambda _: jobs.append(psutil.Process(submitted()[-1])))
    jobs = []
    with dask.config.set({"distributed.deploy.lost-worker-timeout": "1s"}):
        model = regressor(niterations=5, cluster_manager="slurm", procs=1).fit(*table)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert "#SBATCH" in Path("job.sh").read_text()
    assert len(submitted()) == 2
    assert has_ended(jobs[0])
    assert rows(model) == rows(regressor(niterations=5).fit(*table))


@pytest.mark.slow
def test_a_slurm_allocation_is_used_and_nothing_is_submitted(
    batch_system, before_step, regressor, table, rows, monkeypatch, has_ended, eventually
):
    def note_the_workers(steps):
        assert eventually(lambda: list(steps._client.nthreads().values()) == [3, 3])
        processes.extend(map(psutil.Process, steps._client.run(os.getpid).values()))

    batch_system()
    for name, value in {"JOB_ID": "7", "NTASKS": "2", "CPUS_PER_TASK": "3"}.items():
        monkeypatch.setenv(f"SLURM_{name}", value)
    processes = []
    before_step({0}, note_the_workers)
    model = regressor(cluster_manager="slurm").fit(*table)
    assert Path("steps").read_text() == "--ntasks=2 --cpus-per-task=3\n"
    assert not Path("submitted").exists()
    assert all(map(has_ended, processes))
    assert rows(model) == rows(regressor().fit(*table))


def test_an_allocation_of_whole_nodes_has_a_task_on_each(batch_system, monkeypatch):
    assert Allocation.present() is None
    for name, value in {"JOB_ID": "7", "JOB_NUM_NODES": "2", "CPUS_ON_NODE": "64"}.items():
        monkeypatch.setenv(f"SLURM_{name}", value)
    assert Allocation.present() == Allocation(tasks=2, threads=64)


@pytest.mark.parametrize(("procs", "command"), [(2, "srun"), (3, "sbatch")])
def test_a_refusal_is_passed_on_and_too_small_an_allocation_is_not_used(
    batch_system, regressor, table, monkeypatch, procs, command
):
    refuse = 'echo "$(basename "$0") says no" >&2; exit 1'
    batch_system(srun=refuse, sbatch=refuse)
    monkeypatch.setenv("SLURM_JOB_ID", "7")
    monkeypatch.setenv("SLURM_NTASKS", "2")
    with pytest.raises(EngineError, match=f"{command} says no"):
        regressor(cluster_manager="slurm", procs=procs).fit(*table)


def test_jobs_that_fail_before_their_worker_connects_end_the_fit(batch_system, regressor, table):
    batch_system()
    with (
        dask.config.set({"jobqueue.slurm.python": f"{sys.executable}-elsewhere"}),
        pytest.raises(EngineError, match="ended before its worker connected"),
    ):
        regressor(cluster_manager="slurm", procs=1).fit(*table)
    assert len(submitted()) == 3
    assert not list(Path().glob(".pysr_like*"))


def test_htcondor_jobs_ask_for_disk(batch_system, regressor, table):
    batch_system()
    with pytest.raises(EngineError, match="no pool here"):
        regressor(cluster_manager="htc", procs=1).fit(*table)
    assert "MY.DaskWorkerDisk = 1000000000" in Path("job.sh").read_text()
