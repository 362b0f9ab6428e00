"""How often the gate, its intervals and its sentences are wrong, on seeded data."""

import evenhand
import numpy as np
import pyarrow as pa
import pytest
from simulation import FAIR, LABELS, MODEL, PLANTED, QUANTITY, model, reports, verdicts
from support import group, interval


@pytest.mark.parametrize("name", FAIR)
def test_fair_data_seldom_trips_the_gate(name):
    for rows, facets, runs in [(500, 1, 400), (500, 3, 400), (5000, 2, 200), (50_000, 3, 70)]:
        seen = verdicts(FAIR[name], rows, facets, runs)
        assert seen["fail"] <= 0.015 and seen["pass"] >= 0.90, (rows, facets)


@pytest.mark.parametrize("name, most", zip(PLANTED, [0.15, 0.15, 0.05, 0.02, 0.02], strict=True))
def test_a_planted_gap_seldom_passes(name, most):
    make, rows = PLANTED[name]
    assert verdicts(make, rows, 3, 200)["pass"] <= most


@pytest.mark.parametrize("with_model", [False, True])
def test_a_halved_rate_in_a_quarter_of_the_rows_fails(with_model):
    def make(rng, who, rows):
        y = rng.random(rows) < np.where(who["race"] == 1, 0.25, 0.5)
        return {"y": y, "p": y ^ (rng.random(rows) < 0.2)}, MODEL if with_model else LABELS

    assert verdicts(make, 2000, 2, 200)["fail"] >= 0.95


def share_of_runs(make, rows, facets, holds, runs=300):
    return np.mean([holds(report.to_dict()) for report in reports(make, rows, facets, runs)])


def said(words):
    return lambda result: any(words in sentence for sentence in result["summary"])


def test_cells_that_are_missing_at_random_raise_no_doubt():
    def make(rng, who, rows):
        columns, options = model(0.3)(rng, who, rows)
        holes = {
            name: pa.array(v, mask=rng.random(rows) < 0.2) for name, v in {**who, **columns}.items()
        }
        return holes, options

    seen = verdicts(make, 2000, 2, 300)
    assert seen["pass"] >= 0.90 and seen["fail"] <= 0.015


def test_a_model_that_guesses_is_not_called_inverted():
    def make(rng, who, rows):
        return {"y": rng.random(rows) < 0.3, "p": rng.random(rows) < 0.3}, MODEL

    assert (
        share_of_runs(make, 500, 1, lambda r: any(f["kind"] == "inverted" for f in r["findings"]))
        <= 0.01
    )


@pytest.mark.parametrize("ratio, least, most", [(1, 0, 0.04), (0.9, 0, 0.01), (1.25, 0.9, 1)])
def test_simpsons_paradox_is_claimed_only_where_it_is(ratio, least, most):
    """Women are mostly in the hard stratum, where they have `ratio` times men's rate as elsewhere."""

    def make(rng, who, rows):
        is_woman = who["sex"] == 1
        is_easy = rng.random(rows) < np.where(is_woman, 0.2, 0.8)
        y = rng.random(rows) < np.where(is_easy, 0.7, 0.2) * np.where(is_woman, ratio, 1)
        return {"y": y, "s": is_easy}, {**LABELS, "strata": "s"}

    assert least <= share_of_runs(make, 2000, 1, said("Simpson's paradox"), runs=1500) <= most


@pytest.mark.parametrize("kept, least, most", [(1, 0, 0.025), (0.6, 0.95, 1)])
def test_a_model_is_said_to_change_a_gap_only_where_it_does(kept, least, most):
    def make(rng, who, rows):
        rate = np.where(who["sex"] == 1, 0.3, 0.5)
        y = rng.random(rows) < rate
        p = np.where(rng.random(rows) < 0.3, rng.random(rows) < rate, y)
        return {"y": y, "p": p & (rng.random(rows) < np.where(who["sex"] == 1, kept, 1))}, MODEL

    claims = [said("widens"), said("narrows"), said("reverses")]
    assert least <= share_of_runs(make, 2000, 1, lambda r: any(c(r) for c in claims)) <= most


def coverage(columns, options, truths, runs=400):
    """How often a group of 30 rows among 1,000 has each true value within its interval."""
    rng = np.random.default_rng(0)
    g = np.arange(1000) < 30
    hits = dict.fromkeys(truths, 0)
    for _ in range(runs):
        result = evenhand.audit(pa.table({"g": g * 1, **columns(rng, g)}), "g", **options).to_dict()
        for measure, truth in truths.items():
            low, high = interval(group(result, "1"), measure)
            hits[measure] += float(low) <= truth <= float(high)
    return {measure: count / runs for measure, count in hits.items()}


@pytest.mark.parametrize("spread", [0.5, 1])
def test_intervals_of_skewed_errors_cover(spread):
    def columns(rng, g):
        y = rng.normal(50, 10, len(g))
        return {"y": y, "p": y + rng.lognormal(0, spread, len(g))}

    truths = {"rmse": np.exp(spread**2), "rmse_ratio": 1, "mae_ratio": 1, "error_skew": 0}
    assert min(coverage(columns, QUANTITY, truths).values()) >= 0.90


def test_the_interval_within_strata_covers():
    def columns(rng, g):
        s = rng.integers(4, size=len(g))
        return {"s": s, "y": rng.random(len(g)) < (0.3 + 0.15 * s) * np.where(g, 0.7, 1)}

    covered = coverage(columns, {**LABELS, "strata": "s"}, {"stratified_impact_ratio": 0.7})
    assert covered["stratified_impact_ratio"] >= 0.93
