"""Steps shared among Dask workers.

Islands stay on their workers: a step sends out the front and gets back the finds. Now and then the
islands are copied to the local engine. A job depends on nothing but its island and its briefing,
so another worker can rebuild a lost island from that copy by replaying the briefings since.
"""

import contextlib
import itertools
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..engine import Engine
from ..engine.schema import Report, Results, Started, Task
from .connection import ClusterLost
from .stepping import OVERRUN_SECONDS, LocalSteps
from .worker_pool import WorkerPool

# Copying the islands takes at most this share of the run.
COPYING_SHARE = 0.01


@dataclass
class _Placement:
    """Where one output's islands are, and what they have done since they were last copied."""

    output: int
    owners: list[str | None]
    history: list[dict[str, Any]] = field(default_factory=list)
    next_copy: float = 0.0


class ClusterSteps(LocalSteps):
    def __init__(self, engine: Engine, client: Any, journal: Sequence[Any]) -> None:
        super().__init__(engine)
        self._client, self._journal = client, journal
        self._pool: WorkerPool | None = None
        self._placements: list[_Placement] = []
        self._in_mid_step = False

    @property
    def pool(self) -> WorkerPool:
        assert self._pool
        return self._pool

    def start(self, task: Task, seconds: float) -> Started:
        # Workers only search: they neither resume nor judge a front.
        bare = [
            {"y": o["y"], "weights": o["weights"], "state": None, "guesses": []}
            for o in task["outputs"]
        ]
        shared = {"description": task["description"], "X": task["X"], "seed": task["seed"]}
        self._pool = WorkerPool(self._client, self._journal, shared | {"outputs": bare})
        self.pool.refresh()
        started = super().start(task, seconds)
        for output in range(len(bare)):
            count = self.engine.call("count_islands", output=output)
            self._placements.append(_Placement(output, [None] * count))
        self.pool.reserve(max(len(placement.owners) for placement in self._placements))
        began = time.monotonic()
        self.pool.wait_for_a_worker(math.inf)
        started["compiling"] += time.monotonic() - began
        return started

    def step(self, output: int, seconds: float, evaluations: int) -> Report:
        deadline = time.monotonic() + seconds
        placement = self._placements[output]
        self._in_mid_step = True
        if self.pool.refresh():
            self._rebalance()
        elif time.monotonic() > placement.next_copy:
            self._copy_islands(placement, deadline)
        briefing = self.engine.call("briefing", output=output, seconds=seconds)
        job = {"briefing": briefing, "evaluations": evaluations}
        outcomes = self._from_every_island(placement, "jobs", job, deadline, wait=True)
        placement.history.append(job)
        self.pool.note_progress()
        self._in_mid_step = False
        seconds = deadline - time.monotonic()
        return self.engine.call("merge", output=output, outcomes=outcomes or [], seconds=seconds)

    def results(self, output: int, seconds: float) -> Results:
        # After Ctrl-C the workers may be busy, or the cluster gone. The last copy will do.
        if not self._in_mid_step:
            with contextlib.suppress(ClusterLost):
                self._copy_islands(self._placements[output], time.monotonic() + seconds)
        return super().results(output, seconds)

    def failures(self) -> list[str]:
        replies: dict[str, Any] = {}
        # The search is over, so the loss of the cluster no longer matters.
        with contextlib.suppress(ClusterLost):
            everyone: dict[str, list[int]] = {address: [] for address in self.pool.threads}
            replies = self.pool.ask("failures", {}, everyone, patience=OVERRUN_SECONDS)
        return list(itertools.chain(super().failures(), *replies.values()))

    def close(self) -> None:
        if self._pool:
            self._pool.close()
        super().close()

    def _rebalance(self) -> None:
        for placement in self._placements:
            self._copy_islands(placement, math.inf)
            placement.owners = [None] * len(placement.owners)

    def _copy_islands(self, placement: _Placement, deadline: float) -> None:
        began = time.monotonic()
        if placement.history and (
            states := self._from_every_island(placement, "export_islands", {}, deadline)
        ):
            everyone = list(range(len(states)))
            self.engine.call(
                "import_islands", output=placement.output, islands=everyone, states=states
            )
            placement.history.clear()
            placement.next_copy = began + (time.monotonic() - began) / COPYING_SHARE

    def _from_every_island(
        self,
        placement: _Placement,
        name: str,
        fields: dict[str, Any],
        deadline: float,
        wait: bool = False,
    ) -> list[Any] | None:
        """Each island's reply, asking again for those whose worker dies. None if none is left."""
        replies: dict[int, Any] = {}
        while missing := [i for i in range(len(placement.owners)) if i not in replies]:
            if wait:
                self.pool.wait_for_a_worker(deadline)
            if not self.pool.threads:
                return None
            self._assign_islands(placement, missing, deadline)
            shares = self._shares(placement, missing)
            for address, reply in self._ask(placement, name, fields, shares, deadline).items():
                replies.update(zip(shares[address], reply, strict=True))
        return [replies[island] for island in sorted(replies)]

    def _assign_islands(self, placement: _Placement, islands: list[int], deadline: float) -> None:
        """Give each island without a worker to the least loaded, and bring it up to date there."""
        owners, threads = placement.owners, self.pool.threads
        owners[:] = [owner if owner in threads else None for owner in owners]
        unassigned = [island for island in islands if owners[island] is None]
        for island in unassigned:
            owners[island] = min(threads, key=lambda at: (owners.count(at) + 1) / threads[at])
        for address, share in self._shares(placement, unassigned).items():
            states = self.engine.call("export_islands", output=placement.output, islands=share)
            self._ask(placement, "import_islands", {"states": states}, {address: share}, deadline)
        for job in placement.history if unassigned else ():
            self._ask(placement, "jobs", job, self._shares(placement, unassigned), deadline)

    def _shares(self, placement: _Placement, islands: list[int]) -> dict[str, list[int]]:
        shares: dict[str, list[int]] = {}
        for island in islands:
            if (owner := placement.owners[island]) in self.pool.threads:
                shares.setdefault(owner, []).append(island)
        return shares

    def _ask(
        self,
        placement: _Placement,
        name: str,
        fields: dict[str, Any],
        shares: dict[str, list[int]],
        deadline: float,
    ) -> dict[str, Any]:
        seconds = max(0.0, deadline - time.monotonic())
        fields = fields | {"output": placement.output, "seconds": seconds}
        replies = self.pool.ask(name, fields, shares, patience=seconds + OVERRUN_SECONDS)
        # A worker whose engine was lost may come back under its old address, without its islands.
        lost = shares.keys() - replies.keys()
        for other in self._placements if lost else ():
            other.owners[:] = [None if owner in lost else owner for owner in other.owners]
        return replies
