"""Measures of labels, balance and completeness, against hand calculations."""

import csv
import itertools
import math
import random
from collections import Counter
from pathlib import Path

import pytest
from support import (
    JOB,
    audit,
    facet,
    group,
    interval,
    labelled,
    near,
    notes,
    output,
    people,
    rates,
    refusal,
    sizes,
    table,
    values,
)


def measures_of_d(data, options=JOB):
    return values(group(audit(data, options), "d"))


def test_a_class_that_one_side_lacks():
    found = measures_of_d(labelled(a="y y n n", d="n n n n"))
    assert found["kl"] == "Infinity"
    assert [found["tvd"], found["js"], found["lp"]] == near([0.5, 0.215762, 0.707107], 1e-6)
    found = measures_of_d(labelled(a="y y", d="n n"))
    assert [found["tvd"], found["ks"], found["js"]] == near([1, 1, math.log(2)])


def test_distances_cover_all_classes():
    result = audit(labelled(a="x x y z", d="x y y z"), "--facet g --label y --positive z")
    assert (values(group(result, "d"))["tvd"], values(group(result, "d"))["dpl"]) == (0.25, 0)
    by_class = {c["value"]: values(c)["dpl"] for c in group(result, "d")["classes"]}
    assert by_class == {"x": 0.25, "y": -0.25, "z": 0}


@pytest.mark.parametrize("one, zero", [("1", "0"), ("1.0", "0.0"), ("1e0", "-0")])
def test_spellings_of_a_number(one, zero):
    data = labelled(a=f"{one} 1 {one} {zero}", d=f"{one} {zero} 0 {zero}")
    assert measures_of_d(data, "--facet g --label y --positive 1")["dpl"] == 0.5


def test_js_ignores_group_size():
    for times in (1, 2):
        assert measures_of_d(labelled(a="y y y y y y n n", d="y n n n " * times))["js"] == near(
            0.1308, 5e-5
        )


def test_identical_groups_have_no_conditional_disparity():
    rows = [(g, s, y) for g in "ad" for s, y in [(1, "y"), (1, "n"), (2, "n"), (2, "n")]]
    result = audit(table("g,s,y", rows), f"{JOB} --strata s")
    for g in "ad":
        assert (values(group(result, g))["cddl"], values(group(result, g))["cddl_clarify"]) == (
            0,
            0.25,
        )
        assert group(result, g)["one_outcome_strata"] == {"strata": 1, "rows": 4}


@pytest.mark.parametrize("reference", [None, "a"])
def test_conditional_disparity_by_its_definition(reference):
    rows = [(g, "" if s == 5 else s + i % 17, y) for i, (g, _, s, y, *_) in enumerate(people(150))]
    result = audit(
        table("g,s,y", rows), f"{JOB} --strata s" + (" --reference g=a" if reference else "")
    )
    for g in "bc":
        both = [row for row in rows if not reference or row[0] in (g, reference)]
        terms = []
        for stratum in {row[1] for row in both}:
            sides = [[row[0] == g for row in both if row[1:] == (stratum, y)] for y in "ny"]
            shares = [sum(side) / len(side) if side else 0 for side in sides]
            terms.append((sum(map(len, sides)), shares[0] - shares[1], all(sides)))
        for name, kept in [("cddl", [t for t in terms if t[2]]), ("cddl_clarify", terms)]:
            assert values(group(result, g))[name] == near(
                sum(n * dd for n, dd, _ in kept) / sum(t[0] for t in kept)
            )


def test_label_cut():
    data = labelled(a="10 30", d="10 10")
    assert measures_of_d(data, "--facet g --label y --label-cut '>=30'")["dpl"] == 0.5
    assert measures_of_d(data, "--facet g --label y --label-cut '<=10'")["dpl"] == -0.5
    assert "no row" in refusal("audit - --facet g --label y --label-cut '>30'", data)
    assert "no row" in refusal("audit - --facet g --label y --label-cut '<10'", data)


def test_one_group_has_no_comparisons():
    only = group(audit(labelled(a="y n")), "a")
    for name in ["ci", "dpl", "impact_ratio", "kl", "js", "lp", "tvd", "ks", "dd"]:
        assert only["measures"][name]["value"] is None and only["measures"][name]["reason"]
    assert values(facet(audit(labelled(a="y n"))))["gini"] is None


def test_no_positives_still_has_an_interval():
    result = audit(labelled(a="y n", d="n n"))
    assert interval(group(result, "d"), "positive_rate") == near((0, 0.658), 5e-4)
    assert interval(group(result, "d"), "impact_ratio")[0] == 0


def test_impact_ratio_measures_against_large_groups_or_the_reference():
    data = rates(a=(50, 100), b=(20, 100), c=(4, 5))
    assert [
        values(g)["impact_ratio"] for g in facet(audit(data, f"{JOB} --count n"))["groups"]
    ] == near([1, 0.4, 1.6])
    result = audit(data, f"{JOB} --count n --reference g=B")
    assert (values(group(result, "a"))["impact_ratio"], values(group(result, "c"))["dpl"]) == near(
        (2.5, -0.6)
    )
    assert "dpl" not in values(group(result, "b")) and group(result, "b")["reference"]


def test_a_cross_uses_the_reference_only_if_all_its_columns_have_one():
    rows = [("a", "u", "y"), ("a", "u", "n"), ("a", "v", "y"), ("b", "u", "n")]
    data, job = table("g,h,y", rows), f"{JOB} --facet h --reference g=a"
    assert values(group(audit(data, job), "b", "u"))["dpl"] == near(2 / 3)
    assert values(group(audit(data, f"{job} --reference h=u"), "b", "u"))["dpl"] == 0.5
    assert (
        values(group(audit(data, f"{JOB} --facet h --reference g=b --reference h=v"), "a", "u"))[
            "dpl"
        ]
        is None
    )


def test_population():
    Path("people.csv").write_text("G,share\nA,100\nB,100\nC,100\n")
    result = audit(labelled(A="y n", B="y n"), "--facet g --population people.csv")
    assert values(facet(result))["population_tvd"] == near(1 / 3)
    assert [values(g)["representation_ratio"] for g in facet(result)["groups"]] == near(
        [1.5, 1.5, 0]
    )
    assert "absent from the data, by g: 'g=C'" in notes(result)


def test_population_of_a_cross_with_bands_and_pools():
    Path("people.csv").write_text("g,age,share\na,20,1\nb,<30,2\nc,50,1\na+b,>=30,4\n")
    data = table("g,age,h", [("a", 20, "u"), ("b", 40, "u"), ("c", 40, "v"), ("e", 40, "v")])
    result = audit(
        data,
        "--facet g --facet age --facet h --bands age=30 --pool g=a --pool g=b --population people.csv",
    )
    assert values(group(result, "a+b", "<30"))["representation_ratio"] == near(0.25 / 0.375)
    assert values(group(result, "e"))["representation_ratio"] == "Infinity"
    assert values(facet(result, "age"))["population_tvd"] == near(0.125)
    assert "population_tvd" not in values(facet(result, "h"))


@pytest.mark.parametrize(
    "text, cause",
    [
        ("g,share\na,-1\n", "line 2"),
        ("g,share\n,1\n", "empty"),
        ("g,share\na,0\n", "no share above 0"),
        ("other,share\na,1\n", "no facet"),
        ("g,part\na,1\n", "no column 'share'"),
    ],
)
def test_bad_population(text, cause):
    Path("people.csv").write_text(text)
    assert cause in refusal("audit - --facet g --population people.csv", labelled(a="y"))


def test_declared_categories_count_as_possible():
    found = facet(audit(labelled(a="y n", b="y n"), "--facet g --categories g=c --categories g=A"))
    assert [values(found)[m] for m in ("gini", "imbalance_ratio", "min_completeness")] == near(
        [0.75, 0, 2 / 3]
    )
    assert found["gaps"][0] == {"pattern": {"g": "c"}, "n": 0, "needed": 30}


def test_bands_and_pools():
    data = table("age", [[x] for x in (24.999, 25, 44, 45, "", 100)])
    assert sizes(audit(data, "--facet age --bands age=25,45")) == {"<25": 1, "25-<45": 2, ">=45": 2}
    assert sizes(audit(data, "--facet age --bands 'age=>25, >45'")) == {
        "<=25": 2,
        ">25-<=45": 2,
        ">45": 1,
    }
    assert sizes(audit(labelled(c="y", a="y", b="n"), "--facet g --pool g=c --pool g=a")) == {
        "a+c": 2,
        "b": 1,
    }


@pytest.mark.parametrize("seed, least", [(0, 12), (1, 40), (2, 3)])
def test_gaps_are_the_maximal_uncovered_patterns(seed, least):
    rng = random.Random(seed)
    rows = [[rng.choices("pqrs", [20, 6, 3, 1])[0] for _ in "abcd"] for _ in range(400)]
    seen = Counter(
        tuple((c, row["abcd".index(c)]) for c in columns)
        for row in rows
        for width in (1, 2, 3)
        for columns in itertools.combinations("abcd", width)
    )
    expected = {
        pattern: seen[pattern]
        for width in (1, 2, 3)
        for columns in itertools.combinations("abcd", width)
        for pattern in itertools.product(*([(c, v) for v in "pqrs"] for c in columns))
        if seen[pattern] < least
        and all(
            seen[parent] >= least for parent in itertools.combinations(pattern, width - 1) if parent
        )
    }
    whole = facet(
        audit(
            table("a,b,c,d", rows), f"--facet a --facet b --facet c --facet d --min-group {least}"
        ),
        *"abcd",
    )
    assert whole["groups"] == [] and len(whole["gaps"]) + whole["gaps_unlisted"] == len(expected)
    assert all(
        expected[tuple(gap["pattern"].items())] == gap["n"] == least - gap["needed"]
        for gap in whole["gaps"]
    )
    assert [gap["n"] for gap in whole["gaps"]] == sorted(expected.values())[:100]


def test_a_cross_past_64_bits():
    rng = random.Random(0)
    names = [f"c{i}" for i in range(14)]
    rows = [[rng.randrange(40) for _ in names] for _ in range(300)]
    lines = output(
        "audit - --min-group 0 --format csv " + " ".join(f"--facet {n}" for n in names),
        table(",".join(names), rows),
    )
    found = next(
        row
        for row in reversed(list(csv.reader(lines.splitlines())))
        if row[3] == "min_completeness"
    )
    assert float(found[4]) == pytest.approx(
        300 / math.prod(len(set(column)) for column in zip(*rows, strict=True))
    )


def test_weights_change_estimates_but_are_not_evidence():
    result = audit(
        table(
            "g,y,w", [("a", "y", 3), ("a", "n", 1), ("d", "y", 1), ("d", "n", 1), ("d", "n", "")]
        ),
        f"{JOB} --weight w",
    )
    a = group(result, "a")
    assert (values(a)["positive_rate"], a["n"], a["counts"]["effective_rows"]) == (
        0.75,
        2,
        near(1.6),
    )
    assert "p_value" not in a["measures"]["dpl"] and result["rows"]["dropped"] == {"weight": 1}


def test_every_row_is_accounted_for():
    rows = [
        ("a", "y", "y"),
        ("a", "", "y"),
        ("b", "n", "NULL"),
        ("b", "n", "n"),
        ("", "y", "y"),
        ("?", "n", "n"),
        ("a", "", ""),
    ]
    result = audit(table("g,y,p", rows), f"{JOB} --prediction p")
    assert result["rows"] == {"read": 7, "used": 6, "dropped": {"label": 1}}
    assert result["lacking"] == {"label": 1, "prediction": 1}
    assert (facet(result)["missing"], sizes(result)) == (2, {"a": 2, "b": 2})
    a, b = group(result, "a"), group(result, "b")
    assert (a["dropped"], a["lacking"]) == ({"label": 1}, {"label": 1})
    assert b["lacking"] == {"prediction": 1} and "dropped" not in b
    assert {"column": "p", "spelling": "NULL", "rows": 1} in result["missing"]
    assert values(group(result, "a"))["dpl"] == -1  # the blanks do not join the rest


def test_counts_past_32_bits_are_exact():
    result = audit(
        rates(a=(4_000_000_000_001, 9_000_000_000_000), d=(4_000_001_000_000, 9_000_000_000_000)),
        f"{JOB} --count n",
    )
    assert group(result, "a")["counts"]["positive"] == 4_000_000_000_001
    z = 999_999 / 9e12 / math.sqrt(2 * (4 / 9) * (5 / 9) / 9e12)
    assert group(result, "a")["measures"]["dpl"]["p_value"] == near(
        math.erfc(z / math.sqrt(2)), 1e-5
    )


def test_one_rare_outcome_does_not_make_a_paradox():
    # In t, d has 10% against 50%. In s, it has the only positive, which turns its cddl negative.
    rows = [("d", "s", "y", 1), ("d", "s", "n", 9), ("a", "s", "n", 990)]
    rows += [("d", "t", "y", 10), ("d", "t", "n", 90), ("a", "t", "y", 450), ("a", "t", "n", 450)]
    result = audit(table("g,s,y,n", rows), f"{JOB} --strata s --count n")
    assert values(group(result, "d"))["cddl"] < 0 < values(group(result, "d"))["dd"]
    assert "g=d rows fare worse than the rest of the same s" in result["summary"][1]
    assert "Simpson's paradox:" not in notes(result)


def test_a_label_of_ticks_and_blanks_is_refused():
    assert "fill those cells in" in refusal(f"check - {JOB}", "g,y\na,y\na,\nb,y\nb,y\n")


def test_a_group_that_loses_more_labels_is_named():
    uneven = audit(labelled(a="y n ? ? ? " * 10, b="y n " * 25))
    assert "60.0% of g=a rows were left out for want of a label, against 0.0%" in notes(uneven)
    assert "want of a label" not in notes(audit(labelled(a="y n ? " * 10, b="y n ? " * 11)))


def test_several_unfavourable_classes_are_named():
    assert "unfavourable: 'maybe' and 'n'" in notes(audit(labelled(a="y n maybe", b="y n maybe")))


def test_a_facet_of_many_numbers_gets_a_pointer_to_bands():
    data = table("age", [(18 + i % 40,) for i in range(400)])
    assert "--bands" in notes(audit(data, "--facet age"))
    assert "--bands" not in notes(audit(data, "--facet age --bands age=30"))
