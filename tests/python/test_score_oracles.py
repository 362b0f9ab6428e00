"""Scores against scikit-learn, across partitions, and how often their intervals hold the truth."""

import evenhand
import numpy as np
import pyarrow as pa
import pytest
from evenhand import _native
from evenhand._options import flatten
from evenhand._report import Report
from evenhand._tables import as_table
from scipy.special import expit
from scipy.stats import norm
from sklearn.metrics import brier_score_loss, roc_auc_score
from support import assert_close, facet, group, interval, near, values

JOB = {"facets": "g", "label": "y", "positive": 1, "score": "s"}

# Each turns a normal signal into a score.
SHAPES = {
    "uniform": norm.cdf,
    "normal": lambda x: x,
    "logistic": expit,
    "piled at 0": lambda x: expit(4 * x - 20),
    "piled at 1": lambda x: expit(4 * x + 15),
    "piled at both": lambda x: expit(12 * x),
    "heavy tail": lambda x: np.exp(5 * x),
    "narrow": lambda x: 700 + x / 1e6,
    "half zeros": lambda x: np.maximum(x, 0),
    "three decimals": lambda x: expit(x).round(3),
}


def sample(shape, rows):
    rng = np.random.default_rng(1)
    y = (rng.random(rows) < 0.3).astype(int)
    return {
        "g": rng.integers(3, size=rows),
        "y": y,
        "s": SHAPES[shape](rng.normal(y)),
        "w": rng.gamma(2, size=rows),
    }


@pytest.mark.parametrize("shape", SHAPES)
def test_auc_is_scikit_learns_on_any_threads_and_in_any_order(shape):
    rows = sample(shape, 150_000)
    table = pa.table(rows)
    result = evenhand.audit(table, **JOB, threads=1).to_dict()
    assert values(result)["auc"] == near(roc_auc_score(rows["y"], rows["s"]), 1e-5)
    for g in range(3):
        own = rows["g"] == g
        expected = roc_auc_score(rows["y"][own], rows["s"][own])
        assert values(group(result, str(g)))["auc"] == near(expected, 1e-5)

    again = evenhand.audit(table.sort_by("s").to_reader(9000).read_all(), **JOB, threads=4)
    assert again.to_dict()["facets"] == result["facets"]


def test_weighted_means_are_exact_however_many_scores_there_are():
    rows = sample("logistic", 60_000)
    y, s, w = rows["y"], rows["s"], rows["w"]
    measured = values(evenhand.audit(pa.table(rows), **JOB, weight="w").to_dict())
    assert measured["auc"] == near(roc_auc_score(y, s, sample_weight=w), 1e-5)
    assert measured["mean_score"] == near(np.average(s, weights=w))
    assert measured["brier"] == near(brier_score_loss(y, s, sample_weight=w))
    assert measured["calibration_gap"] == near(np.average(y - s, weights=w))
    errors = np.bincount((s * 10).astype(int), w * (y - s))
    assert measured["ece"] == near(np.abs(errors).sum() / w.sum())


def test_tallies_merge_as_on_spark():
    rows = sample("piled at both", 60_000)
    rows["g"] = np.arange(60_000) % 500  # so that the merged cells are added up on the way
    table = pa.table(rows)
    options = flatten(JOB)
    edges = [0, 0, *range(100, 20_000, 2000), 60_000]  # one is empty, and one needs coarse bins
    tallies = [
        (b"", _native.run("tally", [(b"", as_table(table[start:end]))], options))
        for start, end in zip(edges, edges[1:], strict=False)
    ]
    merged = Report(_native.run("tallies", tallies, options))
    assert_close(merged.to_dict(), evenhand.audit(table, **JOB).to_dict())


def test_the_rest_is_not_ranked_for_each_of_too_many_groups():
    row = np.arange(32_000)
    table = pa.table({"g": row // 2, "y": row % 2, "s": row % 16_000})
    measures = evenhand.audit(table, **JOB).render("csv")
    assert measures.count("there are too many groups to rank the rest of each") == 16_000


def coverage(groups, measure, truth):
    ends = [interval(entry, measure) for entry in groups]
    return np.mean([low <= truth <= high for low, high in ends])


@pytest.mark.parametrize("size, is_weighted", [(50, False), (300, False), (300, True)])
def test_intervals_cover(size, is_weighted):
    """Each of 2,000 groups is a run. Scores are uniform and calibrated, so the AUC is 5/6."""
    rng = np.random.default_rng(size)
    rows = 2000 * size
    s = rng.random(rows).round(3)
    table = pa.table(
        {
            "g": np.arange(rows) // size,
            "y": (rng.random(rows) < s).astype(int),
            "s": s,
            "w": rng.gamma(2, size=rows),
        }
    )
    result = evenhand.audit(table, **JOB, weight="w" if is_weighted else None).to_dict()
    groups = facet(result)["groups"]
    truths = {
        "auc": 5 / 6,
        "auc_difference": 0,
        "mean_score": 1 / 2,
        "brier": 1 / 6,
        "calibration_gap": 0,
    }
    for measure, truth in truths.items():
        assert 0.93 <= coverage(groups, measure, truth) <= 0.97, measure
    assert coverage(groups, "ece", 0) >= 0.95

    typical = {m: np.mean([values(g)[m] for g in groups]) for m in ["ece", "ece_by_chance"]}
    assert typical["ece_by_chance"] == pytest.approx(typical["ece"], rel=0.1)


def test_intervals_cover_a_planted_gap():
    """Each group's score is half the true chance, and ranks worse than the reference's."""
    rng = np.random.default_rng(2)
    g = np.arange(2001 * 200) // 200
    g = np.concatenate([g, np.zeros(100_000, int)])
    s = rng.random(len(g)).round(3)
    y = rng.random(len(g)) < np.where(g == 0, s, 0.25 + s / 2)
    table = pa.table({"g": g, "y": y.astype(int), "s": np.where(g == 0, s, 0.125 + s / 4)})
    groups = facet(evenhand.audit(table, **JOB, reference={"g": 0}).to_dict())["groups"][1:]
    for measure, truth in {"auc": 2 / 3, "auc_difference": 1 / 6, "calibration_gap": 0.25}.items():
        assert 0.93 <= coverage(groups, measure, truth) <= 0.97, measure
    assert coverage(groups, "ece", 0.25) >= 0.95
