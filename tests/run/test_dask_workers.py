"""Real Dask clusters, on loopback."""

import asyncio
import contextlib
import os
import signal
import threading
import time

import dask
import numpy as np
import pytest
from distributed import Client, LocalCluster

from pysr_like import TypeSpec, jl
from pysr_like.engine import EngineError, EngineLost
from pysr_like.run import connection, worker, worker_pool
from pysr_like.run.cluster import ClusterSteps

ON_LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": "127.0.0.1:0",
    "threads_per_worker": 1,
}


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(n_workers=2, scheduler_kwargs={"dashboard": False}, **ON_LOOPBACK) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture
def new_client():
    """Makes the current client, on a cluster whose workers are threads of this process."""
    # A cluster whose scheduler is gone takes this long to close.
    brief = dask.config.set({"distributed.comm.timeouts.connect": "3s"})
    with brief, contextlib.ExitStack() as stack:

        def make(n_workers, **scheduler):
            cluster = LocalCluster(
                n_workers=n_workers,
                processes=False,
                protocol="tcp://",
                memory_limit=0,
                scheduler_kwargs={"dashboard": False} | scheduler,
                **ON_LOOPBACK,
            )
            return stack.enter_context(Client(stack.enter_context(cluster)))

        yield make


def test_without_a_client_the_error_says_to_make_one(regressor, table):
    with pytest.raises(ValueError, match="Client"):
        regressor(parallelism="dask").fit(*table)


def test_multiprocessing_gives_the_local_front(regressor, table, rows):
    local = regressor().fit(*table)
    assert rows(regressor(parallelism="multiprocessing", procs=2).fit(*table)) == rows(local)


def test_the_wait_for_a_worker_is_announced_and_ends(
    new_client, regressor, table, monkeypatch, capsys
):
    new_client(0)
    monkeypatch.setattr(worker_pool, "FIRST_NOTICE_SECONDS", 0.1)
    monkeypatch.setattr(worker_pool, "NO_WORKER_SECONDS", 1)
    with pytest.raises(EngineError, match=r"no worker for 1 s.*`adapt`"):
        regressor(parallelism="dask").fit(*table)
    assert "waiting up to 1 s for a Dask worker" in capsys.readouterr().err


def test_an_adaptive_cluster_grows_for_a_fit_and_shrinks_after_it(
    new_client, before_step, regressor, table, eventually
):
    def grows(_):
        assert eventually(lambda: len(client.nthreads()) == 2)

    client = new_client(0)
    client.cluster.adapt(minimum=0, maximum=2, interval="100ms")
    before_step({1}, grows)
    regressor(parallelism="dask").fit(*table)
    assert eventually(lambda: not client.cluster.scheduler.tasks and not client.nthreads())


def test_an_idle_timeout_spares_a_fit_and_other_tasks_get_turns(
    new_client, before_step, regressor, table, monkeypatch
):
    def dawdle(_):
        time.sleep(2.5)
        assert client.submit(abs, -1).result(timeout=30) == 1

    monkeypatch.setattr("pysr_like.run.reservation.TASK_SECONDS", 0.3)
    client = new_client(1, idle_timeout="1s")
    before_step({1}, dawdle)
    assert regressor(parallelism="dask").fit(*table).score(*table) > 0


def test_a_fit_shows_as_tasks_that_end_with_it(
    new_client, before_step, regressor, table, eventually
):
    def is_shown(_):
        assert eventually(lambda: len(client.cluster.scheduler.tasks) > 16 and state.executing)

    client = new_client(1)
    state = client.cluster.workers[0].state
    before_step({1}, is_shown)
    regressor(parallelism="dask").fit(*table)
    assert not state.executing


@pytest.mark.parametrize("what_goes", ["scheduler", "client", "workers"])
def test_the_front_outlives_the_cluster(
    new_client, before_step, regressor, table, monkeypatch, what_goes
):
    client = new_client(1)
    ends = {
        "scheduler": lambda _: client.cluster.sync(client.cluster.scheduler.close),
        "client": lambda _: client.close(),
        "workers": lambda _: client.cluster.scale(0),
    }
    monkeypatch.setattr(worker_pool, "NO_WORKER_SECONDS", 0.5)
    before_step({3}, ends[what_goes])
    model = regressor(niterations=10**9, parallelism="dask")
    with pytest.raises(EngineError, match="Dask cluster"):
        model.fit(*table)
    before = model.equations_.loss.min()
    assert before < np.var(table[1]) / 2
    model.set_params(parallelism=None, warm_start=True, niterations=1).fit(*table)
    assert model.equations_.loss.min() <= before


def test_a_scheduler_that_stops_answering_ends_the_fit(
    new_client, before_step, regressor, table, monkeypatch
):
    async def never(*_, **__):
        await asyncio.sleep(600)

    def freeze(steps):
        steps.pool._connection._timeout = 0.5
        client.run = client.nthreads = never

    client = new_client(1)
    monkeypatch.setattr(connection, "PING_SECONDS", 0.2)
    before_step({2}, freeze)
    with pytest.raises(EngineError, match="stopped answering"):
        regressor(parallelism="dask").fit(*table)


def test_connections_that_break_while_the_scheduler_lives_change_nothing(
    new_client, before_step, regressor, table, rows, monkeypatch
):
    def break_once(name):
        def broken(*_, **__):
            delattr(client, name)
            raise BrokenPipeError

        setattr(client, name, broken)

    def disconnect(_):
        break_once("run")
        break_once("nthreads")
        client.loop.add_callback(client.scheduler_comm.comm.abort)

    client = new_client(1)
    monkeypatch.setattr(worker, "CHECK_CLIENT_SECONDS", 0.3)
    before_step({1}, disconnect)
    model = regressor(parallelism="dask", niterations=12).fit(*table)
    assert not {"run", "nthreads"} & vars(client).keys()
    assert rows(model) == rows(regressor(niterations=12).fit(*table))


def test_workers_that_never_last_a_step_are_not_tried_for_ever(
    new_client, regressor, table, monkeypatch
):
    def reset(*_):
        raise ConnectionResetError("gone")

    new_client(1)
    monkeypatch.setattr(worker._Search, "request", reset)
    with pytest.raises(EngineError, match="memory or wall time"):
        regressor(parallelism="dask").fit(*table)


@pytest.mark.slow
def test_engines_that_are_all_signalled_at_once_are_replaced(
    new_client, before_step, regressor, table, rows, monkeypatch, eventually
):
    def signal_all(steps):
        assert eventually(lambda: (steps.pool.refresh(), len(steps.pool.threads) == 3)[1])
        steps._rebalance()
        for session in worker._sessions.values():
            os.kill(session.search._engine.pid, signal.SIGTERM)

    new_client(3)
    monkeypatch.setattr(worker, "_sessions", {})
    before_step({1}, signal_all)
    assert rows(regressor(parallelism="dask").fit(*table)) == rows(regressor().fit(*table))


def test_a_table_travels_in_pieces(new_client, regressor, table, rows, monkeypatch):
    def run(function, *arguments, **keywords):
        if function is worker.receive_task:
            sizes.append(len(arguments[1]))
        return real_run(function, *arguments, **keywords)

    client = new_client(1)
    real_run, sizes = client.run, []
    monkeypatch.setattr(client, "run", run)
    monkeypatch.setattr(worker_pool, "PIECE_BYTES", 500)
    assert rows(regressor(parallelism="dask").fit(*table)) == rows(regressor().fit(*table))
    assert max(sizes) == 500 < table[0].nbytes < sum(sizes)


def test_a_worker_frees_its_engine_when_the_client_vanishes(
    new_client, before_step, regressor, table, monkeypatch, eventually
):
    def vanish(_):
        time.sleep(0.3)
        assert worker._sessions
        client.close()

    client = new_client(1)
    monkeypatch.setattr(worker, "CHECK_CLIENT_SECONDS", 0.1)
    monkeypatch.setattr(worker, "_sessions", {})
    before_step({1}, vanish)
    with pytest.raises(EngineError):
        regressor(parallelism="dask").fit(*table)
    assert eventually(lambda: not worker._sessions)


def test_a_killed_worker_and_its_replacement_change_nothing(
    client, regressor, table, rows, monkeypatch
):
    real_step, owners = ClusterSteps.step, []

    def step(self, *arguments):
        if len(owners) in (0, 7):
            # The nanny replaces the dead worker, and the new one joins late.
            while len(self.pool.threads) < 2:
                time.sleep(0.05)
                if self.pool.refresh():
                    self._rebalance()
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


def test_workers_follow_the_noise_as_threads_do(client, regressor):
    rng = np.random.default_rng(0)
    X = np.exp(rng.uniform(0, 4, (100, 2)))
    y = 2.3 * X[:, 0] / X[:, 1] * (1 + 0.02 * rng.normal(size=100) + 9 * (np.arange(100) == 7))
    local, shared = (
        regressor(niterations=5, parallelism=way).fit(X, y) for way in ("multithreading", "dask")
    )
    assert shared.noise_ == "relative+robust"
    assert repr(shared) == repr(local)


def test_workers_fit_levels_as_threads_do(client, regressor):
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.uniform(0, 4, 40), np.arange(40) % 4])
    y = (1 + X[:, 1]) * X[:, 0] + 0.05 * rng.normal(size=40)
    local, shared = (
        regressor(niterations=3, categorical_features=[1], parallelism=way).fit(X, y)
        for way in ("multithreading", "dask")
    )
    assert "[x1]" in shared.get_best()["equation"]
    assert repr(shared) == repr(local)


def test_a_python_loss_reaches_the_workers(client, regressor, table):
    X, y = table
    model = regressor(
        parallelism="dask", max_evals=500, elementwise_loss=lambda a, b: np.abs(a - b)
    )
    model.fit(X, y)
    assert model.get_best().loss == pytest.approx(np.mean(np.abs(model.predict(X) - y)))


def test_ctrl_c_on_a_cluster_keeps_the_front_and_frees_the_workers(
    client, before_step, regressor, table
):
    before_step({2}, lambda _: threading.Timer(0.02, os.kill, (os.getpid(), signal.SIGINT)).start())
    model = regressor(niterations=10**9, parallelism="dask").fit(*table)
    assert model.interrupted_
    assert model.score(*table) > 0
    assert not model.set_params(niterations=1, warm_start=True).fit(*table).interrupted_


@pytest.mark.slow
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
