"""Jobs that run Dask workers: submitted to a queue, or started in the present Slurm allocation."""

import asyncio
import contextlib
import os
import shlex
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from ..engine.errors import abridged

STOP_SECONDS = 5.0


class Job(Protocol):
    async def start(self) -> None: ...

    async def cancel(self) -> None: ...

    def ending(self) -> str | None:
        """How the job ended, if it is known to have."""


def _describe(cluster: Any, name: str, first_lines: list[str], **changes: Any) -> Any:
    """dask-jobqueue's job, which knows the user's configuration and the cluster's keys."""
    options = cluster.new_spec["options"] | changes
    options["job_script_prologue"] = first_lines + options["job_script_prologue"]
    address = cluster.scheduler.contact_address or cluster.scheduler.address
    return cluster.job_cls(address, name=name, **options)


class QueuedJob:
    def __init__(self, cluster: Any, name: str, folder: Path) -> None:
        # Until its worker connects, a failed job would look like one that is still in the queue.
        self._marker = folder / name
        on_exit = f"touch {shlex.quote(str(self._marker))}"
        self._job = _describe(cluster, f"{name}-worker", [f"trap {shlex.quote(on_exit)} EXIT"])

    async def start(self) -> None:
        await self._job.start()

    async def cancel(self) -> None:
        await self._job.close()

    def ending(self) -> str | None:
        if not self._marker.exists():
            return None
        return (
            f"job {self._job.job_id} ended before its worker connected. Its output says why, and "
            f"Dask's `jobqueue.{self._job.config_name}.log-directory` sets where that goes."
        )


@dataclass(frozen=True)
class Allocation:
    """The tasks that Slurm has granted to the job that this process is in."""

    tasks: int
    threads: int

    @classmethod
    def present(cls) -> Allocation | None:
        if "SLURM_JOB_ID" not in os.environ:
            return None
        tasks, threads = os.getenv("SLURM_NTASKS"), os.getenv("SLURM_CPUS_PER_TASK")
        if tasks is None:  # Then Slurm runs one task on each node.
            tasks = os.getenv("SLURM_JOB_NUM_NODES")
            threads = threads or os.getenv("SLURM_CPUS_ON_NODE")
        return cls(int(tasks or 1), int(threads or 1))


class AllocationStep:
    """One `srun`, with a worker for each task."""

    def __init__(self, cluster: Any, name: str, folder: Path, allocation: Allocation) -> None:
        job = _describe(cluster, f"{name}-$HOSTNAME.$$", [], cores=allocation.threads)
        self._log = folder / name
        self._command = [
            "srun",
            f"--ntasks={allocation.tasks}",
            f"--cpus-per-task={allocation.threads}",
            "--export=ALL",
            "--kill-on-bad-exit=0",
            *("bash", "-c", job.job_script()),
        ]

    async def start(self) -> None:
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                self._command,
                # This process may itself be a step, whose CPUs srun would wait for.
                env=os.environ | {"SLURM_OVERLAP": "1"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # Ctrl-C is the fit's to handle.
            )

    async def cancel(self) -> None:
        for order in (signal.SIGTERM, signal.SIGKILL):
            if self._process.poll() is None:
                os.killpg(self._process.pid, order)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    await asyncio.to_thread(self._process.wait, STOP_SECONDS)

    def ending(self) -> str | None:
        if (status := self._process.poll()) is None:
            return None
        output = abridged(self._log.read_text(errors="replace").strip())
        return f"srun exited with status {status}:\n{output}"
