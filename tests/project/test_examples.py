"""The training example prints the numbers that other libraries compute for its models."""

import subprocess
import sys
from pathlib import Path

import evenhand
import pandas as pd
import pytest
from fairlearn.metrics import MetricFrame, selection_rate
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import accuracy_score, precision_score, recall_score
from sklearn.model_selection import train_test_split
from support import ROOT

METHODS = ["none", "bootstrap", "smote", "rose", "undersample", "reweigh"]
HALF_THE_LAST_PLACE = 0.0005 + 1e-12


def write_loans(path):
    Path(path).write_bytes(subprocess.check_output(["awk", "-f", ROOT / "examples" / "loans.awk"]))


def printed_table(loans):
    """For each method, its figures by the names in the table's head."""
    command = [sys.executable, ROOT / "examples" / "train.py", loans, "sex", "approved", "yes"]
    lines = subprocess.check_output(command, text=True).splitlines()
    head, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in lines)
    return {row[0]: dict(zip(head[1:], map(float, row[1:]), strict=True)) for row in rows}


def training_rows(train, method):
    """The rows and their weights. Only the samplers' random draws are Evenhand's."""
    if method == "none":
        return train, None
    if method == "reweigh":
        # Each cell's size if sex and label were independent, over its real size.
        def sizes(*columns):
            return train.groupby(list(columns), observed=True)["id"].transform("size")

        return train, sizes("sex") * sizes("approved") / len(train) / sizes("sex", "approved")
    return evenhand.rebalance(train, "sex", "approved", method=method).data, None


def expected_figures(train, test, method):
    rows, weights = training_rows(train, method)
    features = test.columns.drop("approved")
    model = HistGradientBoostingClassifier(
        categorical_features="from_dtype", early_stopping=False, random_state=0
    )
    model.fit(rows[features], rows["approved"], sample_weight=weights)

    actual = test["approved"] == "yes"
    predicted = model.predict(test[features]) == "yes"
    rates = MetricFrame(
        metrics={"selection": selection_rate, "recall": recall_score, "precision": precision_score},
        y_true=actual,
        y_pred=predicted,
        sensitive_features=test["sex"].astype(str),
    )
    return {
        "accuracy": accuracy_score(actual, predicted),
        "demographic_parity_ratio": rates.ratio()["selection"],
        "equal_opportunity_difference": rates.difference()["recall"],
        "predictive_parity_difference": rates.difference()["precision"],
    }


def test_the_training_example_agrees_with_fairlearn():
    write_loans("loans.csv")
    printed = printed_table("loans.csv")
    assert list(printed) == METHODS

    frame = pd.read_csv("loans.csv", dtype=dict.fromkeys(["sex", "region", "approved"], "category"))
    train, test = train_test_split(frame, test_size=0.3, random_state=0)
    for method in METHODS:
        expected = expected_figures(train, test, method)
        assert printed[method] == pytest.approx(expected, abs=HALF_THE_LAST_PLACE), method
