"""Agreement with independent libraries on seeded random data."""

import evenhand
import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics as fairlearn
from scipy import stats
from sklearn import metrics as sklearn
from statsmodels.stats import proportion
from statsmodels.stats.contingency_tables import StratifiedTable
from statsmodels.stats.weightstats import DescrStatsW
from support import (
    PEOPLE,
    facet,
    group,
    interval,
    near,
    people,
    values,
)


def scored(seed, count=1500):
    frame = pd.DataFrame(people(count, seed), columns=PEOPLE.split(","))
    return frame.assign(y=(frame["y"] == "y") * 1, p=(frame["p"] == "y") * 1)


@pytest.mark.parametrize("seed, weighted", [(0, False), (1, False), (2, True)])
def test_rates_and_gaps(seed, weighted):
    frame = scored(seed)
    result = evenhand.audit(
        frame, ["g", "h"], "y", 1, prediction="p", weight="w" if weighted else None
    ).to_dict()
    oracles = {
        "accuracy": sklearn.accuracy_score, "precision": sklearn.precision_score, "recall": sklearn.recall_score,
        "f1": sklearn.f1_score, "specificity": fairlearn.true_negative_rate, "fpr": fairlearn.false_positive_rate,
        "fnr": fairlearn.false_negative_rate, "selection_rate": fairlearn.selection_rate,
    }  # fmt: skip
    for key, part in frame.groupby(["g", "h"]):
        for name, oracle in oracles.items():
            assert values(group(result, *key))[name] == near(
                oracle(part["y"], part["p"], sample_weight=part["w"] if weighted else None), 1e-9
            )
    for name in (
        "demographic_parity_difference",
        "demographic_parity_ratio",
        "equal_opportunity_difference",
        "equalized_odds_difference",
    ):
        expected = getattr(fairlearn, name)(
            frame["y"],
            frame["p"],
            sensitive_features=frame[["g", "h"]],
            sample_weight=frame["w"] if weighted else None,
        )
        assert values(facet(result, "g", "h"))[name] == near(expected, 1e-9)


@pytest.mark.parametrize("seed", range(40))
def test_intervals_and_fishers_test(seed):
    rng = np.random.default_rng(seed)
    n_a, n_d = rng.integers(3, 10 ** rng.integers(1, 6), size=2)
    a, d = rng.integers(1, n_a), rng.integers(1, n_d)
    if seed % 2:
        d = np.clip(rng.binomial(n_d, a / n_a), 1, n_d - 1)
    frame = pd.DataFrame({"g": list("aadd"), "y": [1, 0, 1, 0], "n": [a, n_a - a, d, n_d - d]})
    found = group(evenhand.audit(frame, "g", "y", 1, prediction="y", count="n").to_dict(), "d")
    assert interval(found, "positive_rate") == near(
        proportion.proportion_confint(d, n_d, method="wilson"), 1e-9
    )
    assert interval(found, "dpl") == near(
        proportion.confint_proportions_2indep(a, n_a, d, n_d, method="newcomb"), 1e-9
    )
    assert interval(found, "di") == near(
        proportion.confint_proportions_2indep(
            *map(float, (d, n_d, a, n_a)), method="score", compare="ratio", correction=False
        ),
        1e-9,
    )
    expected = stats.fisher_exact([[a, n_a - a], [d, n_d - d]]).pvalue
    assert found["measures"]["dpl"]["p_value"] == pytest.approx(expected, rel=1e-9, abs=1e-300)


def test_many_classes():
    rng = np.random.default_rng(0)
    frame = scored(0).assign(
        p=lambda f: np.where(rng.random(len(f)) < 0.6, f["s"], rng.integers(6, size=len(f)))
    )
    result = evenhand.audit(frame, "g", "s", prediction="p").to_dict()
    for name, part in frame.groupby("g"):
        found = group(result, name)
        assert found["confusion"] == sklearn.confusion_matrix(part["s"], part["p"]).tolist()
        precision, recall, _, _ = sklearn.precision_recall_fscore_support(part["s"], part["p"])
        assert [values(c)["precision"] for c in found["classes"]] == near(list(precision), 1e-9)
        assert [values(c)["recall"] for c in found["classes"]] == near(list(recall), 1e-9)
        quarters = [[c["counts"][k] for k in ("tn", "fp", "fn", "tp")] for c in found["classes"]]
        assert (
            quarters
            == sklearn.multilabel_confusion_matrix(part["s"], part["p"]).reshape(6, 4).tolist()
        )


def test_regression():
    frame = scored(0).assign(p=lambda f: f["x"] + f["w"] * (f["s"] - 2))
    plain, weighted = (
        evenhand.audit(frame, "g", "x", prediction="p", regression=True, weight=w).to_dict()
        for w in (None, "w")
    )
    for name, part in frame.groupby("g"):
        for result, weights in [(plain, None), (weighted, part["w"])]:
            assert values(group(result, name))["mae"] == near(
                sklearn.mean_absolute_error(part["x"], part["p"], sample_weight=weights), 1e-9
            )
            assert values(group(result, name))["rmse"] == near(
                sklearn.root_mean_squared_error(part["x"], part["p"], sample_weight=weights), 1e-9
            )
        assert interval(group(plain, name), "mean_error") == near(
            DescrStatsW(part["p"] - part["x"]).zconfint_mean(), 1e-9
        )
        sides = [(side["p"] - side["x"]).abs() for side in (part, frame.drop(part.index))]
        pooled = stats.variation(pd.concat(sides), ddof=1)
        variances = [max(stats.variation(side, ddof=1), pooled) ** 2 / len(side) for side in sides]
        stretch = np.exp(stats.norm.ppf(0.975) * np.sqrt(sum(variances)))
        ratio = sides[0].mean() / sides[1].mean()
        assert interval(group(plain, name), "mae_ratio") == near(
            (ratio / stretch, ratio * stretch), 1e-9
        )


def test_error_skew():
    frame = scored(0).assign(p=lambda f: f["x"] + f["w"] * (f["s"] - 2))
    result = evenhand.audit(frame, "g", "x", prediction="p", regression=True).to_dict()
    errors = frame["p"] - frame["x"]
    for name, own in errors.groupby(frame["g"]):
        skew = (own.mean() - errors.drop(own.index).mean()) / errors.abs().mean()
        assert values(group(result, name))["error_skew"] == near(skew, 1e-9)


def test_ratios_of_unfavourable_outcomes_and_of_errors():
    frame = scored(0)
    result = evenhand.audit(frame, "g", "y", True, prediction="p").to_dict()
    label, prediction = frame["y"] == 1, frame["p"] == 1
    events = {
        "adverse_ratio": ~label,
        "predicted_adverse_ratio": ~prediction,
        "recall_ratio": prediction[label],
        "fnr_ratio": ~prediction[label],
        "fpr_ratio": prediction[~label],
    }
    for measure, event in events.items():
        for name, own in event.groupby(frame["g"]):
            rest = event.drop(own.index)
            counts = own.sum(), len(own), rest.sum(), len(rest)
            assert values(group(result, name))[measure] == near(own.mean() / rest.mean())
            assert interval(group(result, name), measure) == near(
                proportion.confint_proportions_2indep(
                    *counts, method="score", compare="ratio", correction=False
                ),
                1e-6,
            )


def test_the_ratio_within_crossed_strata():
    frame = scored(0)
    result = evenhand.audit(frame, "g", "y", True, prediction="p", strata=["h", "s"]).to_dict()
    for measure, column in [("", "y"), ("predicted_", "p")]:
        tables = [
            [
                [
                    ((part["g"] == "c") == own)[(part[column] == 1) == favoured].sum()
                    for favoured in (True, False)
                ]
                for own in (True, False)
            ]
            for _, part in frame.groupby(["h", "s"])
        ]
        assert values(group(result, "c"))[f"{measure}stratified_impact_ratio"] == near(
            StratifiedTable(tables).riskratio_pooled
        )


def test_the_effective_size_of_a_weighted_rate():
    frame = scored(0)
    result = evenhand.audit(frame, "g", "y", True, weight="w").to_dict()
    for name, part in frame.groupby("g"):
        y, w = part["y"] == 1, part["w"]
        rate = np.average(y, weights=w)
        size = rate * (1 - rate) / ((w**2 * (y - rate) ** 2).sum() / w.sum() ** 2)
        assert interval(group(result, name), "positive_rate") == near(
            proportion.proportion_confint(rate * size, size, method="wilson"), 1e-9
        )
