"""Every Python block in the manual runs, in order."""

import re
import runpy
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
BLOCK = re.compile(r"^( *)```python\n(.*?)^\1```", re.MULTILINE | re.DOTALL)


def program(page):
    """The page's code, with the rest blanked so that a traceback gives the page's line numbers."""
    text, source = page.read_text(encoding="utf-8"), ""
    for block in BLOCK.finditer(text):
        source += "\n" * (text.count("\n", 0, block.start(2)) - source.count("\n"))
        source += textwrap.dedent(block[2])
    return source


PAGES = [
    page for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))] if program(page)
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page_runs(page):
    Path("page.py").write_text(program(page), encoding="utf-8")
    runpy.run_path(str(Path("page.py").resolve()), run_name="__main__")
