"""Steps taken by one engine on this machine."""

from typing import Any

from ..engine import Engine

Report = dict[str, Any]

# An engine that is still busy this long after the time limit is taken to be in an endless loop.
OVERRUN_SECONDS = 25.0


class LocalSteps:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def start(self, task: dict[str, Any], seconds: float) -> Report:
        """Make the searches. Gives "reports", and "compiling": seconds that do not count."""
        fields = task | {"seconds": seconds}
        return self.engine.request("start", fields, patience=seconds + OVERRUN_SECONDS)

    def step(self, output: int, seconds: float, evaluations: int) -> Report:
        fields = {"output": output, "seconds": seconds, "evaluations": evaluations}
        return self.engine.request("step", fields, patience=seconds + OVERRUN_SECONDS)

    def results(self, output: int, seconds: float) -> Report:
        """Gives "front" and "state"."""
        return self.engine.request(
            "results", {"output": output}, patience=seconds + OVERRUN_SECONDS
        )

    def failures(self) -> list[str]:
        """A message for each piece of user code that threw on some candidates."""
        return self.engine.call("failures")

    def close(self) -> None:
        if self.engine.alive:
            self.engine.call("finish")
