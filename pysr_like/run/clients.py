"""The Dask client that a fit runs on: the user's, or that of a cluster started for the fit."""

import contextlib
import os
import signal
from collections.abc import Iterator
from typing import Any

from ..engine import default_threads
from .settings import Settings

# PySR's names for job schedulers, and dask-jobqueue's classes.
CLUSTER_MANAGERS = {
    "slurm": "SLURMCluster",
    "pbs": "PBSCluster",
    "lsf": "LSFCluster",
    "sge": "SGECluster",
    "qrsh": "SGECluster",
    "htc": "HTCondorCluster",
}

# The clusters started here use TLS with keys of their own: whoever can connect can run code.
_NO_DASHBOARD = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}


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
    count = settings.procs or default_threads()
    manager = settings.cluster_manager
    with (
        _queued_cluster(manager, count) if manager else _local_cluster(count) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def _local_cluster(count: int) -> Any:
    """Workers that are threads here, each with an engine process.

    That needs no `__main__` guard in the user's script, and leaves nothing behind if it is killed.
    """
    from distributed import LocalCluster

    return LocalCluster(
        n_workers=count,
        threads_per_worker=1,
        processes=False,
        memory_limit=0,
        host="127.0.0.1",
        protocol="tls://",
        security=True,
        dashboard_address=None,
        scheduler_kwargs=_NO_DASHBOARD,
    )


def _queued_cluster(manager: str, count: int) -> Any:
    if manager not in CLUSTER_MANAGERS:
        raise ValueError(
            f"cluster_manager must be one of {', '.join(CLUSTER_MANAGERS)}, not {manager!r}. "
            'For another, make a `distributed.Client` and pass parallelism="dask".'
        )
    import dask

    # Importing this makes Ctrl-C exit Python.
    on_ctrl_c = signal.getsignal(signal.SIGINT)
    import dask_jobqueue

    if signal.getsignal(signal.SIGINT) is not on_ctrl_c:
        signal.signal(signal.SIGINT, on_ctrl_c)
    kind = getattr(dask_jobqueue, CLUSTER_MANAGERS[manager])
    configured = dask.config.get(f"jobqueue.{kind.job_cls.config_name}")
    cluster = kind(
        cores=configured["cores"] or 1,
        memory=configured["memory"] or "4GB",
        processes=1,
        security=True,
        shared_temp_directory=configured["shared-temp-directory"] or os.getcwd(),
        scheduler_options=_NO_DASHBOARD | (configured["scheduler-options"] or {}),
    )
    cluster.scale(jobs=count)
    return cluster
