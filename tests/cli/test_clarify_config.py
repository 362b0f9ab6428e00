"""Clarify's analysis_config.json and analysis.json."""

import json
from pathlib import Path

import pytest
from support import (
    PEOPLE,
    near,
    output,
    people,
    refusal,
    table,
)

ROWS = people(400)
BASE = {
    "dataset_type": "text/csv",
    "headers": PEOPLE.split(","),
    "label": 3,
    "label_values_or_threshold": ["y"],
    "facet": [{"name_or_index": "g"}],
    "methods": {"pre_training_bias": {"methods": "all"}, "report": {"name": "report"}},
}
LINE = "audit - --config config.json --format clarify"


def analyse(**changes):
    Path("config.json").write_text(json.dumps({**BASE, **changes}))
    return json.loads(output(LINE, table(PEOPLE, ROWS).split("\n", 1)[1]))


def metrics(entry):
    return {metric["name"]: metric["value"] for metric in entry["metrics"]}


def gap(is_sensitive, is_positive):
    sides = [
        [is_positive(row) for row in ROWS if is_sensitive(row) == side] for side in (False, True)
    ]
    return sum(sides[0]) / len(sides[0]) - sum(sides[1]) / len(sides[1])


def test_one_entry_per_value():
    section = analyse()["pre_training_bias_metrics"]
    assert (section["label"], section["label_value_or_threshold"]) == ("y", "y")
    assert [entry["value_or_threshold"] for entry in section["facets"]["g"]] == ["a", "b", "c"]
    found = metrics(section["facets"]["g"][1])
    assert (
        list(found) == ["CDDL", "CI", "DPL", "JS", "KL", "KS", "LP", "TVD"]
        and found["CDDL"] is None
    )
    assert found["DPL"] == near(gap(lambda row: row[0] == "b", lambda row: row[3] == "y"))


def test_thresholds_are_exclusive_and_only_on_continuous_columns():
    bound = ROWS[0][6]
    facets = [
        {"name_or_index": 6, "value_or_threshold": [bound]},
        {"name_or_index": "s", "value_or_threshold": [2]},
        {"name_or_index": "g", "value_or_threshold": ["c", "b"]},
    ]
    section = analyse(label="w", label_values_or_threshold=[1], facet=facets)[
        "pre_training_bias_metrics"
    ]
    assert section["label_value_or_threshold"] == f"(1.0, {max(row[5] for row in ROWS)}]"
    for name, is_sensitive in [
        ("x", lambda row: row[6] > bound),
        ("s", lambda row: row[2] == 2),
        ("g", lambda row: row[0] != "a"),
    ]:
        (entry,) = section["facets"][name]
        assert metrics(entry)["DPL"] == near(gap(is_sensitive, lambda row: row[5] > 1))


def test_labels_collapse_to_two_classes():
    entry = analyse(label="s", label_values_or_threshold=[0, 1])["pre_training_bias_metrics"][
        "facets"
    ]["g"][0]
    assert metrics(entry)["TVD"] == near(
        abs(gap(lambda row: row[0] == "a", lambda row: row[2] < 2))
    )
    direct = json.loads(
        output(
            "audit - --facet g --label s --positive 0 --positive 1 --format clarify",
            table(PEOPLE, ROWS),
        )
    )
    assert direct["pre_training_bias_metrics"]["facets"]["g"][0] == entry


def test_post_training_with_a_probability_threshold():
    methods = {
        "post_training_bias": {"methods": ["DPPL", "CDDPL", "FT", "GE"]},
        "basic_stats": {},
        "model_performance": {},
    }
    result = analyse(
        predicted_label="x",
        probability_threshold=50,
        group_variable="s",
        excluded_columns=["p"],
        methods=methods,
    )
    found = metrics(result["post_training_bias_metrics"]["facets"]["g"][0])
    assert list(found) == ["CDDPL", "DPPL", "FT", "GE"] and None not in found.values()
    assert found["DPPL"] == near(gap(lambda row: row[0] == "a", lambda row: row[6] > 50))
    assert result["model_performance"]["binary_confusion_matrix"][0] == near(
        sum(row[3] == "y" and row[6] > 50 for row in ROWS) / 400
    )


@pytest.mark.parametrize(
    "changes, said",
    [
        ({"predictor": {"endpoint_name": "x"}}, '"predictor" is not supported'),
        ({"methods": {"shap": {}}}, '"shap" is not supported'),
        ({"methods": {"pre_training_bias": {"methods": ["DPPL"]}}}, "no method 'DPPL'"),
        ({"methods": {"post_training_bias": {}}}, "predicted_label"),
        ({"methods": {}}, "pre_training_bias"),
        ({"label": 7}, "position from 0"),
        ({"label_values_or_threshold": ["yes"]}, "matches no row"),
        ({"facet": []}, "at least one facet"),
        ({"facet": [{"name_or_index": "g", "value_or_threshold": ["z"]}]}, "matches no row"),
        ({"lable": "y"}, "did you mean 'label'"),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(changes, said):
    Path("config.json").write_text(json.dumps({**BASE, **changes}))
    assert said in refusal(LINE, table(PEOPLE, ROWS))
