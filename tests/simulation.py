"""Seeded datasets for measuring how often the default policy passes and fails.

Run it for the rates in docs/policy.md: python tests/simulation.py RUNS
"""

import sys
from collections import Counter

import evenhand
import numpy as np
import pyarrow as pa

SHARES = {
    "sex": [0.5, 0.5],
    "race": [0.55, 0.25, 0.11, 0.05, 0.03, 0.01],
    "age": [0.3, 0.3, 0.25, 0.15],
}
SMALLEST_RACE = 5
LABELS = {"label": "y", "positive": True}
MODEL = {**LABELS, "prediction": "p"}
QUANTITY = {"label": "y", "prediction": "p", "regression": True}


def people(rng, rows):
    return {name: rng.choice(len(shares), rows, p=shares) for name, shares in SHARES.items()}


def labels(rate):
    return lambda rng, who, rows: ({"y": rng.random(rows) < rate}, LABELS)


def model(rate):
    """A model that is wrong about a fifth of the time, whoever the row is."""

    def make(rng, who, rows):
        y = rng.random(rows) < rate
        return {"y": y, "p": y ^ (rng.random(rows) < 0.2)}, MODEL

    return make


def regression(noise):
    def make(rng, who, rows):
        p = rng.normal(50, 10, rows)
        return {"y": p + noise(rng, rows), "p": p}, QUANTITY

    return make


def weighted(rng, who, rows):
    columns = {"y": rng.random(rows) < 0.3, "w": rng.lognormal(0, 1, rows)}
    return columns, {**LABELS, "weight": "w"}


def case_control(rng, who, rows):
    y = rng.random(rows) < 0.5
    return {"y": y, "w": np.where(y, 1.0, 50.0)}, {**LABELS, "weight": "w"}


def stratified(rng, who, rows):
    stratum = rng.integers(5, size=rows)
    y = rng.random(rows) < 0.1 + 0.15 * stratum
    return {"y": y, "s": stratum}, {**LABELS, "strata": "s"}


def weighted_strata(rng, who, rows):
    columns, options = stratified(rng, who, rows)
    return {**columns, "w": rng.lognormal(0, 1, rows)}, {**options, "weight": "w"}


FAIR = {
    "labels, 5% favoured": labels(0.05),
    "labels, 30% favoured": labels(0.3),
    "labels, 95% favoured": labels(0.95),
    "labels and a model": model(0.3),
    "regression, normal errors": regression(lambda rng, rows: rng.normal(0, 5, rows)),
    "regression, skewed errors": regression(lambda rng, rows: rng.lognormal(1, 1, rows)),
    "weights": weighted,
    "weights by outcome": case_control,
    "strata": stratified,
    "weights and strata": weighted_strata,
}


def one_sex_behind(rng, who, rows):
    return {"y": rng.random(rows) < np.where(who["sex"] == 1, 0.65 * 0.3, 0.3)}, LABELS


def model_sets_one_sex_behind(rng, who, rows):
    y = rng.random(rows) < 0.3
    p = (y ^ (rng.random(rows) < 0.1)) & (rng.random(rows) < np.where(who["sex"] == 1, 0.65, 1))
    return {"y": y, "p": p}, MODEL


def small_group_behind(rng, who, rows):
    rate = np.where(who["race"] == SMALLEST_RACE, 0.6 * 0.2, 0.2)
    return {"y": rng.random(rows) < rate}, LABELS


def behind_within_strata(rng, who, rows):
    """Men are favoured at 0.8 and 0.2. Women get 0.7 of that, and both come to 0.38 overall."""
    is_woman = who["sex"] == 1
    is_easy = rng.random(rows) < np.where(is_woman, 4 / 7, 0.3)
    y = rng.random(rows) < np.where(is_easy, 0.8, 0.2) * np.where(is_woman, 0.7, 1)
    return {"y": y, "s": is_easy}, {**LABELS, "strata": "s"}


def underestimated(rng, who, rows):
    p = rng.normal(50, 10, rows)
    return {"y": p + rng.normal(np.where(who["sex"] == 1, 1, -1), 5), "p": p}, QUANTITY


PLANTED = {
    "one sex at 0.65 of the other's 30%": (one_sex_behind, 1000),
    "a model favours one sex at 0.65 of the other's rate": (model_sets_one_sex_behind, 1000),
    "a 1% group at 0.6 of the rest's 20%": (small_group_behind, 50_000),
    "0.7 within each stratum, and even overall": (behind_within_strata, 4500),
    "errors that lean by half their typical size": (underestimated, 1000),
}


def reports(make, rows, facets, runs):
    rng = np.random.default_rng([rows, facets])
    for _ in range(runs):
        who = people(rng, rows)
        columns, options = make(rng, who, rows)
        yield evenhand.audit(
            pa.table({**who, **columns}), facets=list(SHARES)[:facets], threads=1, **options
        )


def verdicts(make, rows, facets, runs):
    """The share of the runs that gave each verdict."""
    counts = Counter(report.verdict for report in reports(make, rows, facets, runs))
    return {verdict: counts[verdict] / runs for verdict in ("pass", "inconclusive", "fail")}


if __name__ == "__main__":
    runs = int(sys.argv[1])
    for name, make in FAIR.items():
        seen = [
            verdicts(make, rows, facets, runs)
            for rows in (500, 5000, 50_000)
            for facets in (1, 2, 3)
        ]
        least_pass, most_fail = min(s["pass"] for s in seen), max(s["fail"] for s in seen)
        print(f"| {name} | {least_pass:.1%} | {most_fail:.1%} |", flush=True)
    for name, (make, rows) in PLANTED.items():
        seen = verdicts(make, rows, 3, runs)
        print(f"| {name} | {rows:,} | {seen['pass']:.1%} | {seen['fail']:.1%} |", flush=True)
