"""One cut per group, against Fairlearn's ThresholdOptimizer and error-parity.

All three get the same scores in memory, and maximise accuracy under a limit on the difference
between groups' selection rates. Ours also audits the score and traces its curve.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import data
import evenhand
import numpy as np
import polars as pl
from fairlearn.postprocessing import ThresholdOptimizer
from sklearn.base import BaseEstimator
from timing import Result, SelfTimed, compete

ROWS = 1_000_000
GAP = 0.02
POLICY = json.dumps({"rules": [{"measure": "demographic_parity_difference", "max": GAP}]})
PEER_ENVIRONMENT = data.CACHE / "error-parity"


class Scores(BaseEstimator):  # type: ignore[misc]
    """A fitted model whose one feature is its score."""

    def fit(self, features: Any, labels: Any) -> "Scores":
        return self

    def predict(self, features: Any) -> Any:
        return features[:, 0]

    def __sklearn_is_fitted__(self) -> bool:
        return True


def peer_python() -> Path:
    """error-parity needs NumPy 1, so it has an environment of its own."""
    python, installed = PEER_ENVIRONMENT / "bin" / "python", PEER_ENVIRONMENT / "installed"
    if not installed.exists():
        subprocess.run([sys.executable, "-m", "venv", PEER_ENVIRONMENT], check=True)
        pip = [sys.executable, "-m", "pip", "--python", str(python)]
        subprocess.run(
            [*pip, "install", "-q", "--group", "error-parity"], cwd=data.ROOT, check=True
        )
        installed.touch()
    return python


def _race(group_count: int) -> Result:
    rng = np.random.default_rng(0)
    groups = rng.integers(group_count, size=ROWS)
    scores = 1 / (1 + np.exp(-rng.normal(groups / (group_count - 1) - 1, 1.5)))
    labels = (rng.random(ROWS) < scores).astype(np.int64)
    frame = pl.DataFrame({"group": groups, "label": labels, "score": scores})
    arrays = data.CACHE / "cuts.npz"
    data.CACHE.mkdir(parents=True, exist_ok=True)
    np.savez(arrays, groups=groups, labels=labels, scores=scores)
    job: dict[str, Any] = {"facet": "group", "label": "label", "positive": 1, "score": "score"}
    found: dict[str, Any] = {}

    def ours() -> None:
        report = evenhand.audit(
            frame, **job, prediction_cut=">=0.5", group_cuts=True, policy=POLICY
        )
        found["ours"] = json.loads(report.render("json"))["thresholds"][0]["group_cuts"][0]

    def fairlearn() -> None:
        optimizer = ThresholdOptimizer(
            estimator=Scores(), prefit=True, predict_method="predict", tol=GAP
        )
        found["Fairlearn"] = optimizer.fit(scores[:, None], labels, sensitive_features=groups)

    def error_parity() -> SelfTimed:
        script = Path(__file__).with_name("cuts_error_parity.py")
        answer = json.loads(subprocess.check_output([python, script, arrays, str(GAP)]))
        found["error-parity"] = answer["accuracy"]
        return SelfTimed(answer["seconds"])

    python = peer_python()
    peers = {"Fairlearn": fairlearn, "error-parity": error_parity}
    result = compete(
        "cuts", f"a cut for each of {group_count} groups", ROWS, {"Python": ours}, peers
    )

    rates = [group["selected"]["value"] for group in found["ours"]["groups"]]
    assert max(rates) - min(rates) <= GAP + 1e-9, rates
    predicted = found["Fairlearn"].predict(
        scores[:, None], sensitive_features=groups, random_state=0
    )
    for accuracy in (np.mean(predicted == labels), found["error-parity"]):
        assert abs(found["ours"]["accuracy"] - accuracy) < 1e-3, (found["ours"], accuracy)
    return result


def group_cuts() -> Iterator[Result]:
    yield _race(2)
    yield _race(8)
