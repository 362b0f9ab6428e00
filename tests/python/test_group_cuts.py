"""How often the intervals of cuts by group hold the truth, which is known for uniform scores.

Run it for the rates in docs/thresholds.md: python tests/python/test_group_cuts.py RUNS
"""

import json
import sys

import evenhand
import numpy as np
import pyarrow as pa
import pytest

CASES = {"fair": (2, 0.0), "gap": (2, 0.4), "fair, 8 groups": (8, 0.0), "gap, 8 groups": (8, 0.4)}


def coverage(case, runs, rows=4000):
    """For a group's share selected, and for the lowest ratio; then that ratio's mean shortfall."""
    count, gap = CASES[case]
    tops = 1 - np.linspace(0, gap, count) / 2
    rates_held, ratios_held, shortfalls = [], [], []
    for seed in range(runs):
        rng = np.random.default_rng(seed)
        groups = rng.integers(count, size=rows)
        scores = rng.random(rows) * tops[groups]
        frame = pa.table({"g": groups, "y": rng.random(rows) < scores, "s": scores})
        report = evenhand.audit(
            frame, facet="g", label="y", positive=True, score="s", group_cuts=True
        )
        (found,) = json.loads(report.render("json"))["thresholds"][0]["group_cuts"]

        truths = []
        for group in found["groups"]:
            truths.append(1 - float(group["cut"][2:]) / tops[int(group["value"])])
            rates_held.append(group["selected"]["low"] <= truths[-1] <= group["selected"]["high"])
        ratio, truth = found["impact_ratio"], min(truths) / max(truths)
        ratios_held.append(ratio["low"] <= truth <= ratio["high"])
        shortfalls.append(ratio["value"] - truth)
    return np.mean(rates_held), np.mean(ratios_held), np.mean(shortfalls)


@pytest.mark.parametrize("case", CASES)
def test_the_intervals_hold_the_rates_that_new_rows_would_have(case):
    of_rates, of_ratio, _ = coverage(case, 100, rows=2000)
    assert 0.9 <= of_rates <= 0.99
    assert of_ratio >= 0.9


if __name__ == "__main__":
    for name in CASES:
        print(name, *(f"{figure:.3f}" for figure in coverage(name, int(sys.argv[1]))))
