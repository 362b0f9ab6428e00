"""Measures of a model, against hand calculations."""

import math
import random
import statistics

import pytest
from support import (
    JOB,
    PEOPLE,
    audit,
    facet,
    group,
    interval,
    near,
    notes,
    people,
    refusal,
    table,
    values,
)

MODEL = f"{JOB} --prediction p"


def confusion(**groups):
    """Each group's TP, FN, FP and TN."""
    pairs = ["yy", "yn", "ny", "nn"]
    return table(
        "g,y,p",
        [
            (g, *pair)
            for g, counts in groups.items()
            for pair, n in zip(pairs, counts, strict=True)
            for _ in range(n)
        ],
    )


def test_the_example_in_clarifys_guide():
    d = group(audit(confusion(a=(65, 5, 10, 20), d=(20, 7, 5, 18)), MODEL), "d")
    assert [d["counts"][k] for k in ("tp", "fn", "fp", "tn")] == [20, 7, 5, 18]
    assert (values(d)["rd"], values(d)["sd"]) == near((0.187831, 0.115942), 1e-6)


def test_every_prediction_negative():
    for options in (MODEL, f"{MODEL} --prediction-positive y"):
        result = audit(confusion(a=(0, 2, 0, 2), d=(0, 1, 0, 3)), options)
        found = values(group(result, "d"))
        assert (
            found["selection_rate"],
            found["precision"],
            found["di"],
            found["te"],
            found["dca"],
        ) == (0, None, None, None, None)
        assert "never predicts" in notes(result)


def test_a_perfect_model_invents_no_gap():
    result = audit(confusion(a=(30, 0, 0, 30), b=(45, 0, 0, 35), d=(0, 0, 0, 40)), MODEL)
    assert values(group(result, "d"))["recall"] is None and values(group(result, "d"))["rd"] is None
    assert values(facet(result))["equalized_odds_difference"] == 0 and values(result)["ge"] == 0


def test_a_quotient_over_zero_is_infinite():
    found = values(group(audit(confusion(a=(0, 2, 0, 2), d=(1, 1, 1, 1)), MODEL), "d"))
    assert (found["di"], found["te"]) == ("Infinity", "-Infinity")


@pytest.mark.parametrize(
    "predictions", [("high", "low", "low"), (0.2, 0.9, 0.4), (0, 0.9, 1), (0, 2, 0)]
)
def test_predictions_that_are_not_the_labels_classes(predictions):
    data = table("g,y,p", [("a", y, p) for y, p in zip((1, 0, 0), predictions, strict=True)])
    message = refusal("audit - --facet g --label y --positive 1 --prediction p", data)
    assert "--prediction-positive" in message and "--prediction-cut" in message


def test_predictions_spelled_differently():
    data = table("g,y,p", [("a", 1, "Grant"), ("a", 0, "grant"), ("a", 1, "deny")])
    job = "--facet g --label y --positive 1 --prediction p --prediction-positive"
    assert [audit(data, f"{job} grant")["counts"][k] for k in ("tp", "fp", "fn")] == [1, 1, 1]
    assert "'Grant' and 'deny'" in refusal(f"audit - {job} grnat", data)


def test_a_prediction_is_cut_like_the_label():
    data = table("g,y,p", [("a", 12, 9.5), ("a", 12, 10), ("a", 3, 11)])
    assert [
        audit(data, "--facet g --label y --label-cut '>=10' --prediction p")["counts"][k]
        for k in ("tp", "fp", "fn")
    ] == [1, 1, 1]


@pytest.mark.parametrize("cut", [0.5, 0.1, 0.30000000000000004, 1e-5, 123456.789])
def test_scores_land_where_an_exact_parser_puts_them(cut):
    rng = random.Random(1)
    around = [math.nextafter(cut, 0), cut, math.nextafter(cut, math.inf)]
    texts = [f"{x:.{digits}{style}}" for x in around for digits in range(12, 30) for style in "fe"]
    texts += [
        f"{cut:.25f}"[: rng.randrange(17, 21)] + str(rng.randrange(1000)) for _ in range(2000)
    ]
    data = table("g,y,p", [("a", "y", text) for text in texts])
    for rule, holds in [(">=", lambda x: x >= cut), (">", lambda x: x > cut)]:
        assert audit(data, f"{MODEL} --prediction-cut '{rule}{cut!r}'")["counts"]["tp"] == sum(
            holds(float(t)) for t in texts
        )


def test_many_classes():
    pairs = ["xx"] * 3 + ["xy", "yy", "yy", "yz", "zx", "zz"]
    result = audit(
        table("g,y,p", [(g, *pair) for g in "ad" for pair in pairs] + [("a", "x", "w")]),
        "--facet g --label y --prediction p",
    )
    d = group(result, "d")
    assert d["confusion"] == [[0, 0, 0, 0], [0, 3, 1, 0], [0, 0, 2, 1], [0, 1, 0, 1]]
    x = d["classes"][1]
    assert [x["counts"][k] for k in ("tp", "fp", "fn", "tn", "tn_diagonal")] == [3, 1, 1, 4, 3]
    assert [values(x)[m] for m in ("precision", "recall", "accuracy")] == near([0.75, 0.75, 7 / 9])
    assert values(d)["multiclass_accuracy"] == near(6 / 9) and "predicts 'w'" in notes(result)


REGRESSION = "--facet g --label y --prediction p --regression"


def test_regression_near_a_billion():
    rows = [
        (g, 1e9 + i % 2, 1e9 + i % 2 + error)
        for i in range(20_000)
        for g, error in [("a", 1), ("d", (-3, 1)[i % 2])]
    ]
    result = audit(table("g,y,p", rows + [("a", "", 1), ("d", 1e9 + 0.5, "")]), REGRESSION)
    found = values(group(result, "d"))
    assert [found[m] for m in ("mean_error", "mae", "rmse", "mae_ratio", "rmse_ratio")] == near(
        [-1, 2, 5**0.5, 2, 5**0.5]
    )
    low, high = interval(group(result, "d"), "mean_label")
    assert (found["mean_label"], high - low) == (
        near(1e9 + 0.5, 1e-15),
        near(2 * 1.959964 * 0.5 / math.sqrt(20_001), 1e-6),
    )
    assert result["verdict"] == "fail"
    assert (result["rows"]["dropped"], result["lacking"]) == ({"label": 1}, {"prediction": 1})


def test_regression_on_billions_of_counted_rows():
    data = table("g,y,p,n", [("a", 0, 0.1, 1_000_000)] * 5000 + [("d", 0, 1e9, 1)])
    result = audit(data, f"{REGRESSION} --count n")
    assert values(group(result, "a"))["mae"] == near(0.1, 1e-16) and values(group(result, "d"))[
        "rmse_ratio"
    ] == near(1e10)


def test_regression_without_errors_or_predictions():
    data = table("g,y,p", [("a", 1, 1), ("d", 3, 3)])
    assert values(group(audit(data, REGRESSION), "d"))["mae_ratio"] is None
    assert values(audit(data, "--facet g --label y --regression")) == {"mean_label": 2}


@pytest.mark.parametrize(
    "d, start",
    [
        ((10, 30, 0, 60), "The model widens the gap for g=d"),
        ((40, 0, 15, 45), "The model narrows the gap for g=d"),
        ((40, 0, 1, 59), "For g=d, the model favours 41.0%"),  # one row could be chance
        ((40, 0, 0, 60), "For g=d, the model favours 40.0%"),
    ],
)
def test_the_model_in_words(d, start):
    assert audit(confusion(a=(60, 0, 0, 40), d=d), MODEL)["summary"][1].startswith(start)


@pytest.mark.parametrize("options", ["", "--reference g=a", "--weight w"])
def test_flip_test_against_brute_force(options):
    rows = people(300, seed=3)
    weighted = "weight" in options
    spreads = {
        i: statistics.stdev(row[i] for row in rows) for i in (2, 6, *(() if weighted else (5,)))
    }

    def distance(a, b):
        return sum(((a[i] - b[i]) / spread) ** 2 for i, spread in spreads.items()) + (a[1] != b[1])

    result = audit(table(PEOPLE, rows), f"{MODEL} --flip-test {options}")
    for name in "bc":
        rest = [
            row for row in rows if (row[0] == "a" if "reference" in options else row[0] != name)
        ]
        own = [row for row in rows if row[0] == name]
        flips = [
            (sum(r[4] == "y" for r in sorted(rest, key=lambda r: distance(row, r))[:5]) > 2)
            - (row[4] == "y")
            for row in own
        ]  # noqa: B023
        weights = [row[5] if weighted else 1 for row in own]
        assert values(group(result, name))["ft"] == near(statistics.fmean(flips, weights))


def test_flip_test_with_few_rows_or_no_features():
    rows = [("a", "y", "y", 1), ("a", "y", "n", 10), ("a", "y", "n", 11), ("d", "y", "n", 2)]
    assert values(group(audit(table("g,y,p,x", rows), f"{MODEL} --flip-test"), "d"))["ft"] == 1
    assert (
        values(group(audit(table("g,y,p,x", rows), f"{MODEL} --flip-test --keep x"), "d"))["ft"]
        is None
    )
