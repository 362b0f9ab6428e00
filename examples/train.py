"""Trains a model before and after each way of rebalancing, and audits it on held-out rows.

python examples/train.py FILE FACET LABEL POSITIVE [COLUMNS]
"""

import sys
from typing import Any

import evenhand
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import train_test_split

METHODS = ["none", "bootstrap", "smote", "rose", "undersample", "reweigh"]
MEASURES = [
    "demographic_parity_ratio",
    "equal_opportunity_difference",
    "predictive_parity_difference",
]


def predict(train: Any, test: Any, label: str) -> Any:
    features = test.columns.drop(label)
    model = HistGradientBoostingClassifier(
        categorical_features="from_dtype", early_stopping=False, random_state=0
    )
    model.fit(train[features], train[label], sample_weight=train.get("evenhand_weight"))
    return model.predict(test[features])


def main(path: str, facet: str, label: str, positive: str, columns: str | None = None) -> None:
    frame = pd.read_csv(path, names=columns.split(",") if columns else None, skipinitialspace=True)
    frame = frame.astype(dict.fromkeys(frame.select_dtypes(exclude="number"), "category"))
    # Split first: only the training rows are rebalanced.
    train, test = train_test_split(frame, test_size=0.3, random_state=0)
    print("| Method | accuracy | " + " | ".join(MEASURES) + " |\n|---|--:|--:|--:|--:|")
    for method in METHODS:
        treated = (
            train
            if method == "none"
            else evenhand.rebalance(train, facet, label, method=method).data
        )
        scored = test.assign(predicted=predict(treated, test, label))
        report = evenhand.audit(scored, facet, label, positive, prediction="predicted").to_dict()
        found = [
            report["measures"]["accuracy"],
            *(report["facets"][0]["measures"][m] for m in MEASURES),
        ]
        print(f"| {method} | " + " | ".join(f"{entry['value']:.3f}" for entry in found) + " |")


if __name__ == "__main__":
    main(*sys.argv[1:])
