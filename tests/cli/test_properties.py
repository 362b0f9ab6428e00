"""Changes to a file that must not change its measures."""

import random
from collections import Counter
from pathlib import Path

import pytest
from support import (
    JOB,
    PEOPLE,
    assert_close,
    audit,
    facet,
    group,
    interval,
    near,
    people,
    report,
    table,
    values,
)

FULL = f"{JOB} --facet h --strata s --prediction p"
pytestmark = pytest.mark.parametrize("seed", range(2))


def measured(result):
    return {key: result[key] for key in ("rows", "measures", "facets", "verdict")}


def test_shuffling_splitting_and_threads(seed):
    rows = people(20_000, seed)
    for options in (FULL, f"{FULL} --weight w", "--facet g --label x --prediction w --regression"):
        expected = measured(audit(table(PEOPLE, rows), f"{options} --threads 1"))
        random.Random(seed).shuffle(rows)
        for i in range(3):
            Path(f"{i}.csv").write_text(table(PEOPLE, rows[i::3]))
        assert_close(measured(report(f"audit 0.csv 1.csv 2.csv {options} --threads 5")), expected)


def test_reordering_columns(seed):
    rows = people(500, seed)
    backwards = table(PEOPLE[::-1], [row[::-1] for row in rows])
    assert audit(backwards, FULL) == audit(table(PEOPLE, rows), FULL)


def test_folding_duplicates_into_a_count(seed):
    rows = [row[:5] for row in people(3000, seed)]
    counted = table(
        "g,h,s,y,p,n",
        [(*row, n) for row, n in Counter(rows).items()] + [("unseen", "u", 1, "y", "y", 0)],
    )
    assert measured(audit(counted, f"{FULL} --count n")) == measured(
        audit(table("g,h,s,y,p", rows), FULL)
    )


def test_renaming_groups_only_renames_them(seed):
    rows, names = people(900, seed), {"a": "zebra", "b": "Ärger", "c": "10"}
    before, after = (
        audit(table(PEOPLE, data), FULL)
        for data in (rows, [(names[g], *rest) for g, *rest in rows])
    )
    for old, new in names.items():
        assert_close(group(after, new)["measures"], group(before, old)["measures"])
    assert_close(facet(after)["measures"], facet(before)["measures"])


def test_swapping_two_groups_negates_dpl(seed):
    rows = [row for row in people(900, seed) if row[0] != "c"]
    swapped = [({"a": "b", "b": "a"}[g], *rest) for g, *rest in rows]
    before, after = (group(audit(table(PEOPLE, data)), "a") for data in (rows, swapped))
    assert values(after)["dpl"] == -values(before)["dpl"] != 0
    assert interval(after, "dpl") == near(tuple(-x for x in reversed(interval(before, "dpl"))))
