"""What the tests share: running the command, small datasets, and finding things in a report."""

import csv
import io
import json
import os
import random
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("EVENHAND_BUILD", ROOT / "build")).resolve()
COMMAND = [*shlex.split(os.environ.get("EVENHAND_EMULATOR", "")), str(BUILD / "evenhand")]
DATA = ROOT.parent / "shared" / "data"
ADULT_COLUMNS = (
    "age,workclass,fnlwgt,education,education_num,marital_status,occupation,relationship,race,"
    "sex,capital_gain,capital_loss,hours_per_week,country,income"
)
ADULT = f"{DATA}/adult.data --columns {ADULT_COLUMNS} --label income --positive '>50K'"
COMPAS = f"{DATA}/compas.csv --label two_year_recid --positive 0"
BERKELEY = f"{DATA}/UCBAdmissions.csv --facet Gender --label Admit --positive Admitted --count Freq"
JOB = "--facet g --label y --positive y"

needs_data = pytest.mark.skipif(
    not DATA.exists(), reason="the public datasets are not at ../shared"
)
plain_build_only = pytest.mark.skipif(BUILD != ROOT / "build", reason="limits memory or is large")


def near(expected, tolerance=1e-12):
    return pytest.approx(expected, abs=tolerance, rel=tolerance)


def run(line, data=None, **more):
    """Runs `evenhand LINE`, with `data` on standard input."""
    data = data.encode() if isinstance(data, str) else data
    done = subprocess.run(
        [*COMMAND, *shlex.split(line)], input=data or b"", capture_output=True, timeout=120, **more
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert done.returncode in (0, 1, 2, 3) and bool(done.stderr) == (done.returncode == 2), (
        done.stderr
    )
    return done


def output(line, data=None):
    done = run(line, data)
    assert done.returncode != 2, done.stderr
    return done.stdout


def report(line, data=None):
    return json.loads(output(f"{line} --format json", data))


def audit(data, options=JOB):
    return report(f"audit - {options}", data)


def refusal(line, data=None):
    """The one line of an error, which must come without any report."""
    done = run(line, data)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("evenhand: ") and done.stderr.count("\n") == 1
    return done.stderr


def facet(result, *columns):
    return next(f for f in result["facets"] if not columns or f["columns"] == list(columns))


def group(result, *values):
    return next(g for f in result["facets"] for g in f["groups"] if g["values"] == list(values))


def values(owner):
    return {name: entry["value"] for name, entry in owner["measures"].items()}


def interval(owner, measure):
    return owner["measures"][measure]["low"], owner["measures"][measure]["high"]


def sizes(result):
    return {" ".join(g["values"]): g["n"] for g in facet(result)["groups"]}


def notes(result):
    return " ".join(result["notes"])


def table(header, rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows([header.split(","), *rows])
    return text.getvalue()


def labelled(**groups):
    """labelled(a="y y n") is three rows of group a with those labels."""
    return table(
        "g,y", [(name, label) for name, labels in groups.items() for label in labels.split()]
    )


def rates(**groups):
    """rates(a=(3, 10)) is group a with 3 positives of 10, to be read with --count n."""
    rows = [
        row
        for name, (hits, n) in groups.items()
        for row in ((name, "y", hits), (name, "n", n - hits))
    ]
    return table("g,y,n", rows)


def read_rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, skipinitialspace=True))


PEOPLE = "g,h,s,y,p,w,x"


def people(count, seed=0):
    """Rows of two facets, a stratum, a label, a prediction, a weight and a number."""
    rng = random.Random(seed)
    rows = []
    for _ in range(count):
        g = rng.choices("abc", [5, 3, 2])[0]
        y = "y" if rng.random() < {"a": 0.6, "b": 0.45, "c": 0.3}[g] else "n"
        p = y if rng.random() < {"a": 0.85, "b": 0.75, "c": 0.7}[g] else rng.choice("yn")
        rows.append(
            (
                g,
                rng.choice("uv"),
                rng.randrange(6),
                y,
                p,
                round(rng.uniform(0.2, 3), 3),
                round(rng.gauss(50, 9), 2),
            )
        )
    return rows


def assert_close(actual, expected, path=""):
    """Equal, but for rounding in the numbers."""
    if isinstance(expected, dict):
        assert actual.keys() == expected.keys(), path
        for key in expected:
            assert_close(actual[key], expected[key], f"{path}/{key}")
    elif isinstance(expected, list):
        assert len(actual) == len(expected), path
        for i, item in enumerate(expected):
            assert_close(actual[i], item, f"{path}/{i}")
    else:
        assert actual == (near(expected, 1e-11) if isinstance(expected, float) else expected), path
