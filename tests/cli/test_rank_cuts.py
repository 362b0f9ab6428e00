"""Cuts by rank, against NumPy."""

import operator
import re

import numpy as np
import pytest
from support import audit, facet, near, notes, output, refusal, report, run, table, values

MODEL = "--facet g --prediction x --prediction-cut"
SIGNS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
RULES = [*(f"{sign}median" for sign in SIGNS), "top 10%", "bottom 10%", "top 37.5%"]
SHAPES = {
    "even": lambda rng: rng.normal(size=200),
    "odd": lambda rng: rng.lognormal(sigma=9, size=203),
    "tied": lambda rng: rng.integers(-4, 6, 300).astype(float),
    "crowded": lambda rng: 1 + 4 * np.spacing(1.0) * rng.permutation(120),
}


def column(numbers, sizes=None):
    rows = [("ab"[i % 2], x, sizes[i] if sizes else 1) for i, x in enumerate(numbers)]
    return table("g,x,n", rows)


def expected_rule(rule, x):
    """The sign and number, where each item of x is one row."""
    if rule.endswith("median"):
        return rule.removesuffix("median"), np.median(x)
    end, percent = rule.rstrip("%").split()
    rows = int(np.ceil(float(percent) * len(x) / 100))
    return (">=", np.sort(x)[-rows]) if end == "top" else ("<=", np.sort(x)[rows - 1])


def stated_rule(result):
    sign, number = re.search(r"came to ([<>]=?)(\S+),", notes(result)).groups()
    return sign, float(number)


def check(result, rule, x):
    sign, number = expected_rule(rule, x)
    share = SIGNS[sign](x, number).mean()
    assert stated_rule(result) == (sign, number)
    assert values(result)["selection_rate"] == near(share)
    said = float(re.search(r"selects ([\d.]+)%", notes(result))[1])
    assert said == pytest.approx(100 * share, abs=0.0501)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("rule", RULES)
def test_a_rank_comes_to_numpys_number(shape, rule):
    x = SHAPES[shape](np.random.default_rng(1))
    check(audit(column(x.tolist()), f"{MODEL} '{rule}'"), rule, x)


@pytest.mark.parametrize("option, unit", [("--count", 1), ("--weight", 0.1)])
@pytest.mark.parametrize("rule", RULES)
def test_counts_and_weights_rank_like_repeated_rows(rule, option, unit):
    x = np.random.default_rng(2).normal(size=100)
    sizes = np.tile([0, 1, 2, 1], 25)
    data = column(x.tolist(), (sizes * unit).tolist())
    check(audit(data, f"{MODEL} '{rule}' {option} n"), rule, np.repeat(x, sizes))


def test_more_rows_than_are_kept_give_the_same_cut_on_any_threads(tmp_path):
    x = 2**30 + np.random.default_rng(3).integers(0, 10**6, 600_000)
    data = column(x.tolist())
    (tmp_path / "big.csv").write_text(data)
    one = report(f"audit big.csv {MODEL} 'top 10%' --threads 1")
    piped = audit(data, f"{MODEL} 'top 10%' --threads 4")
    check(one, "top 10%", x)
    assert (piped["notes"], piped["facets"]) == (one["notes"], one["facets"])


@pytest.mark.parametrize("rule", ["TOP 20%", "top20%", "  Top  20 % ", "x=top 20%"])
def test_case_and_spacing_are_free(rule):
    assert stated_rule(audit(column(range(1, 11)), f"{MODEL} '{rule}'")) == (">=", 9)


def test_the_note_says_where_ties_went():
    def note(numbers, rule):
        return notes(audit(column(numbers), f"{MODEL} '{rule}'"))

    assert (
        "In 'x', the cut '> Median' came to >2.5, which selects 50.0% of the rows with a number."
    ) in note([1, 2, 3, 4], "> Median")
    ties = "of the rows with a number: every row at that value is"
    assert f"to >=2, which selects 75.0% {ties} in" in note([1, 2, 2, 3], "top 50%")
    assert f"to >0, which selects 25.0% {ties} out" in note([0, -0.0, 0, 3], "top 50%")
    assert "to <3, which selects 25.0%" in note([0, 3, 3, 3], "bottom 50%")


def test_a_median_between_neighbouring_doubles_still_halves_the_rows():
    data = column([1.0, float(np.nextafter(1, 2))])
    assert stated_rule(audit(data, f"{MODEL} '>=median'")) == (">", 1)
    assert stated_rule(audit(data, f"{MODEL} '<median'")) == ("<=", 1)


def test_rows_that_do_not_count_are_not_ranked():
    data = "g,x,w,z\na,1,1,1\nb,2,1,1\na,3,1,1\nb,NA,1,1\na,4,,1\nb,5,1,\na,6,1,\n"
    for options, median in [("", 3.5), ("--weight w", 3), ("--drop-incomplete", 2)]:
        assert stated_rule(audit(data, f"{MODEL} '>median' {options}")) == (">", median)


def test_a_label_is_cut_by_rank_and_the_report_can_be_saved():
    line = "audit - --facet g --label x --label-cut 'top 30%'"
    data = column(range(1, 11))
    assert [values(g)["positive_rate"] for g in facet(report(line, data))["groups"]] == [0.2, 0.4]
    run(f"{line} -o saved.json", data)
    assert output("show saved.json") == output(line, data)


def test_rebalanced_rows_are_cut_where_the_original_ones_were(tmp_path):
    rows = [("a", x) for x in range(60)] + [("b", x) for x in range(40, 60)]
    (tmp_path / "in.csv").write_text(table("g,x", rows))
    line = "rebalance in.csv --facet g --label x --target groups"
    by_rank = report(f"{line} -o rank.csv --label-cut 'top 10%'")
    by_number = report(f"{line} -o number.csv --label-cut '>=56'")
    assert by_rank["after"]["facets"] == by_number["after"]["facets"]


@pytest.mark.parametrize(
    "numbers, rule, message",
    [
        ([1, 2], "top 0%", "above 0% and below 100%"),
        ([1, 2], "top 150%", "above 0% and below 100%"),
        ([1, 2], "bottom 10", "as in 'top 10%', not 'bottom 10'"),
        ([1, 2], "top", "as in 'top 10%'"),
        ([1, 2], ">mean", "'>median' or 'top 10%', not '>mean'"),
        ([7, 7], "top 10%", "cannot divide column 'x': its only value is 7"),
        (["", "NA"], ">median", "no row that counts has a number"),
        ([1, "high"], ">median", "'high' is not a number"),
        ([1, "inf"], "top 10%", "among infinite values"),
        ([0, 1, 1], ">median", "its median, 1, is also its greatest value; use '>=median'"),
        ([0, 0, 1], ">=median", "its median, 0, is also its least value; use '>median'"),
    ],
)
def test_a_rank_that_cannot_divide_the_rows_is_refused(numbers, rule, message):
    assert message in refusal(f"audit - {MODEL} '{rule}'", column(numbers))
