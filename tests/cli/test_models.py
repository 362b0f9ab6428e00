"""Several models of the same rows. Expected values are worked out here, row by row."""

import csv
import json
import math
import random
from pathlib import Path

import pytest
from support import assert_close, facet, group, near, output, refusal, report, run, table, values

HEADER = "g,y,a,b,c,x,w"
JOB = "audit m.csv --facet g --label y --positive 1"
THREE = f"{JOB} --prediction a --prediction b --prediction c"


def draw(count=4000):
    """Model a is fair, b is a little harder on group f, and c is noisy and much harder on it."""
    rng = random.Random(6)
    for _ in range(count):
        g, x = rng.choice("fm"), round(rng.gauss(0, 1), 3)
        y = x + rng.gauss(0, 0.7) > 0
        b = x > 0.1 * (g == "f")
        c = x + rng.gauss(0, 1) > 0.9 * (g == "f")
        yield [g, int(y), int(x > 0), int(b), int(c), x, rng.randint(1, 3)]


ROWS = list(draw())


def write(rows):
    Path("m.csv").write_text(table(HEADER, rows))


@pytest.fixture(autouse=True)
def data():
    write(ROWS)


def said(line):
    return " ".join(run(line).stdout.split())


def lowest_ratio(rows, at):
    rates = [[row[at] for row in rows if row[0] == g] for g in "fm"]
    rates = sorted(sum(cells) / len(cells) for cells in rates)
    return rates[0] / rates[1]


def test_each_model_has_the_measures_of_its_own_audit():
    result = report(THREE)
    assert [model["column"] for model in result["models"]] == ["a", "b", "c"]
    assert result["facets"] == report(JOB)["facets"]
    for model in result["models"]:
        alone = report(f"{JOB} --prediction {model['column']}")
        assert_close(model["facets"], alone["facets"])
        assert_close(model["measures"], alone["measures"])


def test_the_verdict_is_the_worst_part():
    result = report(THREE)
    assert [model["verdict"] for model in result["models"]][::2] == ["pass", "fail"]
    assert (result["verdict"], result["findings"]) == ("fail", [])
    assert run(THREE.replace("audit", "check")).returncode == 1

    failing = sum(f["status"] == "fail" for model in result["models"] for f in model["findings"])
    assert f"FAIL {failing} failing finding" in said(THREE)
    assert "Failing models: c." in said(THREE)


def test_rules_are_widened_for_the_number_of_models():
    def width(part):
        [finding] = [f for f in part["findings"] if f["measure"] == "predicted_impact_ratio"]
        return finding["high"] - finding["low"]

    assert width(report(THREE)["models"][2]) > 1.1 * width(report(f"{JOB} --prediction c"))


def test_accuracy_has_agresti_and_mins_interval():
    paired = report(THREE)["models"][2]["against_first"]
    gains = sum(row[4] == row[1] != row[2] for row in ROWS)
    losses = sum(row[2] == row[1] != row[4] for row in ROWS)
    assert (paired["n"], paired["differing"]) == (len(ROWS), gains + losses)

    n = len(ROWS) + 2
    error = math.sqrt(gains + losses + 1 - (gains - losses) ** 2 / n) / n
    change = (gains - losses) / len(ROWS)
    assert paired["accuracy"]["value"] == near(change)
    assert paired["accuracy"]["high"] == near(change + 1.959963984540054 * error)


def test_a_fall_that_separate_intervals_call_chance_is_found():
    first, second, _ = report(THREE)["models"]
    before, after = (group(m, "f")["measures"]["di"] for m in (first, second))
    assert after["high"] > before["low"]

    [change] = second["against_first"]["lowest_impact_ratios"]
    assert change["value"] == near(lowest_ratio(ROWS, 3) - lowest_ratio(ROWS, 2))
    assert change["high"] < 0
    assert change["p_value"] < 1e-5


def test_a_model_is_beaten_only_on_both():
    accuracy = {m: sum(r[at] == r[1] for r in ROWS) for at, m in enumerate("abc", 2)}
    fairness = {m: lowest_ratio(ROWS, at) for at, m in enumerate("abc", 2)}
    for model in report(THREE)["models"]:
        own = model["column"]
        assert model["beaten_by"] == [
            m for m in "abc" if accuracy[m] > accuracy[own] and fairness[m] > fairness[own]
        ]
    assert "c is beaten on both accuracy and fairness by a and b." in said(THREE)
    assert "a is beaten" not in said(THREE)


def test_models_with_different_missing_rows_are_paired_on_those_they_share():
    rows = [list(row) for row in ROWS]
    for row in rows[:300]:
        row[2] = ""
    for row in rows[200:700]:
        row[3] = "NA"
    write(rows)

    line = f"{JOB} --prediction a --prediction b"
    first, second = report(line)["models"]
    assert (first["lacking"], second["lacking"]) == ({"prediction": 300}, {"prediction": 500})
    assert [entry["column"] for entry in second["missing"]] == ["b"]

    shared, paired = ROWS[700:], second["against_first"]
    assert paired["n"] == len(shared)
    gain = sum((row[3] == row[1]) - (row[2] == row[1]) for row in shared)
    assert paired["accuracy"]["value"] == near(gain / len(shared))
    assert "a predicts 3,700 rows and b predicts 3,500, of which they share 3,300" in said(line)


def test_a_model_that_skips_rows_beats_no_other():
    write([[*row[:2], row[2] if abs(row[5]) > 0.3 else "", *row[3:]] for row in ROWS])
    skipping, *others = report(THREE)["models"]
    assert values(skipping)["accuracy"] > max(values(model)["accuracy"] for model in others)
    assert [model["beaten_by"] for model in others] == [[], ["b"]]


def test_models_that_share_no_row_have_undefined_changes():
    write(
        [[*r[:2], r[2] if i % 2 else "", "" if i % 2 else r[3], *r[4:]] for i, r in enumerate(ROWS)]
    )
    paired = report(f"{JOB} --prediction a --prediction b")["models"][1]["against_first"]
    for change in (paired["accuracy"], *paired["lowest_impact_ratios"]):
        assert change["value"] is None
        assert "both predictions" in change["reason"]


def test_counts_are_repeated_rows():
    counted = report(f"{THREE} --count w")["models"][2]["against_first"]
    write([row for row in ROWS for _ in range(row[6])])
    assert_close(counted, report(THREE)["models"][2]["against_first"])


def test_the_changes_do_not_depend_on_which_value_is_named_or_how_it_is_spelled():
    expected = report(THREE)["models"][2]["against_first"]
    assert_close(
        report(THREE.replace("positive 1", "adverse 0"))["models"][2]["against_first"], expected
    )
    write(
        [[*r[:2], ["0", "1", "0.0", "1.0"][r[2] + 2 * (i % 2)], *r[3:]] for i, r in enumerate(ROWS)]
    )
    assert_close(report(THREE)["models"][2]["against_first"], expected)


def test_a_score_with_a_cut_is_a_rival_like_its_predictions():
    for cut in ("'>0'", "'X=>0'"):
        first, second = report(f"{JOB} --prediction a --score x --prediction-cut {cut}")["models"]
        assert (first["column"], second["column"]) == ("a", "x")
        assert second["against_first"]["differing"] == 0
        assert second["against_first"]["accuracy"]["p_value"] == 1


def test_a_prediction_and_an_uncut_score_are_one_model():
    result = report(f"{JOB} --prediction a --score x")
    assert "models" not in result
    assert {"accuracy", "auc"} <= set(values(result))


def test_uncut_scores_are_listed_and_not_passed():
    line = f"{JOB} --score x --score w"
    result = report(line)
    assert [model["verdict"] for model in result["models"]] == ["inconclusive"] * 2
    assert "Not tested against x: w." in said(line)


def test_models_need_no_label():
    result = report("audit m.csv --facet g --positive 1 --strata w --prediction a --prediction c")
    assert result["verdict"] == "fail"
    assert "accuracy" not in result["models"][1]["against_first"]
    assert result["models"][1]["beaten_by"] == []


def test_a_policy_is_shared_out():
    rules = [{"measure": "accuracy", "min": 0.75}, {"measure": "impact_ratio", "min": 0.5}]
    Path("policy.json").write_text(json.dumps({"rules": rules}))
    result = report(f"{THREE} --policy policy.json")
    assert {rule["measure"] for rule in result["policy"]["rules"]} == {"accuracy", "impact_ratio"}
    assert [rule["measure"] for rule in result["models"][0]["policy"]["rules"]] == ["accuracy"]
    assert [model["verdict"] for model in result["models"]] == ["pass", "pass", "fail"]


def test_csv_names_the_model_of_each_row():
    rows = list(csv.DictReader(output(f"{THREE} --format csv").splitlines()))
    [row] = [r for r in rows if (r["model"], r["group"], r["measure"]) == ("c", "f", "accuracy")]
    own = [r[4] == r[1] for r in ROWS if r[0] == "f"]
    assert float(row["value"]) == near(sum(own) / len(own))

    findings = run(f"{THREE} --format csv".replace("audit", "check")).stdout.splitlines()
    assert {r["model"] for r in csv.DictReader(findings) if r["status"] == "fail"} == {"c"}


@pytest.mark.parametrize(
    "line",
    [
        THREE,
        f"{JOB} --prediction a --score x --score w --prediction-cut 'x=>0.2'",
        "audit m.csv --facet g --adverse 0 --prediction a --prediction c",
        "audit m.csv --facet g --label x --regression --prediction a --prediction w",
        "audit m.csv --facet g --label w --prediction w --prediction a",
    ],
)
def test_a_saved_audit_shows_as_the_live_one(line):
    line += " --threads 1"  # sums differ in their last digits between threads
    saved = output(f"{line} --format json")
    assert facet(json.loads(saved)["models"][1], "g")["groups"]
    for form in ("json", "text", "markdown", "html", "csv"):
        assert output(f"show - --format {form}", saved) == output(f"{line} --format {form}")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{THREE} --prediction A", "'a' is given to --prediction twice"),
        (f"{THREE} --prediction-cut 'x=>0'", "not a model's"),
        (f"{THREE} --prediction-cut '>0' --prediction-cut '>=1'", "COLUMN=RULE"),
        (f"{THREE} --prediction-cut 'a=>0' --prediction-cut 'a=>1'", "twice for column 'a'"),
        (f"{THREE} --flip-test", "one model at a time"),
        (f"{THREE} --dry-run".replace("audit", "rebalance"), "one --prediction"),
        (THREE.replace("audit", "compare m.csv"), "audits of one model"),
        (f"{THREE} --format clarify", "one model"),
        (f"{JOB} --group-cuts", "needs a --score"),
        ("audit m.csv --facet g --label y --score x", "a high --score stands for"),
    ],
)
def test_mistakes_are_named(line, cause):
    assert cause in refusal(line)


def test_a_rule_on_predictions_is_not_dropped_for_a_score_without_a_cut():
    Path("policy.json").write_text('{"rules": [{"measure": "rd", "max": 0.1}]}')
    assert "--prediction-cut" in refusal(f"{JOB} --score x --policy policy.json")


def test_each_score_has_the_cuts_of_its_own_audit():
    options = "--prediction-cut '>1' --group-cuts"
    together = report(f"{JOB} --prediction a --score x --score w {options}")["thresholds"]
    alone = [report(f"{JOB} --score {score} {options}")["thresholds"][0] for score in "xw"]
    assert_close(together, alone)


def test_any_number_of_threads_gives_the_same_models():
    line = f"{JOB} --prediction a --score x --score w --prediction-cut '>1'"
    assert_close(report(f"{line} --threads 4"), report(f"{line} --threads 1"))
