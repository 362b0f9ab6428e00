"""A saved audit shows as the live one did, and those of the first release still open."""

import copy
import json
import random
from pathlib import Path

import pytest
from support import JOB, PEOPLE, ROOT, output, people, refusal, report, run, table

FORMATS = ["text", "markdown", "html", "csv", "json", "clarify"]
STORED = ROOT / "tests" / "stored"
POLICY = {
    "context": {"system": "loans"},
    "inconclusive": "fail",
    "rules": [
        {
            "measure": "impact_ratio",
            "min": 0.8,
            "facets": ["g"],
            "why": "a screen",
            "owner": "risk",
        },
        {"measure": "impact_ratio", "min": 0.9, "class": "N", "severity": "warn"},
        {"measure": "dpl", "min": -0.05, "max": 0.5, "strict": True},
        {"measure": "ge", "max": 0.001},
        {"measure": "equalized_odds_difference", "max": 0.01, "crosses": False},
    ],
}
CLARIFY = {
    "label": "y",
    "label_values_or_threshold": ["y"],
    "facet": [{"name_or_index": "g", "value_or_threshold": ["c"]}],
    "predicted_label": "p",
    "methods": {
        "pre_training_bias": {"methods": ["CI", "KL"]},
        "post_training_bias": {"methods": "all"},
    },
}


@pytest.fixture(autouse=True)
def files():
    rows = people(1500)
    rows += [("Unknown", "u", "", "y", "y", 1, 50)] * 40 + [("A", "?", 1, "", "n", "", 44)] * 9
    rows += [("tiny", "v", 2, "n", "", 2, 61), ("", "v", 2, "n", "n", 2, 61)] * 3
    Path("in").mkdir()
    Path("in/my data.csv").write_text(table(PEOPLE, rows))
    Path("population.csv").write_text("g,share\na,2\nb,3\nc,4\nz,1\n")
    Path("policy.json").write_text(json.dumps(POLICY))
    Path("clarify.json").write_text(json.dumps(CLARIFY))


@pytest.mark.parametrize(
    "line",
    [
        "audit --facet g",
        f"audit {JOB} --facet h --facet x --bands x=45,55",
        f"check {JOB} --facet h --prediction p",
        f"audit {JOB} --prediction p --strata s --strata h --weight w --flip-test",
        f"audit {JOB} --facet h --prediction p --policy policy.json",
        f"audit {JOB} --facet h --reference g=c --reference h=u --focus g=a --drop-incomplete",
        f"audit {JOB} --pool g=a --pool g=b --pool g=c --pool g=tiny --pool g=Unknown --reference g=a",
        "audit --facet g --label y --adverse n --prediction x --prediction-cut '>0'",
        "audit --facet g --facet h --prediction p --positive y --population population.csv",
        "audit --facet g --label s --prediction s --positive 1 --positive 2",
        "audit --facet g --label s --categories g=none",
        "audit --facet g --facet h --label x --prediction w --regression",
        "audit --config clarify.json",
    ],
)
def test_a_saved_audit_shows_as_the_live_one(line):
    command, options = line.split(" ", 1)
    # On one thread, each run adds up its weights in the same order.
    line = f"{command} 'in/my data.csv' {options} --threads 1"
    output(f"{line} -o saved.json")
    for name in FORMATS:
        live, shown = run(f"{line} --format {name}"), run(f"show saved.json --format {name}")
        assert (shown.stdout, shown.stderr) == (live.stdout, live.stderr), name


def test_the_format_changes_nothing_that_is_measured():
    line = "audit 'in/my data.csv' --facet g --label s --positive 1 --positive 2"
    assert report(line)["label"]["classes"] == [str(s) for s in range(6)]
    as_clarify = json.loads(output(f"{line} --format clarify"))
    collapsed = json.loads(output(f"{line} --collapse-label --format clarify"))
    assert (
        as_clarify["pre_training_bias_metrics"]["facets"]
        == collapsed["pre_training_bias_metrics"]["facets"]
    )


def holds(whole, part):
    """Whether `whole` has all that `part` has."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize("name", ["report-1.json", "report-1-model.json"])
def test_an_audit_of_the_first_release_opens_whole(name):
    stored = json.loads((STORED / name).read_text())
    output(f"show {STORED / name} -o again.json")
    assert holds(json.loads(Path("again.json").read_text()), stored)
    for form in FORMATS:
        assert output(f"show again.json --format {form}") == output(
            f"show {STORED / name} --format {form}"
        )

    text = " ".join(output(f"show {STORED / name}").split())
    statement = stored["findings"][0]["message"].split("; ")[0]
    assert all(sentence in text for sentence in [statement, *stored["summary"], *stored["notes"]])
    assert "checks passed" not in text  # which that release did not store


def places(node):
    """Every (container, key) in a JSON document."""
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else []
    for key in keys:
        yield node, key
        if key != "measures":
            yield from places(node[key])


def test_a_damaged_audit_is_refused_or_shown():
    whole = report(
        f"audit 'in/my data.csv' {JOB} --facet h --prediction p --strata s --policy policy.json"
    )
    rng = random.Random(0)
    refused = 0
    for _ in range(120):
        damaged = copy.deepcopy(whole)
        node, key = rng.choice(list(places(damaged)))
        node[key] = rng.choice([None, -1, 1e9, "x", [], ["x"], {}])
        refused += (
            run(f"show - --format {rng.choice(FORMATS)}", json.dumps(damaged)).returncode == 2
        )
    assert 0 < refused < 120


def test_what_is_not_a_report():
    assert "not a saved report" in refusal("show population.csv")
    assert '"schema" is missing' in refusal("show policy.json")
