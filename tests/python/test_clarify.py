"""evenhand.clarify against the real smclarify."""

import numpy as np
import pandas as pd
import pytest
from evenhand.clarify import report as ours
from smclarify.bias import report as theirs
from support import (
    ADULT_COLUMNS,
    DATA,
    assert_close,
    near,
    needs_data,
)


def frame_of(seed, count=300):
    rng = np.random.default_rng(seed)
    number = rng.integers(3, size=count)
    frame = pd.DataFrame(
        {
            "text": pd.Categorical(rng.choice(["b", "a", "A", "?"], size=count)),
            "code": rng.integers(3, size=count),
            "age": rng.integers(18, 80, size=count),
            "height": rng.normal(170, 9, size=count),
            "flag": rng.random(count) < 0.4,
            "number": number,
            "class": pd.Categorical(np.array(["low", "mid", "high"])[number]),
            "amount": rng.normal(size=count),
            "noise": rng.normal(size=count),  # so that no neighbours tie, which sklearn leaves open
        }
    )
    predictions = {
        name: frame[name].where(
            rng.random(count) < 0.6, frame[name].sample(frac=1, random_state=seed).to_numpy()
        )
        for name in frame
    }
    return frame, predictions


def both(call):
    assert_close(call(ours), call(theirs))


FACETS = [
    ("text", None),
    ("text", ["b", "A"]),
    ("code", None),
    ("code", [1]),
    ("age", [40]),
    ("age", [40.5]),
    ("height", [165]),
    ("flag", None),
]
LABELS = [
    ("number", [1]),
    ("number", [0, 2]),
    ("class", ["high"]),
    ("amount", [0.25]),
    ("flag", [True]),
]
PAIRS = [(f, label) for f in FACETS for label in LABELS if f[0] != label[0]]


@pytest.mark.parametrize("seed, pair", list(enumerate(PAIRS)), ids=str)
def test_bias_reports(seed, pair):
    frame, predictions = frame_of(seed)
    (facet_name, sensitive), (label, positive) = pair
    numbers = frame[list(dict.fromkeys([facet_name, label, "height", "age", "amount", "noise"]))]

    def arguments(library, stage):
        return (
            numbers,
            library.FacetColumn(facet_name, sensitive),
            library.LabelColumn(label, frame[label], list(positive)),
            library.StageType[stage],
            library.LabelColumn("predicted", predictions[label], list(positive)),
        )

    for stage in ("PRE_TRAINING", "POST_TRAINING"):
        both(
            lambda library, stage=stage: library.bias_report(
                *arguments(library, stage), group_variable=frame["age"] // 25
            )
        )
        both(lambda library, stage=stage: library.bias_basic_stats(*arguments(library, stage)))


@pytest.mark.parametrize("label, positive", LABELS)
def test_model_performance(label, positive):
    frame, predictions = frame_of(0)
    both(
        lambda library: library.model_performance_report(
            frame,
            library.LabelColumn(label, frame[label], positive),
            library.LabelColumn("p", predictions[label]),
        )
    )


def small_report(groups, labels, positive, **more):
    frame = pd.DataFrame({"g": list(groups), "y": labels})
    label = ours.LabelColumn("y", data=frame["y"].iloc[::-1], positive_label_values=positive)
    entries = ours.bias_report(
        frame, ours.FacetColumn("g"), label, ours.StageType.PRE_TRAINING, **more
    )
    return {metric["name"]: metric["value"] for metric in entries[1]["metrics"]}


def test_its_faults_are_not_kept():
    assert small_report("aaaadddd", list("yynnnnnn"), ["y"], metrics=["TVD", "KL"]) == {
        "KL": "Infinity",
        "TVD": 0.5,
    }
    assert small_report("aaaadddd", [1.0, 1, 1, 0, 1, 0, 0, 0], [1])["DPL"] == 0.5
    with pytest.raises(ValueError, match="matches no row"):
        small_report("aadd", list("ynnn"), ["yes"])
    with pytest.raises(ValueError, match="no method"):
        small_report("aadd", list("ynnn"), ["y"], metrics=["DPPL"])


@needs_data
def test_the_published_adult_example():
    frame = pd.read_csv(
        DATA / "adult.data",
        names=ADULT_COLUMNS.split(","),
        sep=r"\s*,\s*",
        engine="python",
        na_values="?",
    ).dropna()
    label = ours.LabelColumn(name="income", data=frame["income"], positive_label_values=[">50K"])
    entry = ours.bias_report(
        frame,
        ours.FacetColumn(name="sex"),
        label,
        stage_type=ours.StageType.PRE_TRAINING,
        group_variable=frame["age"],
    )[1]
    published = [
        0.214915908649356,
        0.3513692725946555,
        0.20015891077100018,
        0.03075614465977302,
        0.14306865156306434,
        0.20015891077100018,
        0.2830674462421746,
        0.20015891077100015,
    ]
    assert entry["value_or_threshold"] == "Female"
    assert [metric["value"] for metric in entry["metrics"]] == near(published, 1e-15)
