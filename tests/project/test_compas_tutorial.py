"""Each figure in docs/compas.md is what its command gives, and what a count of the rows gives."""

import os
import re

import pandas as pd
import pytest
from support import DATA, ROOT, group, interval, near, needs_data, output, report, values

pytestmark = needs_data

PAGE = (ROOT / "docs" / "compas.md").read_text()
PROSE = " ".join(PAGE.split())
LINE = re.search(r"^\$ evenhand (.*)", PAGE.replace("\\\n", " "), re.M)[1]
RACES = ["African-American", "Caucasian"]
REFERENCE_AUC = {"African-American": 0.691834, "Caucasian": 0.693146}


@pytest.fixture
def result():
    os.symlink(DATA / "compas.csv", "compas.csv")
    return report(LINE)


def scores_and_labels(race):
    rows = pd.read_csv("compas.csv").query("race == @race")
    return rows.decile_score, rows.two_year_recid == 1


def counted(race):
    score, did = scores_and_labels(race)
    flagged = score >= 5
    return {
        "fpr": flagged[~did].mean(),
        "fnr": 1 - flagged[did].mean(),
        "selection_rate": flagged.mean(),
        "auc": REFERENCE_AUC[race],
        "precision": did[flagged].mean(),
        "npv": 1 - did[~flagged].mean(),
        "positive_rate": did.mean(),
    }


@pytest.mark.parametrize("race", RACES)
def test_the_tables_of_measures(result, race):
    rows = re.findall(r"^\| `(\w+)` \|.*\| (\S+) \| (\S+) \|$", PAGE, re.M)
    shown = {measure: figures[RACES.index(race)] for measure, *figures in rows}
    printed = " ".join(re.findall(rf"^  {race} .*", output(LINE), re.M)).split()
    measured, expected = values(group(result, race)), counted(race)

    assert shown.keys() == expected.keys()
    for measure, value in expected.items():
        assert measured[measure] == near(value, 1e-6)
        assert shown[measure] == format(value, ".3f" if measure == "auc" else ".1%")
        assert shown[measure] in printed


@pytest.mark.parametrize("race", RACES)
def test_the_table_of_calibration(result, race):
    score, did = scores_and_labels(race)
    rates = did.groupby(score).mean().tolist()
    assert [part["rate"] for part in group(result, race)["calibration"]] == near(rates)
    assert f"| {race} | {' | '.join(f'{rate:.0%}' for rate in rates)} |" in PAGE


def test_the_prose(result):
    black, white = (group(result, race) for race in RACES)
    of_black = values(black)
    low, high = interval(black, "auc_difference")
    assert f"is {of_black['auc_difference']:.3f} (plausibly {low:.3f} to {high:.3f})" in PROSE
    assert f"the verdict is `{result['verdict'].upper()}`" in PROSE
    assert f"{result['rows']['used']:,} defendants" in PROSE
    small = [group(result, race)["n"] for race in ("Asian", "Native American")]
    assert f"have {small[0]} and {small[1]} rows" in PROSE

    for one, other in zip(black["calibration"], white["calibration"], strict=True):
        assert one["low"] < other["high"] and other["low"] < one["high"]

    p, precision, fnr = (of_black[name] for name in ("positive_rate", "precision", "fnr"))
    assert of_black["fpr"] == near(p / (1 - p) * (1 - precision) / precision * (1 - fnr))
    assert (of_black["fpr"], fnr) == near((0.448468, 0.279853), 1e-6)


def test_the_other_cuts(result):
    (thresholds,) = result["thresholds"]
    assert thresholds["status"] == "none_meets_policy"
    assert f"suggests `{thresholds['suggested']['fairest']['cut']}`" in PROSE

    curve = {point["cut"]: point for point in thresholds["curve"]}
    assert curve[">=7"]["impact_ratio"] < 0.8
    rows = pd.read_csv("compas.csv")
    for least in (5, 6, 8):
        flagged = rows.decile_score >= least
        accuracy = (flagged == rows.two_year_recid).mean()
        spared = (~flagged).groupby(rows.race).mean()
        ratio = spared["African-American"] / spared["Caucasian"]

        point = curve[f">={least}"]
        assert (point["accuracy"], point["impact_ratio"]) == near((accuracy, ratio))
        assert f"| `>={least}` | {flagged.mean():.1%} | {accuracy:.1%} | {ratio:.3f} |" in PAGE
