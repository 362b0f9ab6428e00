"""A model's score: its measures, its calibration and spread, its rules, and bad input."""

import json
import math
import random
from pathlib import Path

import jsonschema
import pytest
from support import (
    ADULT,
    DATA,
    JOB,
    ROOT,
    assert_close,
    audit,
    group,
    interval,
    near,
    needs_data,
    notes,
    output,
    refusal,
    report,
    table,
    values,
)

SCORED = f"{JOB} --score s"
COMPAS = f"{DATA}/compas.csv --facet race --label two_year_recid --score decile_score"
Z95 = 1.959963984540054
SMALL = [
    ("a", "y", 0.95),
    ("a", "y", 0.65),
    ("a", "n", 0.65),
    ("a", "n", 0.15),
    ("b", "y", 0.25),
    ("b", "y", 0.85),
    ("b", "n", 0.45),
    ("b", "n", 0.35),
]


def scored(count, seed=0, groups="ab", guessed=""):
    """Calibrated scores, but for the groups whose labels the score only guesses."""
    rng = random.Random(seed)
    rows = []
    for _ in range(count):
        name = rng.choice(groups)
        score = rng.random()
        chance = 0.5 if name in guessed else score
        rows.append((name, "y" if rng.random() < chance else "n", score))
    return rows


def audit_of(rows, options=SCORED, header="g,y,s"):
    return audit(table(header, rows), options)


def with_rules(*rules):
    Path("policy.json").write_text(json.dumps({"rules": rules}))
    return f"{SCORED} --policy policy.json"


def page_of(rows, options=SCORED):
    return " ".join(output(f"audit - {options}", table("g,y,s", rows)).split())


def reason(owner, measure):
    assert owner["measures"][measure]["value"] is None
    return owner["measures"][measure]["reason"]


def auc_and_error(owner):
    """The standard error is read back from the interval, which is even on the logit."""
    auc = values(owner)["auc"]
    low, high = (math.log(end / (1 - end)) for end in interval(owner, "auc"))
    return auc, (high - low) / (2 * Z95) * auc * (1 - auc)


def pairwise_auc(rows):
    named = [score for _, label, score in rows if label == "y"]
    others = [score for _, label, score in rows if label == "n"]
    wins = sum((a > b) + (a == b) / 2 for a in named for b in others)
    return wins / len(named) / len(others)


@needs_data
def test_reference_values():
    compas = report(f"audit {COMPAS} --adverse 1")
    adult = report(f"audit {ADULT} --facet sex --score education_num")
    for owner, expected in [
        (compas, (0.702166, 0.006089)),
        (group(compas, "African-American"), (0.691834, 0.008562)),
        (group(compas, "Caucasian"), (0.693146, 0.010797)),
        (group(compas, "Asian"), (0.857488, 0.081344)),
        (group(adult, "Female"), (0.721136, 0.007970)),
        (group(adult, "Male"), (0.725512, 0.003649)),
    ]:
        assert auc_and_error(owner) == near(expected, 6e-7)
    assert [entry["score"] for entry in compas["calibration"]] == list(range(1, 11))


def test_measures_by_hand():
    result = audit_of(SMALL)
    a = values(group(result, "a"))
    assert (a["auc"], a["auc_difference"]) == near((3.5 / 4, 2 / 4 - 3.5 / 4))
    assert (a["mean_score"], a["calibration_gap"]) == near((0.6, -0.1))
    assert a["brier"] == near((0.05**2 + 0.35**2 + 0.65**2 + 0.15**2) / 4)
    assert a["ece"] == near((0.05 + 0.3 + 0.15) / 4)
    spreads = [0.95 * 0.05, 2 * 0.65 * 0.35, 0.15 * 0.85]
    assert a["ece_by_chance"] == near(sum(math.sqrt(2 / math.pi * v) for v in spreads) / 4)

    spread = [(point["score"], point["share"]) for point in group(result, "a")["distribution"]]
    assert spread == [(0.15, 0.25), (0.65, 0.75), (0.95, 1)]
    bins = [(b["score"], b["rate"], b["n"]) for b in group(result, "a")["calibration"]]
    assert bins == [(0.15, 0, 1), (0.65, 0.5, 2), (0.95, 1, 1)]


def test_many_values_share_ten_levels():
    rows = scored(2000)
    result = audit_of(rows)
    assert [level["n"] for level in result["calibration"]] == [200] * 10
    for level in group(result, "b")["calibration"]:
        inside = [row for row in rows if row[0] == "b" and level["from"] <= row[2] <= level["to"]]
        assert level["n"] == len(inside)
        assert level["score"] == near(sum(row[2] for row in inside) / len(inside))
        assert level["rate"] == near(sum(row[1] == "y" for row in inside) / len(inside))
        assert level["low"] < level["rate"] < level["high"]

    ordered = sorted(row[2] for row in rows)
    assert [point["score"] for point in result["distribution"]] == [ordered[0], *ordered[99::100]]


def test_the_yardstick_is_the_known_rest_or_the_reference():
    rows = scored(600, groups=["a", "b", "c", "Unknown", ""], guessed=["Unknown"])
    own = pairwise_auc([row for row in rows if row[0] == "a"])
    for options, others in [("", ["b", "c"]), ("--reference g=c", ["c"])]:
        result = audit_of(rows, f"{SCORED} {options}")
        expected = pairwise_auc([row for row in rows if row[0] in others]) - own
        assert values(group(result, "a"))["auc_difference"] == near(expected)
        assert values(result)["auc"] == near(pairwise_auc(rows))


def test_crosses_have_the_measures():
    rows = [(*row, "uv"[i % 2]) for i, row in enumerate(scored(400))]
    result = audit_of(rows, f"{SCORED} --facet h", "g,y,s,h")
    own = pairwise_auc([row[:3] for row in rows if (row[0], row[3]) == ("b", "u")])
    rest = pairwise_auc([row[:3] for row in rows if (row[0], row[3]) != ("b", "u")])
    cross = values(group(result, "b", "u"))
    assert (cross["auc"], cross["auc_difference"]) == near((own, rest - own))


def test_the_score_is_about_the_named_value():
    rows = scored(300)
    favourable = audit_of(rows)
    adverse = audit_of(rows, "--facet g --label y --adverse y --score s")
    assert adverse["calibration"] == favourable["calibration"]
    for measure in ["auc", "brier", "calibration_gap", "ece"]:
        assert adverse["measures"][measure] == favourable["measures"][measure]


def test_a_count_is_that_many_rows():
    rows = [(*row, i % 4) for i, row in enumerate(scored(200))]
    counted = audit_of([*rows, ("a", "y", 7, 0)], f"{SCORED} --count n", "g,y,s,n")
    repeated = audit_of([row[:3] for row in rows for _ in range(row[3])])
    assert_close(counted["facets"], repeated["facets"])


def test_weights_move_estimates_but_add_no_evidence():
    rows = scored(200)
    plain = audit_of(rows)
    scaled = audit_of([(*row, 50) for row in rows], f"{SCORED} --weight w", "g,y,s,w")
    for measure in ["auc", "mean_score", "brier", "calibration_gap", "ece"]:
        assert_close(scaled["measures"][measure], plain["measures"][measure])
    assert [level["n"] for level in scaled["calibration"]] == near([20] * 10)


def test_rows_that_rebalancing_added_do_not_narrow_the_interval():
    rows = scored(200)
    Path("data.csv").write_text(table("g,y,s", rows + [("a", "y", 0.9)] * 300))
    output(f"rebalance data.csv {JOB} -o more.csv")
    more = report(f"audit more.csv {SCORED}")
    Path("bare.csv").write_text(Path("more.csv").read_text().replace("evenhand_", "x_"))
    bare = report(f"audit bare.csv {SCORED}")
    assert more["rows"]["added"] > 0
    assert auc_and_error(group(more, "b"))[0] == near(auc_and_error(group(bare, "b"))[0])
    assert auc_and_error(group(more, "b"))[1] > auc_and_error(group(bare, "b"))[1]


@pytest.mark.parametrize("weight", ["", "--weight w"])
def test_threads_and_order_do_not_matter_with_many_scores_and_groups(weight):
    names = [f"g{i}" for i in range(150)]
    rows = [(*row, 1 + i % 3) for i, row in enumerate(scored(90_000, groups=names))]
    Path("a.csv").write_text(table("g,y,s,w", rows))
    Path("b.csv").write_text(table("g,y,s,w", sorted(rows, key=lambda row: row[2])))
    first = report(f"audit a.csv {SCORED} {weight} --threads 1")
    second = report(f"audit b.csv {SCORED} {weight} --threads 4")
    assert first["facets"] == second["facets"]

    own = [row[:3] for row in rows if row[0] == "g149" for _ in range(row[3] if weight else 1)]
    assert values(group(first, "g149"))["auc"] == near(pairwise_auc(own), 1e-4)


# ---- Rows and values that are amiss ----


def test_rows_without_a_score_or_a_label_are_accounted_for():
    result = audit_of([*SMALL, ("a", "y", ""), ("a", "n", "NA"), ("b", "", 0.6), ("b", "", "")])
    assert result["rows"] == {"read": 12, "used": 11, "dropped": {"label": 1}}
    assert group(result, "a")["lacking"] == {"score": 2}
    assert group(result, "b")["lacking"] == {"label": 1}
    assert "Left out of the measures of s, for want of a score: 2 rows." in notes(result)
    assert values(result)["auc"] == near(pairwise_auc(SMALL))
    assert values(group(result, "b"))["mean_score"] == near(0.5)


def test_a_dropped_row_does_not_count_as_a_score():
    result = audit_of([*SMALL, ("", "y", 40)], f"{SCORED} --drop-incomplete")
    assert result["measures"] == audit_of(SMALL)["measures"]


def test_a_score_needs_no_label():
    result = audit_of(SMALL, "--facet g --score s")
    assert values(group(result, "a"))["mean_score"] == near(0.6)
    assert len(result["distribution"]) == 7 and "calibration" not in result
    assert "auc" not in result["measures"] and result["verdict"] == "inconclusive"
    assert "The mean score runs from 0.475 for g=b to 0.600 for g=a." in result["summary"]


@pytest.mark.parametrize(
    "cell, message",
    [("high", "'high' is not a number"), ("inf", "inf"), ("-inf", "inf"), ("1e60", "limit")],
)
def test_a_bad_score_is_refused_with_its_line(cell, message):
    error = refusal(f"audit - {SCORED}", table("g,y,s", [*SMALL, ("a", "y", cell)]))
    assert message in error.lower() and "line 10" in error


def test_a_column_without_scores_is_refused():
    assert "has no score" in refusal(f"audit - {SCORED}", "g,y,s\na,y,\nb,n,\n")


def test_any_scale_ranks_alike():
    scale = [-1e50, -2, -1e-300, "-0.0", 0, 5e-324, 0.5, 1 - 2**-53, 1, 1 + 2**-52, 1e50]
    rows = [("a", "yn"[i % 3 == 0], score) for i, score in enumerate(scale)]
    result = audit_of(rows)
    assert values(result)["auc"] == near(pairwise_auc([(g, y, float(s)) for g, y, s in rows]))
    assert len(result["distribution"]) == len(scale) - 1
    assert "not a probability" in reason(result, "brier")
    assert "ece_by_chance (the score is not a probability from 0 to 1)" in page_of(rows)


def test_one_class_one_row_or_no_score():
    result = audit_of([*SMALL, ("c", "y", 0.5), ("d", "n", 0.5), ("e", "y", "")])
    assert "negative label" in reason(group(result, "c"), "auc")
    assert "positive label" in reason(group(result, "d"), "auc_difference")
    assert "has a score" in reason(group(result, "e"), "mean_score")
    assert "both a label and a score" in reason(group(result, "e"), "ece")
    assert group(result, "c")["measures"]["brier"] == {"value": 0.25}

    alone = audit_of([*SMALL[:4], ("b", "y", 0.5)])
    assert "compared with it has a negative label" in reason(group(alone, "a"), "auc_difference")


def test_a_perfect_ranking_of_few_rows_is_not_certain():
    result = audit_of([("a", "n", 1), ("a", "n", 2), ("a", "y", 3), ("a", "y", 4)])
    assert interval(result, "auc") == near((2 / (2 + Z95**2), 1))


def test_one_value_is_a_guess_and_cannot_pass_a_rule():
    rows = [(name, label, 0.5) for name, label, _ in scored(300)]
    result = audit_of(rows, with_rules({"measure": "auc_difference", "max": 0.05}))
    assert values(result)["auc"] == 0.5 and "has one value" in notes(result)
    assert result["verdict"] == "inconclusive"


# ---- Verdicts ----


def test_a_pass_says_when_no_rule_looked_at_the_score():
    rows = scored(4000)
    warning = "No rule that can fail looked at the score s"
    assert audit_of(rows)["verdict"] == "pass" and warning in page_of(rows)
    assert warning in page_of(rows, with_rules({"measure": "impact_ratio", "min": 0.8}))
    assert warning not in page_of(rows, f"{SCORED} --prediction-cut '>=0.5'")
    assert warning not in page_of(rows, with_rules({"measure": "auc", "min": 0.7}))


def test_a_score_that_runs_the_wrong_way_is_doubted():
    rows = [(name, label, 1 - score) for name, label, score in scored(4000)]
    assert audit_of(rows)["verdict"] == "inconclusive"
    assert "The score s runs the wrong way" in page_of(rows)
    assert "negate the score" in page_of(rows)
    assert "wrong way" not in page_of(rows, "--facet g --label y --adverse n --score s")
    assert "wrong way" not in page_of(scored(4000, guessed="ab"))


@pytest.mark.parametrize(
    "rule",
    [
        {"measure": "auc", "min": 0.7},
        {"measure": "auc_difference", "max": 0.05},
        {"measure": "brier", "max": 0.25},
        {"measure": "ece", "max": 0.05},
    ],
    ids=lambda rule: rule["measure"],
)
def test_a_rule_fails_the_group_that_the_score_only_guesses(rule):
    assert audit_of(scored(4000), with_rules(rule))["verdict"] == "pass"
    result = audit_of(scored(4000, guessed="b"), with_rules(rule))
    assert [(f["status"], f["values"]) for f in result["findings"]] == [("fail", ["b"])]


def test_sentences_give_the_figures():
    rows = scored(1000, guessed="b")
    a, b = (pairwise_auc([row for row in rows if row[0] == name]) for name in "ab")
    page = page_of(rows, with_rules({"measure": "auc_difference", "max": 0.05}))
    assert f"The score's AUC is {b:.3f} for g=b rows, against {a:.3f} for the rest" in page
    assert f"The score ranks g=b rows with an AUC of {b:.3f}, against {a:.3f} for the rest." in page
    assert "the rest, and no group is surely ranked worse." in page_of(scored(1000))
    assert "for the known groups." in page_of([*rows, ("Unknown", "y", 0.5)])

    halved = [(name, label, score / 2 if name == "b" else score) for name, label, score in rows]
    own = [row for row in halved if row[0] == "b"]
    expected = sum(row[2] for row in own) / len(own)
    rate = sum(row[1] == "y" for row in own) / len(own)
    assert (
        f"The score runs low for g=b: it expects {expected:.1%} of those rows to have the named "
        f"outcome, and {rate:.1%} do."
    ) in audit_of(halved)["summary"]


def test_the_page_has_the_spread_and_the_calibration_of_the_largest_groups():
    rows = [(name, "yn"[i % 4 > 0], 1 + i % 2) for name in "bcdefg" for i in range(80)]
    rows += [("a", "y", 1), ("a", "n", 2), ("h", "y", 2)]
    page = page_of(rows)
    assert "median score 75th 90th a 1 1 1 2 2 b 1 1 1 2 2" in page
    assert "Calibration of the largest groups" in page
    assert f"s g=b g=c g=d g=e g=f g=g 1 {'50.0% ' * 6}2 {'0.0% ' * 6}" in page
    assert "0.15 (0.0%) 0.25 (100.0%)" in page_of(SMALL)
    close = [("a", "n", 0.99991), ("a", "y", 0.99992)]
    assert "0.99991 (0.0%) 0.99992 (100.0%)" in page_of(close)

    charts = page_of(rows, f"{SCORED} --prediction-cut '>=2' --format html")
    assert charts.count("The upright line is the cut. These are the 6 largest groups.") == 2


def test_compare_follows_a_score():
    Path("a.csv").write_text(table("g,y,s", scored(2000)))
    Path("b.csv").write_text(table("g,y,s", scored(2000, guessed="b")))
    changes = output(f"compare a.csv b.csv {SCORED}").split("Other leading measures")
    assert "auc_difference" in changes[0] and " auc " in changes[1]


def test_a_rule_says_what_it_lacks():
    rows = [(name, label, 10 * score) for name, label, score in scored(300)]
    options = with_rules({"measure": "ece", "max": 0.05})
    assert audit_of(rows, options)["verdict"] == "inconclusive"
    assert "give the score as a probability" in page_of(rows, options)
    assert "ece needs --score" in refusal(
        f"audit - {JOB} --policy policy.json", table("g,y,s", rows)
    )


def test_scores_lost_in_one_group_are_doubted():
    rows = [(g, y, "" if g == "b" and i % 2 else s) for i, (g, y, s) in enumerate(scored(4000))]
    options = with_rules({"measure": "auc_difference", "max": 0.1})
    assert audit_of(rows, options)["verdict"] == "inconclusive"
    assert "of g=b rows lack a score" in page_of(rows, options)


# ---- Saved reports ----


@pytest.mark.parametrize(
    "options",
    [
        f"{SCORED} --prediction-cut '>0.5'",
        "--facet g --label y --adverse y --score s --weight w --facet h",
        "--facet g --score s",
        "--facet g --label w --label-cut '>1' --score s",
    ],
)
def test_a_saved_report_shows_as_the_live_one(options):
    rows = [
        (*row, 1 + i % 2, "uvw"[i % 3]) for i, row in enumerate(scored(900, groups="abcdefghaa"))
    ]
    rows += [("i", "y", "", 1, "u"), ("<b>", "", 0.5, 1, "u")]
    Path("data.csv").write_text(table("g,y,s,w,h", rows))
    output(f"audit data.csv {options} -o saved.json")
    schema = json.loads((ROOT / "docs" / "report.schema.json").read_text())
    jsonschema.validate(json.loads(Path("saved.json").read_text()), schema)
    for form in ["text", "markdown", "html", "csv", "json"]:
        live = output(f"audit data.csv {options} --format {form}")
        assert output(f"show saved.json --format {form}") == live


@pytest.mark.parametrize("key", ["distribution", "calibration", "scored_by"])
@pytest.mark.parametrize("damage", ["text", [{}], [{"score": "Infinity"}]])
def test_a_damaged_report_is_refused(key, damage):
    saved = audit_of(SMALL)
    saved[key] = damage
    Path("saved.json").write_text(json.dumps(saved))
    assert "saved.json" in refusal("show saved.json")
