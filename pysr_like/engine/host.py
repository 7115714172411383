"""The engine process: hosts Julia through juliacall and hands its main thread to the bridge.

Run as a script, so that nothing of the package is imported unless user code asks for it.
"""

import contextlib
import ctypes
import fcntl
import os
import pickle
import socket
import sys
import threading
from collections.abc import Callable
from typing import Any


def end_with_parent(lifeline: int) -> None:
    """Have Linux end this process when the parent's end closes, even if the GIL is stuck."""
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def volunteer_for_the_memory_killer() -> None:
    """If the system runs out of memory, it should end the engine and not the user's process."""
    with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "w") as score:
        score.write("1000")


def obey(control: socket.socket, stop: ctypes.c_bool) -> None:
    """Carry out the orders that cannot wait behind a request, until the parent is gone."""
    orders = control.makefile("rb")
    try:
        while True:
            order = pickle.load(orders)
            stop.value = order == "stop"
            if not stop.value:
                folder, sys.path[:] = order
                with contextlib.suppress(OSError):
                    os.chdir(folder)
                control.sendall(b".")
    finally:
        os._exit(0)


def evaluator(library: str) -> Callable[[str], Any]:
    """Julia's evaluator through its C interface.

    That releases the GIL, and spares the seconds PythonCall compiles for on its first call.
    """
    julia = ctypes.CDLL(library)
    julia.jl_eval_string.restype = ctypes.c_void_p

    def evaluate(code: str) -> Any:
        result = julia.jl_eval_string(code.encode())
        if result is None:
            sys.exit(f"Julia failed to run `{code}`.")
        return result

    return evaluate


def main(requests: int, control: int, lifeline: int) -> None:
    del sys.path[0]  # This folder, whose modules must not shadow the user's.
    for descriptor in (requests, control, lifeline):
        os.set_inheritable(descriptor, False)
    end_with_parent(lifeline)
    volunteer_for_the_memory_killer()

    import juliacall

    juliacall.CONFIG["in_engine"] = True  # Here `pysr_like.jl` is the real `Main`.
    evaluate = evaluator(juliacall.CONFIG["libpath"])
    stop = ctypes.c_bool.from_address(evaluate("import LawSearchBridge; LawSearchBridge.STOP"))
    threading.Thread(target=obey, args=(socket.socket(fileno=control), stop), daemon=True).start()
    evaluate("using LawSearchBridge.SymbolicRegression")
    evaluate(f"LawSearchBridge.listen({requests})")
    os._exit(0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
