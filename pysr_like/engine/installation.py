"""Finds or installs Julia and PythonCall, compiles our Julia packages, and remembers both."""

from __future__ import annotations

import dataclasses
import importlib.util
import json
import os
import sys
import zlib
from pathlib import Path

import platformdirs

from . import without_registry
from .commands import announce, run
from .errors import EngineError

CACHE = platformdirs.user_cache_path("pysr_like")

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has the Julia code inside the package; a checkout has it alongside.
JULIA_CODE = _PACKAGE / "julia" if (_PACKAGE / "julia").is_dir() else _PACKAGE.parent / "julia"

_ASK_JULIACALL = (
    "import juliacall as j; print('', j.CONFIG['exepath'], j.CONFIG['project'], sep='\\0')"
)


@dataclasses.dataclass(frozen=True)
class Installation:
    executable: str
    version: str
    library: str
    bindir: str
    project: str
    # The folder that holds PythonCall when Julia's registry is out of reach, else None.
    pythoncall: str | None
    # A fingerprint of the Julia code as last compiled.
    compiled: str | None = None

    @classmethod
    def of(cls, executable: str, project: str, pythoncall: str | None) -> Installation:
        return cls(executable, *without_registry.describe_julia(executable), project, pythoncall)

    def exists(self) -> bool:
        paths = (self.executable, self.library, self.project, self.pythoncall)
        return all(os.path.exists(path) for path in paths if path)

    def environment(self, threads: int = 1) -> dict[str, str]:
        """The variables under which Julia, bare or in juliacall, finds all the packages."""
        # A package must come after those it depends on. An empty entry means Julia's defaults.
        load_path = [JULIA_CODE, JULIA_CODE / "bridge", os.environ.get("JULIA_LOAD_PATH", "")]
        variables = dict(os.environ)
        if self.pythoncall:
            load_path = [JULIA_CODE / "stand_ins", self.pythoncall, *load_path]
            depots = os.environ.get("JULIA_DEPOT_PATH") or f"{Path.home() / '.julia'}{os.pathsep}"
            variables["JULIA_DEPOT_PATH"] = f"{CACHE / 'depot'}{os.pathsep}{depots}"
        # From 1.12, Julia adds an interactive thread unless told not to.
        no_interactive = "" if self.version.startswith(("1.10.", "1.11.")) else ",0"
        return variables | {
            "JULIA_LOAD_PATH": os.pathsep.join(map(str, load_path)),
            "JULIA_PROJECT": self.project,
            "OPENBLAS_NUM_THREADS": "1",
            "PYTHON_JULIACALL_BINDIR": self.bindir,
            "PYTHON_JULIACALL_EXE": self.executable,
            "PYTHON_JULIACALL_HANDLE_SIGNALS": "yes",
            "PYTHON_JULIACALL_LIB": self.library,
            "PYTHON_JULIACALL_PROJECT": self.project,
            "PYTHON_JULIACALL_STARTUP_FILE": "no",
            "PYTHON_JULIACALL_THREADS": f"{threads}{no_interactive}",
        }


def installation(again: bool = False) -> Installation:
    """The installation to run engines from, set up first if need be."""
    juliacall = importlib.util.find_spec("juliacall")
    assert juliacall and juliacall.origin, "juliacall is not installed"
    home = CACHE / "environments" / _fingerprint([Path(juliacall.origin)], str(JULIA_CODE))
    record = home / "installation.json"
    code = _fingerprint(sorted(JULIA_CODE.glob("**/src/**/*.jl")))
    found = _read(record)
    if found and found.compiled == code and not again:
        return found

    import filelock

    home.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(CACHE / "setup.lock"):
        # Another process may have done the work while this one waited.
        found = (None if again else _read(record)) or _write(record, _install(home))
        if found.compiled != code:
            _compile(found)
            found = _write(record, dataclasses.replace(found, compiled=code))
    return found


def _fingerprint(files: list[Path], salt: str = "") -> str:
    stamps = [(str(file), file.stat().st_mtime_ns) for file in files]
    return f"{zlib.crc32(json.dumps([stamps, salt]).encode()):08x}"


def _read(record: Path) -> Installation | None:
    try:
        found = Installation(**json.loads(record.read_text()))
    except (FileNotFoundError, ValueError, TypeError):
        return None
    return found if found.exists() else None


def _write(record: Path, found: Installation) -> Installation:
    record.write_text(json.dumps(dataclasses.asdict(found)))
    return found


def _install(home: Path) -> Installation:
    announce("looking for Julia and PythonCall through juliapkg (first run only)")
    variables = dict(os.environ)
    if not os.access(sys.prefix, os.W_OK):
        # juliapkg would keep its project inside the Python environment.
        variables.setdefault("PYTHON_JULIAPKG_PROJECT", str(home / "juliapkg"))
    try:
        # Only an import shows that it worked: offline, juliapkg succeeds with nothing installed.
        answer = run("load juliacall", sys.executable, "-c", _ASK_JULIACALL, environment=variables)
    except EngineError as error:
        (home / "juliapkg.log").write_text(str(error), encoding="utf-8")
        announce(f"that failed (see {home / 'juliapkg.log'}); using PyPI and conda-forge instead")
        julia = without_registry.get_julia(CACHE)
        return Installation.of(julia, str(home), str(without_registry.get_pythoncall(CACHE)))
    executable, project = answer.rstrip("\n").split("\0")[-2:]
    return Installation.of(executable, project, None)


def _compile(found: Installation) -> None:
    from concurrent.futures import ThreadPoolExecutor, wait

    from tqdm import tqdm

    commands = {
        "compile the search": [
            found.executable,
            "--startup-file=no",
            "-e",
            "import LawSearchBridge",
        ],
        "compile PythonCall": [sys.executable, "-c", "import juliacall"],
    }
    announce(f"compiling for Julia {found.version}, which takes a few minutes")
    with ThreadPoolExecutor() as pool, tqdm(bar_format="{elapsed}", leave=False) as clock:
        jobs = [
            pool.submit(run, purpose, *command, environment=found.environment())
            for purpose, command in commands.items()
        ]
        while wait(jobs, timeout=2).not_done:
            clock.refresh()
    for job in jobs:
        job.result()
    announce("done")
