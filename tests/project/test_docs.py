"""The docs' commands run, their generated pages are current, and their links lead somewhere."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import (
    BUILD,
    DATA,
    ROOT,
    output,
)

PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")])


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


@pytest.fixture
def examples(monkeypatch):
    """The files that the docs speak of, and the command on the path."""
    monkeypatch.setenv("PATH", f"{BUILD}:{os.environ['PATH']}")
    Path("loans.csv").write_bytes(
        subprocess.check_output(["awk", "-f", ROOT / "examples" / "loans.awk"])
    )
    for path in DATA.glob("adult.*"):
        os.symlink(path, path.name)
    for page in PAGES:
        for name, text in re.findall(
            r"`([\w.-]+\.json)`:\n\n```json\n(.*?)^```", page.read_text(), re.S | re.M
        ):
            Path(name).write_text(text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_run_and_print_what_is_shown(page, examples):
    if "adult.data" in "".join(blocks(page, "sh") + blocks(page, "python")) and not DATA.exists():
        pytest.skip("the public datasets are not at ../shared")
    printed = ""
    for block in blocks(page, "sh"):
        for line in block.replace("\\\n", " ").splitlines():
            if line.startswith("evenhand "):
                printed += output(shlex.join(shlex.split(line, comments=True)[1:]))
    for shown in blocks(page, "text"):
        assert [line for line in shown.splitlines() if line != "…" and line not in printed] == []
    program = "\n".join(block for block in blocks(page, "python") if "spark" not in block)
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)


def test_generated_pages_are_current():
    assert (ROOT / "docs" / "measures.md").read_text() == output("explain all --format markdown")
    assert (ROOT / "docs" / "options.md").read_text() == output("help options")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
