"""Finds or installs Julia and PythonCall, compiles our Julia packages, and remembers both."""

import dataclasses
import importlib.util
import json
import os
import platform
import sys
from pathlib import Path
lazy from concurrent.futures import ThreadPoolExecutor, wait

lazy from joblib import cpu_count
lazy from tqdm import tqdm

from . import versions, without_registry
from .cache import caches, cpu_type, key_of, locked
from .commands import CommandFailed, run
from .errors import EngineError
from .notices import announce

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has the Julia code inside the package; a checkout has it alongside.
JULIA_CODE = _PACKAGE / "julia" if (_PACKAGE / "julia").is_dir() else _PACKAGE.parent / "julia"

_ASK_JULIACALL = (
    "import juliacall as j; print('', j.CONFIG['exepath'], j.CONFIG['project'], sep='\\0')"
)
# With one of these the user names a Julia, and set-up picks none.
_CHOICES_OF_JULIA = {"PYTHON_JULIAPKG_EXE", "PYTHON_JULIACALL_EXE", "PYTHON_JULIACALL_BINDIR"}
# Each takes memory of its own.
MOST_COMPILING_THREADS = 4


@dataclasses.dataclass(frozen=True)
class Installation:
    version: str
    library: str
    bindir: str
    project: str
    # The folder that holds PythonCall when Julia's registry is out of reach, else None.
    pythoncall: str | None

    @classmethod
    def of(cls, executable: str, project: str, pythoncall: str | None) -> Installation:
        return cls(*without_registry.describe_julia(executable), project, pythoncall)

    @property
    def executable(self) -> str:
        """Not the command that was found, which may be a launcher that later starts another."""
        return os.path.join(self.bindir, "julia")

    def exists(self) -> bool:
        paths = (self.executable, self.library, self.project, self.pythoncall)
        return all(os.path.exists(path) for path in paths if path)

    def environment(self, threads: int = 1) -> dict[str, str]:
        """The variables under which Julia, bare or in juliacall, finds all the packages."""
        # A package must come after those it depends on. An empty entry means Julia's defaults.
        load_path = [JULIA_CODE, JULIA_CODE / "bridge", os.environ.get("JULIA_LOAD_PATH", "")]
        users_depots = os.environ.get("JULIA_DEPOT_PATH") or os.pathsep
        if users_depots.startswith(os.pathsep):
            users_depots = f"{Path.home() / '.julia'}{users_depots}"
        # Packages that the user adds go to the first depot, which all types of CPU must share.
        depots: list[str | Path] = [users_depots, *_compiled_depots()]
        if self.pythoncall:
            load_path = [JULIA_CODE / "stand_ins", self.pythoncall, *load_path]
            depots = [*(cache / "depot" for cache in caches()), *depots]
        # From 1.12, Julia adds an interactive thread unless told not to.
        no_interactive = "" if self.version.startswith(("1.10.", "1.11.")) else ",0"
        return dict(os.environ) | {
            "JULIA_DEPOT_PATH": os.pathsep.join(map(str, depots)),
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
    origin = Path(juliacall.origin)
    name = key_of(platform.machine(), JULIA_CODE, origin, origin.read_bytes())
    try:
        found = _installed(name, again)
        _ensure_compiled(name, found, again)
    except OSError as error:
        raise EngineError(
            f"Set-up failed: {error}. XDG_CACHE_HOME moves its files to another folder."
        ) from error
    return found


def _installed(name: str, again: bool) -> Installation:
    record = Path("environments", name, "installation.json")

    def remembered() -> Installation | None:
        records = [] if again else [cache / record for cache in caches()]
        return next(filter(None, map(_read, records)), None)

    if found := remembered():
        return found
    with locked("setup") as cache:
        # Another process may have done the work while this one waited.
        if not (found := remembered()):
            home = cache / record.parent
            home.mkdir(parents=True, exist_ok=True)
            found = _through_juliapkg(home) or _without_registry(home)
            (cache / record).write_text(json.dumps(dataclasses.asdict(found)))
    return found


def _read(record: Path) -> Installation | None:
    try:
        found = Installation(**json.loads(record.read_text()))
    except OSError, ValueError, TypeError:
        return None
    return found if found.exists() else None


def _through_juliapkg(home: Path) -> Installation | None:
    announce("looking for Julia and PythonCall through juliapkg (first run only)")
    variables = dict(os.environ)
    if not os.access(sys.prefix, os.W_OK):
        # juliapkg would keep its project inside the Python environment.
        variables.setdefault("PYTHON_JULIAPKG_PROJECT", str(home / "juliapkg"))
    try:
        # Only an import shows that it worked: offline, juliapkg succeeds with nothing installed.
        answer = run("load juliacall", sys.executable, "-c", _ASK_JULIACALL, environment=variables)
    except CommandFailed as error:
        (home / "juliapkg.log").write_text(error.output, encoding="utf-8")
        announce(f"that failed (see {home / 'juliapkg.log'})")
        return None
    executable, project = answer.rstrip("\n").split("\0")[-2:]
    found = Installation.of(executable, project, None)
    if versions.is_tested(found.version) or _CHOICES_OF_JULIA & os.environ.keys():
        return found
    announce(f"that gave Julia {found.version}, and the search needs {versions.IN_WORDS}")
    return None


def _without_registry(home: Path) -> Installation:
    announce("using PyPI and conda-forge instead")
    julia = without_registry.get_julia(caches())
    return Installation.of(julia, str(home), str(without_registry.get_pythoncall(caches())))


def _compiled_depots() -> list[Path]:
    """One for each type of CPU, so that none overwrites another's code. This CPU's comes first.

    Julia takes code from any depot if the CPU can run it, which spares most types a compile.
    """
    own = [cache / "compiled" / cpu_type() for cache in caches()]
    others = [depot for cache in caches() for depot in sorted(cache.glob("compiled/*"))]
    return list(dict.fromkeys(own + others))


def _ensure_compiled(name: str, found: Installation, again: bool) -> None:
    sources = sorted(JULIA_CODE.glob("**/src/**/*.jl"))
    code = key_of(repr(found), *sources, *(file.read_bytes() for file in sources))
    stamp = Path("compiled", cpu_type(), name)

    def is_compiled() -> bool:
        stamps = [cache / stamp for cache in caches() if os.path.exists(cache / stamp)]
        return not again and any(file.read_text() == code for file in stamps)

    if is_compiled():
        return
    with locked(f"compile-{name}") as cache:
        if not is_compiled():
            depot = cache / stamp.parent
            depot.mkdir(parents=True, exist_ok=True)
            _compile(found, depot)
            (cache / stamp).write_text(code)


def _compile(found: Installation, depot: Path) -> None:
    commands = {
        "compile the search": [
            found.executable,
            "--startup-file=no",
            "-e",
            "import LawSearchBridge",
        ],
        "compile PythonCall": [sys.executable, "-c", "import juliacall"],
    }
    variables = found.environment()
    # Julia writes to the first depot.
    variables["JULIA_DEPOT_PATH"] = f"{depot}{os.pathsep}{variables['JULIA_DEPOT_PATH']}"
    # By default Julia writes its machine code on half of the cores.
    variables.setdefault("JULIA_IMAGE_THREADS", str(min(cpu_count(), MOST_COMPILING_THREADS)))
    announce(f"compiling for Julia {found.version} on this type of CPU; this can take minutes")
    # With `disable=None`, the clock runs only on a terminal.
    clock = tqdm(bar_format="{elapsed}", leave=False, disable=None if sys.stderr else True)
    with ThreadPoolExecutor() as pool, clock:
        jobs = [
            pool.submit(run, purpose, *command, environment=variables)
            for purpose, command in commands.items()
        ]
        while wait(jobs, timeout=2).not_done:
            clock.refresh()
    for job in jobs:
        job.result()
    announce("set-up is done")
