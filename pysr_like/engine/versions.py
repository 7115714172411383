"""The releases of Julia that the tests have run on. pysr_like/juliapkg.json asks for the same."""

import re

# Each series of Julia 1, and its first patch that juliacall accepts.
_FIRST_PATCH = {10: 3, 12: 0}

IN_WORDS = " or ".join(f"1.{minor}" for minor in _FIRST_PATCH)
FOR_CONDA = "|".join(f">=1.{minor}.{patch},<1.{minor + 1}" for minor, patch in _FIRST_PATCH.items())


def is_tested(version: str) -> bool:
    release = re.fullmatch(r"1\.(\d+)\.(\d+)", version)
    if release is None:
        return False
    minor, patch = map(int, release.groups())
    return minor in _FIRST_PATCH and patch >= _FIRST_PATCH[minor]
