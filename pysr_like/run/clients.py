"""The Dask client that a fit runs on: the user's, or that of a cluster started for the fit."""

import contextlib
import functools
import os
import signal
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

lazy import dask
lazy from distributed import LocalCluster

from ..engine import default_threads
from ..engine.notices import announce
from .jobs import Allocation, AllocationStep, Job, QueuedJob
from .settings import Settings
from .supervisor import Supervisor
lazy from .encryption import ClusterSecurity

# PySR's names for job schedulers, and dask-jobqueue's classes.
CLUSTER_MANAGERS = {
    "slurm": "SLURMCluster",
    "pbs": "PBSCluster",
    "lsf": "LSFCluster",
    "sge": "SGECluster",
    "qrsh": "SGECluster",
    "htc": "HTCondorCluster",
}

_NO_DASHBOARD = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
# What a job asks for unless Dask is configured otherwise. Only HTCondor knows of `disk`.
_JOB_DEFAULTS = {"cores": 1, "memory": "4GB", "disk": "1GB"}

# By client, for as long as its jobs are kept running.
_supervisors: dict[Any, Supervisor] = {}


@contextlib.contextmanager
def client_for(settings: Settings) -> Iterator[Any]:
    try:
        import distributed
    except ImportError:
        raise ImportError(
            "This `parallelism` needs Dask: install pysr_like's `dask` extra."
        ) from None

    if settings.parallelism == "dask" and not settings.cluster_manager:
        try:
            client = distributed.get_client()
        except ValueError:
            raise ValueError(
                'parallelism="dask" needs a `distributed.Client`: make one first.'
            ) from None
        yield client
        return
    manager, count = settings.cluster_manager, settings.procs or default_threads()
    with (
        _batch_cluster(manager) if manager else _local_cluster(count) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
        _jobs_kept_running(client, settings, count) if manager else contextlib.nullcontext(),
    ):
        yield client


def count_requested_workers(client: Any) -> int:
    """As far as this process knows. Raises ClusterLost if the fit's own jobs cannot start."""
    if client in _supervisors:
        return _supervisors[client].count_jobs()
    return len(getattr(client.cluster, "requested", ()))


def _local_cluster(count: int) -> Any:
    """Workers that are threads here, each with an engine process.

    That needs no `__main__` guard in the user's script, and leaves nothing behind if it is killed.
    """
    return LocalCluster(
        n_workers=count,
        threads_per_worker=1,
        processes=False,
        memory_limit=0,
        host="127.0.0.1",
        protocol="tls://",
        security=ClusterSecurity.temporary(),
        dashboard_address=None,
        scheduler_kwargs=_NO_DASHBOARD,
    )


def _batch_cluster(manager: str) -> Any:
    """A scheduler, and a description of its jobs. None is submitted yet."""
    # Importing this makes Ctrl-C exit Python.
    on_ctrl_c = signal.getsignal(signal.SIGINT)
    import dask_jobqueue

    if signal.getsignal(signal.SIGINT) is not on_ctrl_c:
        signal.signal(signal.SIGINT, on_ctrl_c)
    # If the first import was inside `dask.config.set`, the defaults went when that block ended.
    dask_jobqueue.config.reconfigure()
    kind = getattr(dask_jobqueue, CLUSTER_MANAGERS[manager])
    configured = dask.config.get(f"jobqueue.{kind.job_cls.config_name}")
    sizes = {key: configured[key] or n for key, n in _JOB_DEFAULTS.items() if key in configured}
    shared = configured["shared-temp-directory"] or os.getcwd()
    return kind(
        **sizes,
        processes=1,
        security=ClusterSecurity.temporary(),
        shared_temp_directory=os.path.abspath(os.path.expanduser(os.path.expandvars(shared))),
        scheduler_options=_NO_DASHBOARD | (configured["scheduler-options"] or {}),
        job_script_prologue=list(configured["job-script-prologue"] or ()),
        # The batch system limits memory. Dask would see only the part that is outside the engine.
        worker_extra_args=["--memory-limit", "0", *(configured["worker-extra-args"] or ())],
    )


@contextlib.contextmanager
def _jobs_kept_running(client: Any, settings: Settings, count: int) -> Iterator[None]:
    cluster = client.cluster
    with tempfile.TemporaryDirectory(
        prefix=".pysr_like-jobs-", dir=cluster.shared_temp_directory, ignore_cleanup_errors=True
    ) as folder:
        make_job: Callable[..., Job] = QueuedJob
        if allocation := _allocation_for(settings):
            make_job, count = functools.partial(AllocationStep, allocation=allocation), 1
        _supervisors[client] = Supervisor(
            cluster, lambda name: make_job(cluster, name, Path(folder)), count
        )
        try:
            yield
        finally:
            _supervisors.pop(client).close()


def _allocation_for(settings: Settings) -> Allocation | None:
    """The part of the present Slurm allocation to use, unless it is too small for `procs`."""
    allocation, procs = Allocation.present(), settings.procs
    if settings.cluster_manager != "slurm" or allocation is None:
        return None
    if procs is None:
        return allocation
    if procs > (cpus := allocation.tasks * allocation.threads):
        announce(f"procs={procs} exceeds this Slurm job's CPU count, {cpus}, so jobs are submitted")
        return None
    return Allocation(min(procs, allocation.tasks), allocation.threads)
