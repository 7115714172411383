"""The command line: ``python -m pysr_like setup``."""

import argparse
import sys

from .engine import EngineError, lease
from .engine.cache import caches
from .engine.installation import installation


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m pysr_like")
    commands = parser.add_subparsers(dest="command", required=True)
    setup = commands.add_parser("setup", help="get Julia and compile the search ahead of a fit")
    setup.add_argument("--again", action="store_true", help="look for Julia afresh")
    arguments = parser.parse_args()
    try:
        found = installation(again=arguments.again)
        with lease() as engine:
            engine.call("echo")
    except EngineError as error:
        sys.exit(str(error))
    print(f"Julia       {found.version} at {found.executable}")
    print(f"PythonCall  {found.pythoncall or 'from the Julia registry, through juliapkg'}")
    print(f"Cache       {', then '.join(map(str, caches()))}")
    print(f"Threads     {engine.threads}")


if __name__ == "__main__":
    main()
