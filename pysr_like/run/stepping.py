"""Steps taken by one engine on this machine."""

from ..engine import Engine
from ..engine.schema import Report, Results, Started, Task

# An engine that is still busy this long after the time limit is taken to be in an endless loop.
OVERRUN_SECONDS = 25.0
# The figures of a front on a very large table may honestly take far longer.
RESULTS_SECONDS = 600.0


class LocalSteps:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def start(self, task: Task, seconds: float) -> Started:
        fields = {**task, "seconds": seconds}
        return self.engine.request("start", fields, patience=seconds + OVERRUN_SECONDS)

    def step(self, output: int, seconds: float, evaluations: int) -> Report:
        fields = {"output": output, "seconds": seconds, "evaluations": evaluations}
        return self.engine.request("step", fields, patience=seconds + OVERRUN_SECONDS)

    def results(self, output: int, seconds: float) -> Results:
        """`seconds` bounds the fitting of the front to all rows, but not its figures."""
        fields = {"output": output, "seconds": seconds}
        return self.engine.request("results", fields, patience=seconds + RESULTS_SECONDS)

    def failures(self) -> list[str]:
        """A message for each piece of user code that threw on some candidates."""
        return self.engine.call("failures")

    def close(self) -> None:
        if self.engine.alive:
            self.engine.call("finish")
