"""Rebalancing, against imbalanced-learn with Polars reading and writing.

Both sides bring the label's classes to the same size. Ours also audits before and after.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import data
import evenhand
import numpy as np
import polars as pl
from imblearn.over_sampling import SMOTE, SMOTENC, RandomOverSampler
from timing import Result, call_from_c, compete, flags, run_command

OURS, THEIRS = data.CACHE / "ours.csv", data.CACHE / "theirs.csv"


def resample_numbers(path: Path, label: str, sampler: Any) -> None:
    frame = pl.read_csv(path)
    features = frame.drop(label)
    values, labels = sampler.fit_resample(features.to_numpy(), frame[label].to_numpy())
    pl.DataFrame(values, features.columns).with_columns(pl.Series(label, labels)).write_csv(
        THEIRS, float_precision=6
    )


def resample_mixed(path: Path, label: str) -> None:
    frame = pl.read_csv(path).to_pandas()
    features = frame.drop(columns=label)
    sampler = SMOTENC(list(features.select_dtypes(exclude="number")), random_state=0)
    values, labels = sampler.fit_resample(features, frame[label])
    pl.from_pandas(values.assign(**{label: labels})).write_csv(THEIRS)


def bootstrap(path: Path, label: str) -> None:
    """Resampling row numbers spares imbalanced-learn from converting the text columns."""
    frame = pl.read_csv(path)
    labels = (frame[label] == frame[label][0]).to_numpy()
    rows, _ = RandomOverSampler(random_state=0).fit_resample(np.arange(len(frame))[:, None], labels)
    frame[rows[:, 0]].write_csv(THEIRS)


def _race(
    name: str, path: Path, label: str, method: str, peer: Callable[[], None] | None
) -> Result:
    options: dict[str, Any] = {"label": label, "method": method, "target": "labels", "output": OURS}

    def fresh(output: Path, work: Callable[[], Any]) -> Callable[[], Any]:
        def run() -> Any:
            output.unlink(missing_ok=True)
            return work()

        return run

    ours = {
        "command": fresh(OURS, lambda: run_command("rebalance", path, *flags(options))),
        "C": fresh(OURS, lambda: call_from_c("rebalance", path, *flags(options))),
        "Python": fresh(OURS, lambda: evenhand.rebalance(path, **options).render()),
    }
    rows = pl.scan_csv(path).select(pl.len()).collect().item()
    result = compete(
        "rebalancing", name, rows, ours, {"imbalanced-learn": fresh(THEIRS, peer)} if peer else {}
    )
    counts = [
        sorted(pl.read_csv(output, columns=[label])[label].value_counts().rows())
        for output in (OURS, THEIRS)
    ]
    assert not peer or counts[0] == counts[1], counts
    return result


def rebalancing() -> Iterator[Result]:
    adult = data.csv("real-adult", lambda rows, rng: data.real_adult(), 32_561)
    eight, thirty = (
        data.csv("8-numbers", data.numeric(8), 500_000),
        data.csv("30-numbers", data.numeric(30), 200_000),
    )
    million = data.csv("adult", data.adult, 1_000_000)
    smote, rose = SMOTE(random_state=0), RandomOverSampler(random_state=0, shrinkage=1)
    yield _race("SMOTE, Adult", adult, "income", "smote", lambda: resample_mixed(adult, "income"))
    yield _race(
        "SMOTE, 8 numbers", eight, "y", "smote", lambda: resample_numbers(eight, "y", smote)
    )
    yield _race(
        "SMOTE, 30 numbers", thirty, "y", "smote", lambda: resample_numbers(thirty, "y", smote)
    )
    yield _race("ROSE, 8 numbers", eight, "y", "rose", lambda: resample_numbers(eight, "y", rose))
    yield _race(
        "bootstrap, Adult", million, "income", "bootstrap", lambda: bootstrap(million, "income")
    )
    for rows in (100_000, 1_000_000):
        yield _race(
            "SMOTE, Adult-like",
            data.csv("adult-like", data.adult_like, rows),
            "income",
            "smote",
            None,
        )
