"""Real Dask clusters, on loopback."""

import itertools
import os
import signal
import threading
import time

import dask
import numpy as np
import pytest
from distributed import Client, LocalCluster

from pysr_like import TypeSpec, jl
from pysr_like.engine import EngineLost
from pysr_like.run.cluster import ClusterSteps


@pytest.fixture(scope="module")
def client():
    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


def test_without_a_client_the_error_says_to_make_one(regressor, table):
    with pytest.raises(ValueError, match="Client"):
        regressor(parallelism="dask").fit(*table)


def test_multiprocessing_gives_the_local_front(regressor, table, rows):
    local = regressor().fit(*table)
    assert rows(regressor(parallelism="multiprocessing", procs=2).fit(*table)) == rows(local)


def test_slurm_goes_through_sbatch(regressor, table, rows, tmp_path, monkeypatch):
    programs = {
        "sbatch": 'cp "$1" job.sh; setsid bash job.sh >job.log 2>&1 & echo "Job $!"',
        "scancel": 'kill -- "-$1"',
    }
    for name, body in programs.items():
        (tmp_path / name).write_text(f"#!/bin/bash\n{body}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    on_loopback = {
        "scheduler-options": {"host": "127.0.0.1"},
        "worker-extra-args": ["--host", "127.0.0.1"],
    }
    with dask.config.set({f"jobqueue.slurm.{key}": value for key, value in on_loopback.items()}):
        model = regressor(cluster_manager="slurm", procs=1, parallelism="multiprocessing").fit(
            *table
        )
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert "#SBATCH" in (tmp_path / "job.sh").read_text()
    assert rows(model) == rows(regressor().fit(*table))


def test_a_killed_worker_and_its_replacement_change_nothing(
    client, regressor, table, rows, monkeypatch
):
    real_step, owners = ClusterSteps.step, []

    def step(self, *arguments):
        if len(owners) in (0, 7):
            # The nanny replaces the dead worker, and the new one joins late.
            while len(self.crew.threads) < 2:
                time.sleep(0.05)
                if self.crew.muster():
                    self._share_afresh()
        if len(owners) == 4:
            [pid] = client.run(os.getpid, workers=[min(owners[-1])]).values()
            threading.Timer(0.01, os.kill, (pid, signal.SIGKILL)).start()
        report = real_step(self, *arguments)
        owners.append(set(self._placements[0].owners))
        return report

    monkeypatch.setattr(ClusterSteps, "step", step)
    model = regressor(niterations=9, parallelism="dask").fit(*table)
    assert [len(owners[index]) for index in (3, 6, 8)] == [2, 1, 2]
    assert owners[3] != owners[8]
    assert rows(model) == rows(regressor(niterations=9).fit(*table))
    # The islands came home too, so the search goes on as a local one would.
    model.set_params(parallelism="multithreading", warm_start=True, niterations=3).fit(*table)
    assert rows(model) == rows(regressor(niterations=12).fit(*table))


def test_a_custom_type_and_jl_definitions_reach_the_workers(client, regressor, rows):
    jl.seval("wrapped(n) = mod(n, 13)")
    spec = TypeSpec(
        "Hour",
        fields={"n": "Int"},
        sample="rng -> Hour(rand(rng, 0:12))",
        mutate="(rng, hour, temperature) -> Hour(rand(rng, 0:12))",
    )
    operators = {2: ["after(a::Hour, b::Hour) = Hour(wrapped(a.n + b.n))"]}
    X, y = [[n] for n in range(13)], [(2 * n + 4) % 13 for n in range(13)]
    model = regressor(type_spec=spec, operators=operators, unary_operators=None, parallelism="dask")
    assert list(model.fit(X, y).predict(X)) == y


def test_a_python_loss_reaches_the_workers(client, regressor, table):
    X, y = table
    model = regressor(
        parallelism="dask", max_evals=500, elementwise_loss=lambda a, b: np.abs(a - b)
    )
    model.fit(X, y)
    assert model.get_best().loss == pytest.approx(np.mean(np.abs(model.predict(X) - y)))


def test_ctrl_c_on_a_cluster_keeps_the_front_and_frees_the_workers(
    client, regressor, table, monkeypatch
):
    real_step, calls = ClusterSteps.step, itertools.count()

    def step(self, *arguments):
        if next(calls) == 2:
            threading.Timer(0.02, os.kill, (os.getpid(), signal.SIGINT)).start()
        return real_step(self, *arguments)

    monkeypatch.setattr(ClusterSteps, "step", step)
    model = regressor(niterations=10**9, parallelism="dask").fit(*table)
    assert model.interrupted_
    assert model.score(*table) > 0
    assert not model.set_params(niterations=1, warm_start=True).fit(*table).interrupted_


def test_user_code_that_ends_every_workers_engine_is_not_tried_for_ever(client, regressor, table):
    client.run(os.chdir, os.path.dirname(os.getcwd()))
    objective = f"""
    function only_works_here(tree, dataset, options)
        tree.degree == 2 && tree.l.degree == 2 && pwd() != "{os.getcwd()}" && exit(3)
        return 1.0
    end
    """
    with pytest.raises(EngineLost, match="status 3"):
        regressor(parallelism="dask", loss_function=objective).fit(*table)
