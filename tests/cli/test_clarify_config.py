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
        ({"segment_config": [{"name_or_index": "s", "segments": [[1]]}]}, "remove the key"),
        ({"facet_headers": ["g"]}, "join that file"),
        ({"dataset_type": "application/x-image"}, "not of images"),
        ({"version": "2.0"}, "1.0"),
        ({"headers": ["a,b"]}, "without commas"),
        ({"methods": {"pre_training_bias": {"method": "all"}}}, "did you mean"),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(changes, said):
    Path("config.json").write_text(json.dumps({**BASE, **changes}))
    assert said in refusal(LINE, table(PEOPLE, ROWS))


def post_training(rows, header="g,y,p", **changes):
    """The entries of facet g, for data with a header."""
    config = {
        "label": "y",
        "predicted_label": "p",
        "facet": [{"name_or_index": "g"}],
        "methods": {"post_training_bias": {"methods": ["DI", "AD"]}},
        **changes,
    }
    Path("config.json").write_text(json.dumps(config))
    entries = json.loads(output(LINE, table(header, rows)))["post_training_bias_metrics"]["facets"]
    return {entry["value_or_threshold"]: metrics(entry) for entry in entries["g"]}


def scored(no, yes):
    """Of 100 rows each, a has 20 scores of 0.9 and 10 of 0.5, and d has 60 and 20."""
    scores = {"a": [0.9] * 20 + [0.5] * 10 + [0.1] * 70, "d": [0.9] * 60 + [0.5] * 20 + [0.1] * 20}
    return [(g, yes if i % 2 else no, p) for g in scores for i, p in enumerate(scores[g])]


@pytest.mark.parametrize(
    "classes, positive, more, impact",
    [
        ((0, 1), [1], {}, 60 / 20),
        ((0, 1), [0], {}, 40 / 80),
        ((0, 1), 0, {"probability_threshold": 0.3}, 20 / 70),
        ((0, 1), [1], {"probability_threshold": "0.3", "predictor": {"model_name": "m"}}, 80 / 30),
        (("False", "True"), [0], {"probability_threshold": None}, 40 / 80),
        (("no", "yes"), ["yes"], {"version": "1.0", "group_variable": None}, 60 / 20),
    ],
)
def test_scores_become_classes_0_and_1(classes, positive, more, impact):
    found = post_training(scored(*classes), label_values_or_threshold=positive, **more)
    assert found["d"]["DI"] == near(impact)


def test_the_probability_threshold_leaves_quantities_and_classes_alone():
    more = {"probability_threshold": 0.05}
    found = post_training(scored(0.25, 0.75), label_values_or_threshold=0.6, **more)
    assert found["d"]["DI"] == near(60 / 20)
    classes = [(g, i % 3, {0.9: 2, 0.5: 1, 0.1: 0}[p]) for i, (g, _, p) in enumerate(scored(0, 1))]
    assert post_training(classes, label_values_or_threshold=[1], **more)["d"]["DI"] == near(20 / 10)


@pytest.mark.parametrize("labels", [("False", "True"), ("FALSE", "TRUE"), (0, 1)])
@pytest.mark.parametrize("predictions", [("false", "true"), (0, 1)])
@pytest.mark.parametrize("positive", [1, True])
def test_true_is_1(labels, predictions, positive):
    rows = [(g, y, predictions[p > 0.5]) for g, y, p in scored(*labels)]
    found = post_training(rows, label_values_or_threshold=[positive])
    assert found["d"] == near({"DI": 60 / 20, "AD": 0})


def test_missing_cells_are_those_of_pandas():
    rows = [
        (g, i % 2, i % 2) for g in ("na", "emea", "Null", "nan", "NULL", "<NA>") for i in range(40)
    ]
    assert set(post_training(rows, label_values_or_threshold=[1])) == {"na", "emea", "Null"}


@pytest.mark.parametrize("first, label", [("1", "column_1"), ("1", 1), ("some", "column_1")])
def test_columns_without_a_header_count_from_0(first, label):
    config = {
        "label": label,
        "label_values_or_threshold": ["y"],
        "facet": [{"name_or_index": "column_0", "value_or_threshold": "d"}],
        "methods": {"pre_training_bias": {"methods": "DPL"}},
    }
    Path("config.json").write_text(json.dumps(config))
    data = f"a,y,{first}\na,y,2\na,y,3\na,n,4\nd,y,5\nd,n,6\n"
    section = json.loads(output(LINE, data))["pre_training_bias_metrics"]
    assert section["label"] == "column_1"
    assert metrics(section["facets"]["column_0"][0]) == near({"DPL": 3 / 4 - 1 / 2})


def test_whole_scores_are_cut_at_a_given_threshold():
    rows = [(g, y, round(100 * p), i) for i, (g, y, p) in enumerate(scored(0, 1))]
    more = {"probability_threshold": 50, "joinsource_name_or_index": 3}
    found = post_training(rows, "g,y,p,row", label_values_or_threshold=[0], **more)
    assert found["d"]["DI"] == near(40 / 80)


@pytest.mark.parametrize(
    "changes, said",
    [
        ({"label_values_or_threshold": [0, 1]}, "without one of 0 and 1"),
        ({"probability_threshold": "high"}, "must be a number"),
        ({"probability_threshold": [0.5]}, "must be a number"),
        ({"probability_threshold": False}, "not the label's classes"),
        ({"excluded_columns": "g"}, "must be a list"),
    ],
)
def test_scores_that_cannot_be_cut(changes, said):
    config = {
        "label": "y",
        "label_values_or_threshold": [1],
        "predicted_label": "p",
        "facet": [{"name_or_index": "g"}],
        "methods": {"post_training_bias": {"methods": "DI"}},
    }
    Path("config.json").write_text(json.dumps({**config, **changes}))
    assert said in refusal(LINE, table("g,y,p", scored(0, 1)))
