"""Every report in every format, with hostile text in it."""

import csv
import json
import re
import shlex
import unicodedata
from html.parser import HTMLParser
from pathlib import Path

import jsonschema
import pytest
from support import (
    PEOPLE,
    ROOT,
    near,
    output,
    people,
    refusal,
    report,
    sizes,
    table,
    values,
)

HOSTILE = [
    "<script>alert(1)</script>",
    "=cmd()",
    "a|b",
    "\x1b[31mred",
    "\u202egnp\x9b",
    "[x](http://e.com) @all",
    "漢字" * 40,
    "it's\n$(x)",
]
NAME = "sex <b>|'\x1b"
SCHEMA = json.loads((ROOT / "docs" / "report.schema.json").read_text())
FACETS = f"--facet {shlex.quote(NAME)} --facet h"
LINES = {
    "model": f"audit a.csv {FACETS} --facet x --bands x=50 --label y --positive y --prediction p --strata s --flip-test",
    "classes": f"audit a.csv {FACETS} --label s --prediction s --reference h=u --weight w",
    "regression": f"audit a.csv {FACETS} --label x --prediction w --regression",
    "balance": f"audit a.csv {FACETS} --facet s --facet y --facet p --population people.csv --categories h=z",
    "check": f"check a.csv {FACETS} --label y --positive y",
    "scan": "scan a.csv",
    "compare": f"compare a.csv b.csv {FACETS} --label s --positive 1",
    "rebalance": f"rebalance a.csv {FACETS} --label y --positive y --method smote --target both --max-growth 1.5 -o out.csv",
    "reweigh": f"rebalance a.csv {FACETS} --label s --method reweigh -o out.csv",
    "plan": f"rebalance a.csv {FACETS} --facet s --label y --dry-run",
}


@pytest.fixture(autouse=True)
def files(in_empty_folder):
    for name, count, kinds in [("a.csv", 1500, 8), ("b.csv", 900, 7)]:
        rows = [
            (HOSTILE[("abc".index(g) * 3 + i % 3) % kinds], *rest)
            for i, (g, *rest) in enumerate(people(count))
        ]
        Path(name).write_text(table(PEOPLE.replace("g", NAME), rows))
    Path("people.csv").write_text("h,share\nu,1\nv,3\n")


def width(line):
    return sum(2 if unicodedata.east_asian_width(c) == "W" else 1 for c in line)


def assert_no_controls(text):
    assert not [c for c in text if c != "\n" and (unicodedata.category(c) == "Cc" or c == "\u202e")]


@pytest.mark.parametrize("name", LINES)
def test_text(name):
    text = output(LINES[name])
    assert_no_controls(text)
    assert max(map(width, text.splitlines())) <= 100


@pytest.mark.parametrize("name", LINES)
def test_json(name):
    text = output(f"{LINES[name]} --format json")
    assert_no_controls(text)
    jsonschema.validate(json.loads(text), SCHEMA)


def test_json_keeps_values_exactly():
    assert set(sizes(report(LINES["check"]))) == set(HOSTILE)


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.seen = set()
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.seen |= {tag, *(name for name, _ in attributes if name.startswith(("on", "src")))}


@pytest.mark.parametrize("name", LINES)
def test_html(name):
    page = output(f"{LINES[name]} --format html")
    assert_no_controls(page)
    allowed = "html meta link title style main div h1 h2 h3 p b strong span ul li dl dt dd pre footer details summary figure figcaption table thead tr th td svg rect circle line text"
    assert Tags(page).seen <= set(allowed.split())
    assert "sex <b>" not in page
    assert "nan" not in page.replace("ominan", "")


@pytest.mark.parametrize("name", LINES)
def test_markdown(name):
    text = output(f"{LINES[name]} --format markdown")
    assert_no_controls(text)
    prose = re.sub(r"```sh\n.*\n *```", "", text)
    assert "<" not in prose and "[x](" not in prose and "@all" not in prose
    for rows in re.findall(r"(?:^\|.*\n)+", prose, re.M):
        assert len({len(re.findall(r"(?<!\\)\|", row)) for row in rows.splitlines()}) == 1


@pytest.mark.parametrize("name", LINES)
def test_csv(name):
    text = output(f"{LINES[name]} --format csv")
    assert_no_controls(text)
    rows = list(csv.reader(text.splitlines()))
    assert len(rows) > 1 and len(set(map(len, rows))) == 1
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "@"))]


@pytest.mark.parametrize("name", LINES)
def test_a_saved_report_is_shown_as_the_live_one(name):
    line = f"{LINES[name]} --threads 1"  # so that each run adds up its weights in the same order
    saved = output(f"{line} --format json")
    assert output("show - --format json", saved) == saved
    for form in ("text", "html", "markdown", "csv"):
        assert output(f"show - --format {form}", saved) == output(f"{line} --format {form}")


def test_csv_has_a_row_for_each_measure_in_the_json():
    result = report(LINES["regression"])
    owners = [result, *result["facets"], *(g for f in result["facets"] for g in f["groups"])]
    rows = list(csv.DictReader(output(f"{LINES['regression']} --format csv").splitlines()))
    assert sorted(float(row["value"]) for row in rows) == near(
        sorted(v for owner in owners for v in values(owner).values())
    )


def test_errors_escape_controls():
    assert_no_controls(
        refusal(f"audit a.csv --facet h --label {shlex.quote(NAME)} --positive '\x1b[2J'")
    )


def test_the_format_follows_the_extension():
    for name, start in [
        ("r.json", "{"),
        ("r.HTML", "<!doctype"),
        ("r.md", "# "),
        ("r.csv", "facet,"),
        ("r.txt", "Bias"),
    ]:
        assert output(f"audit a.csv --facet h -o {name}") == ""
        assert Path(name).read_text().startswith(start)
    assert "FAIL" in output(f"{LINES['check']} -o r.json")
