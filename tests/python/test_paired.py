"""How often the paired intervals of rival models hold the truth, on seeded data."""

from statistics import NormalDist

import evenhand
import numpy as np
import pyarrow as pa
import pytest

above = np.vectorize(lambda cut: 1 - NormalDist().cdf(cut))


def paired(rng, rows, cuts, is_weighted):
    """Two models see a row's merit through their own noise, and cut it by group."""
    group = rng.integers(cuts.shape[1], size=rows)
    merit = rng.normal(size=rows)
    seen = 0.96 * merit + 0.28 * rng.normal(size=(2, rows))  # of variance 1
    a, b = seen > cuts[:, group]
    data = {"g": group, "y": merit > 0, "a": a, "b": b, "w": rng.lognormal(0, 0.5, rows)}
    report = evenhand.audit(
        pa.table(data),
        facets="g",
        label="y",
        positive=True,
        prediction=["a", "b"],
        weight="w" if is_weighted else None,
    )
    return report.to_dict()["models"][1]["against_first"]


def coverage(rows, cuts, is_weighted=False, runs=400):
    """The shares of runs whose intervals hold no change in accuracy, and the true one in ratio."""
    rng, cuts = np.random.default_rng(7), np.array(cuts)
    first, second = above(cuts).min(axis=1) / above(cuts).max(axis=1)
    held = np.zeros(2)
    for _ in range(runs):
        result = paired(rng, rows, cuts, is_weighted)
        accuracy, [ratio] = result["accuracy"], result["lowest_impact_ratios"]
        held += [
            accuracy["low"] <= 0 <= accuracy["high"],
            ratio["low"] <= second - first <= ratio["high"],
        ]
    return held / runs


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("cuts", [[0, 0], [0, 0.3], [0, 0, 0, 0, 0]])
def test_models_that_are_alike_seldom_seem_to_differ(cuts, is_weighted):
    accuracy, ratio = coverage(1000, [cuts, cuts], is_weighted)
    assert 0.93 <= accuracy <= 0.98
    assert ratio >= 0.93


@pytest.mark.parametrize("is_weighted", [False, True])
def test_a_planted_fall_in_the_ratio_is_covered(is_weighted):
    assert 0.93 <= coverage(2000, [[0, 0.15], [0, 0.4]], is_weighted)[1] <= 0.98
