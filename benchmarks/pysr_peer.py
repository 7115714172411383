"""Runs inside PySR's own environment: one fit for each line of JSON on standard input."""

import json
import os
import sys
import time

import numpy as np


def main() -> None:
    # Julia prints to standard output and PySR reads standard input, so move off both.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(sys.stderr.fileno(), 1)
    import sympy
    from pysr import PySRRegressor
    from pysr.julia_helpers import init_julia

    # This version has no guarded asin. Defined once, it is compiled once.
    init_julia().eval("safe_asin(x::Float64) = abs(x) <= 1 ? asin(x) : NaN")
    for line in requests:
        request = json.loads(line.replace('"asin"', '"safe_asin"'))
        data = request["data"]
        model = PySRRegressor(
            **request["options"],
            extra_sympy_mappings={"safe_asin": sympy.asin},
            turbo=True,
            precision=64,
            update=False,
            procs=2,
        )
        start = time.perf_counter()
        model.fit(np.array(data.pop("X")), np.array(data.pop("y")), **data)
        seconds = time.perf_counter() - start
        front = model.equations_[["complexity", "equation"]].to_numpy().tolist()
        reply = json.dumps({"front": front, "pick": int(model.get_best().name), "seconds": seconds})
        print(reply.replace("safe_asin", "asin"), file=replies, flush=True)


if __name__ == "__main__":
    main()
