"""What is known of one output's search. It lives here, so it outlasts the engine."""

from dataclasses import dataclass, field

from ..engine.schema import Findings, Report, Results, State
from .settings import Rows


@dataclass
class OutputState:
    state: State | None
    # With losses on all rows.
    front: Rows = field(default_factory=list)
    # What was concluded with `front`.
    findings: Findings = field(default_factory=lambda: Findings())
    # The latest equations, whose losses may be those of a sample.
    leaders: Rows = field(default_factory=list)
    finished: bool = False
    # Both count from the start of this fit.
    iterations: float = 0
    evaluations: int = 0
    # On a large table, the losses of the leaders that have had their pass over all rows.
    _scored: set[float] = field(default_factory=set)
    _first: Report | None = None
    # Whether `state` and the figures of `front` are those of the latest step.
    is_current: bool = False

    def note(self, report: Report) -> None:
        self._first = self._first or report
        self.iterations = report["iterations"] - self._first["iterations"]
        self.evaluations = report["evaluations"] - self._first["evaluations"]
        self.finished = report["finished"]
        self.leaders = report.get("leaders", self.leaders)
        if "front" in report:
            self.front = self.leaders = report["front"]
            self.findings = {}
        self.is_current = False

    @property
    def continues(self) -> bool:
        """Whether this fit went on from a saved search of the very same problem."""
        return bool(self._first and self._first.get("continues"))

    def note_results(self, results: Results) -> None:
        if self.leaders is self.front:
            self.leaders = results["front"]
        self.front, self.state = results["front"], results["state"]
        self.findings = results["findings"]
        self._scored = {row["loss"] for row in self.leaders}
        self.is_current = True

    def count_unscored(self) -> int:
        if self.leaders is self.front:
            return 0
        return sum(row["loss"] not in self._scored for row in self.leaders)

    def state_to_resume(self) -> State:
        """The last state, with the equations that must survive if it is outdated or unreadable."""
        state: State = self.state or {"search": None, "fingerprint": None}
        trees = [row["tree"] for row in self.leaders]
        return {**state, "front": trees, "outdated": not self.is_current}
