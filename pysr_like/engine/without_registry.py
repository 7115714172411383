"""Gets Julia and PythonCall where only PyPI and conda-forge are in reach."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
lazy from importlib import metadata

from . import versions
from .commands import run
from .errors import EngineError
from .notices import announce

_DESCRIBE = (
    r'import Libdl; print(VERSION, "\0", abspath(Libdl.dlpath("libjulia")), "\0", Sys.BINDIR)'
)


def describe_julia(executable: str) -> tuple[str, str, str]:
    """Its version, its library and its folder of programs."""
    options = ["--startup-file=no", "--compile=min"]
    version, library, bindir = run("start Julia", executable, *options, "-e", _DESCRIBE).split("\0")
    return version, library, bindir


def get_julia(caches: list[Path]) -> str:
    """The Julia on PATH if we support it, else conda-forge's."""
    on_path = shutil.which("julia")
    if on_path and _is_supported(on_path):
        return on_path
    return str(_made_once(caches, "julia", _install_julia) / "bin" / "julia")


def get_pythoncall(caches: list[Path]) -> Path:
    """A folder with PythonCall in it, taken from the source distribution of our juliacall."""
    wanted = metadata.version("juliacall")
    return _made_once(caches, f"pythoncall-{wanted}", lambda to: _download_pythoncall(wanted, to))


def _is_supported(executable: str) -> bool:
    try:
        return versions.is_tested(describe_julia(executable)[0])
    except EngineError:
        return False


def _made_once(caches: list[Path], name: str, make: Callable[[Path], None]) -> Path:
    """The folder behind the link `name`, which appears only once `make` has finished.

    Each attempt gets a folder of its own, because a killed one may still be writing.
    """
    for cache in caches:
        if os.path.exists(cache / name):
            return (cache / name).resolve()
    link = caches[0] / name
    link.unlink(missing_ok=True)
    for abandoned in link.parent.glob(f"{name}.*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    folder = Path(tempfile.mkdtemp(prefix=f"{name}.", dir=link.parent)) / "files"
    folder.parent.chmod(0o755)  # A cache built into an image is read by other users.
    make(folder)
    link.symlink_to(folder)
    return link.resolve()


def _install_julia(prefix: Path) -> None:
    conda = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)
    if conda is None:
        raise EngineError(
            "Could not get Julia: its servers are out of reach, and PATH has neither Julia "
            f"{versions.IN_WORDS} nor micromamba, mamba or conda. "
            "Install one of them, then run `python -m pysr_like setup`."
        )
    announce("installing Julia from conda-forge")
    options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
    julia = f"julia{versions.FOR_CONDA}"
    run("install Julia from conda-forge", conda, "create", "--prefix", prefix, *options, julia)


def _download_pythoncall(version: str, folder: Path) -> None:
    announce(f"downloading PythonCall {version} from PyPI")
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary", "juliacall"]
    run("download PythonCall with pip", *pip, "--dest", folder, f"juliacall=={version}")
    shutil.unpack_archive(folder / f"juliacall-{version}.tar.gz", folder, filter="data")
    (folder / f"juliacall-{version}").rename(folder / "PythonCall")
