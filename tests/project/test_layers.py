"""The folders of src/ keep to the layers that docs/architecture.md describes."""

import re

import pytest
from support import ROOT

SOURCES = sorted((ROOT / "src").rglob("*.[ch]"))
ORDER = re.findall(r"^\| `src/(\w+)/`", (ROOT / "docs" / "architecture.md").read_text(), re.M)


def folder_of(path):
    return path.relative_to(ROOT / "src").parts[0]


def includes(path):
    """The project's headers that a file includes, directly or not."""
    found, waiting = set(), [path]
    while waiting:
        for name in re.findall(r'#include "(\w+/[\w/.]+)"', waiting.pop().read_text()):
            if name not in found:
                found.add(name)
                waiting.append(ROOT / "src" / name)
    return found


def test_every_folder_is_described():
    assert sorted(ORDER) == sorted({folder_of(path) for path in SOURCES})


def test_folders_include_only_from_those_above_them():
    for path in SOURCES:
        below = ORDER[ORDER.index(folder_of(path)) + 1 :]
        assert [name for name in includes(path) if name.split("/")[0] in below] == [], path


@pytest.mark.parametrize("folder", ["measure", "report"])
def test_measures_and_reports_know_nothing_of_reading(folder):
    reading = ("input/", "study/", "cube/", "rows/", "base/file.h")
    for path in SOURCES:
        if folder_of(path) == folder:
            assert [name for name in includes(path) if name.startswith(reading)] == [], path


def test_settings_stay_with_the_options_and_the_jobs():
    users = {folder_of(path) for path in SOURCES if re.search(r"\bSettings\b", path.read_text())}
    assert users == {"options", "run"}
