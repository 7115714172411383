"""What goes wrong with an engine, and how it is told."""

import re
import signal


class EngineError(RuntimeError):
    """Julia could not be set up, or failed to answer a request."""


class EngineLost(EngineError):
    """The engine crashed, exited or had to be ended. The next fit starts a new one."""

    # Whether we ended it, for passing a limit.
    halted = False


class JuliaError(EngineError):
    """Code run through `jl` threw."""


SUSPECT = "The likely source is Julia or Python code given as an operator, loss, hook or template"

# Julia prints `function at file:line` for each frame. The file of user code is its argument.
_USER_FRAME = re.compile(r"^(\S+) at (?:\./)?(?!none:)([^/.\n]+):\d+", re.MULTILINE)


def lost(what_happened: str, dump: str) -> EngineLost:
    """The error for an engine that is gone, given the last of its standard error."""
    frame = _USER_FRAME.search(dump)
    in_python = what_happened.startswith("crashed") and "PythonCall" in dump
    advice = " Put calls of Python inside `PythonCall.GIL.@lock`." if in_python else ""
    if frame:
        function, argument = frame.groups()
        return EngineLost(f"Julia {what_happened} in `{function}`, from {argument}.{advice}")
    last_words = "".join(f"\n  {line}" for line in dump.strip().splitlines()[:15])
    return EngineLost(f"Julia {what_happened}. {SUSPECT}.{advice}{last_words}")


def never_started(what_happened: str, dump: str) -> EngineLost:
    advice = "Try `python -m pysr_like setup --again`."
    return EngineLost(f"Julia {what_happened} while starting. {advice}\n{abridged(dump)}")


def abridged(output: str, most: int = 4000) -> str:
    """Keeps both ends: Julia names the cause first, and Python last."""
    if len(output) <= most:
        return output
    return f"{output[: most // 2]}\n[...]\n{output[-most // 2 :]}"


def how_it_ended(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    if status == -signal.SIGKILL:
        return "was killed, perhaps for using too much memory"
    return f"crashed ({signal.strsignal(-status)})"
