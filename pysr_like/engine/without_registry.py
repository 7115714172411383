"""Gets Julia and PythonCall where only PyPI and conda-forge are in reach."""

import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from .commands import announce, run
from .errors import EngineError

OLDEST_JULIA, TOO_NEW_JULIA = "1.10.3", "1.13"

_DESCRIBE = (
    r'import Libdl; print(VERSION, "\0", abspath(Libdl.dlpath("libjulia")), "\0", Sys.BINDIR)'
)


def describe_julia(executable: str) -> tuple[str, str, str]:
    """Its version, its library and its folder of programs."""
    options = ["--startup-file=no", "--compile=min"]
    version, library, bindir = run("start Julia", executable, *options, "-e", _DESCRIBE).split("\0")
    return version, library, bindir


def get_julia(cache: Path) -> str:
    """The Julia on PATH if we support it, else conda-forge's."""
    on_path = shutil.which("julia")
    if on_path and _is_supported(on_path):
        return on_path
    return str(_made_once(cache / "julia", _install_julia) / "bin" / "julia")


def get_pythoncall(cache: Path) -> Path:
    """A folder with PythonCall in it, taken from the source distribution of our juliacall."""
    from importlib.metadata import version

    wanted = version("juliacall")
    return _made_once(cache / f"pythoncall-{wanted}", lambda to: _download_pythoncall(wanted, to))


def _is_supported(executable: str) -> bool:
    check = f'print(v"{OLDEST_JULIA}" <= VERSION < v"{TOO_NEW_JULIA}-")'
    try:
        return run("start Julia", executable, "--startup-file=no", "-e", check) == "true"
    except EngineError:
        return False


def _made_once(link: Path, make: Callable[[Path], None]) -> Path:
    """The folder behind `link`, which appears only once `make` has finished.

    Each attempt gets a folder of its own, because a killed one may still be writing.
    """
    if not link.exists():
        link.unlink(missing_ok=True)
        for abandoned in link.parent.glob(f"{link.name}.*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        folder = Path(tempfile.mkdtemp(prefix=f"{link.name}.", dir=link.parent)) / "files"
        folder.parent.chmod(0o755)  # A cache built into an image is read by other users.
        make(folder)
        link.symlink_to(folder)
    return link.resolve()


def _install_julia(prefix: Path) -> None:
    conda = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)
    if conda is None:
        raise EngineError(
            "Could not get Julia: its servers are out of reach, and PATH has neither a Julia from "
            f"{OLDEST_JULIA} to below {TOO_NEW_JULIA} nor micromamba, mamba or conda. "
            "Install one of them, then run `python -m pysr_like setup`."
        )
    announce("installing Julia from conda-forge")
    options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
    julia = f"julia>={OLDEST_JULIA},<{TOO_NEW_JULIA}"
    run("install Julia from conda-forge", conda, "create", "--prefix", prefix, *options, julia)


def _download_pythoncall(version: str, folder: Path) -> None:
    import tarfile

    announce(f"downloading PythonCall {version} from PyPI")
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary", "juliacall"]
    run("download PythonCall with pip", *pip, "--dest", folder, f"juliacall=={version}")
    with tarfile.open(folder / f"juliacall-{version}.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    (folder / f"juliacall-{version}").rename(folder / "PythonCall")
