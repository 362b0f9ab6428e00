"""Ten million distinct scores in eight groups. Evenhand's whole report, with calibration and the
curve of cuts, races each peer's AUC alone."""

import json
import math
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import data
import duckdb
import evenhand
import numpy as np
import pandas as pd
import polars as pl
import polars_ds
from sklearn.metrics import roc_auc_score
from timing import Result, call_from_c, compete, flags, peak_megabytes, run_command

ROWS = 10_000_000
GROUPS = 8
TOLERANCE = 1e-5
JOB: dict[str, Any] = {"facet": ["group"], "label": "y", "positive": "1", "score": "score"}

# The Mann-Whitney statistic. No scores tie, so DuckDB is spared the work of averaging ranks.
QUERY = """
    SELECT "group", (sum(place * y) - sum(y) * (sum(y) + 1) / 2) / (sum(y) * sum(1 - y))
    FROM (SELECT "group", y, row_number() OVER (PARTITION BY "group" ORDER BY score) place FROM {})
    GROUP BY ALL
"""

Aucs = dict[str, float]


def _path() -> Path:
    """Unlike the other large files, this one repeats no block of rows."""
    path = data.CACHE / f"distinct-scores-{ROWS}.csv"
    if not path.exists():
        rng = np.random.default_rng(1)
        group = rng.integers(GROUPS, size=ROWS)
        score = 1 / (1 + np.exp(-rng.normal(group / GROUPS - 1, 1.5)))
        frame = pl.DataFrame(
            {
                "group": pl.Series(list("abcdefgh")).gather(group),
                "y": (rng.random(ROWS) < score).astype(np.int64),
                "score": score,
            }
        )
        assert frame["score"].n_unique() == ROWS
        data.CACHE.mkdir(parents=True, exist_ok=True)
        frame.write_csv(path.with_suffix(".part"))
        path.with_suffix(".part").rename(path)
    return path


def _with_polars_ds(frame: Any, engine: Any) -> Aucs:
    auc = polars_ds.query_roc_auc("y", "score")
    return dict(frame.lazy().group_by("group").agg(auc).collect(engine=engine).rows())


def _with_scikit_learn(frame: Any) -> Aucs:
    groups = frame.groupby("group", observed=True)
    return {name: roc_auc_score(rows["y"], rows["score"]) for name, rows in groups}


def _peers(
    polars: Any, connection: Any, table: str, pandas: Callable[[], Any]
) -> dict[str, Callable[[], Aucs]]:
    return {
        "polars-ds": partial(_with_polars_ds, polars, "streaming"),
        "polars-ds, in memory": partial(_with_polars_ds, polars, "in-memory"),
        "DuckDB": lambda: dict(connection.sql(QUERY.format(table)).fetchall()),
        "scikit-learn": lambda: _with_scikit_learn(pandas()),
    }


def _check_agreement(report: dict[str, Any], peers: dict[str, Callable[[], Aucs]]) -> None:
    groups = report["facets"][0]["groups"]
    assert len(groups) == GROUPS and all(group["calibration"] for group in groups)
    assert report["thresholds"][0]["curve"]
    for peer in peers.values():
        theirs = peer()
        for group in groups:
            ours = group["measures"]["auc"]["value"]
            assert math.isclose(ours, theirs[group["values"][0]], abs_tol=TOLERANCE)


def auc() -> Iterator[Result]:
    path = _path()
    connection = duckdb.connect()
    connection.execute("SET enable_progress_bar = false")
    read_with_pandas = partial(pd.read_csv, path, engine="pyarrow", dtype={"group": "category"})

    peers = _peers(pl.scan_csv(path), connection, f"'{path}'", read_with_pandas)
    _check_agreement(json.loads(run_command("audit", path, *flags(JOB), "--format=json")), peers)
    ours = {
        "command": lambda: run_command("audit", path, *flags(JOB)),
        "C": lambda: call_from_c("audit", path, *flags(JOB)),
        "Python": lambda: evenhand.audit(path, **JOB).render(),
    }
    yield compete("scores", "distinct scores, from CSV", ROWS, ours, peers)

    polars = pl.read_csv(path)
    pandas = read_with_pandas()
    connection.register("frame", polars)
    peers = _peers(polars, connection, "frame", lambda: pandas)
    _check_agreement(evenhand.audit(polars, **JOB).to_dict(), peers)
    ours = {"Python": lambda: evenhand.audit(polars, **JOB).render()}
    yield compete("scores", "distinct scores, from a frame", ROWS, ours, peers)


def memory() -> str:
    megabytes = peak_megabytes("audit", _path(), *flags(JOB))
    return f"On those {ROWS:,} scores, the command's memory peaks at {megabytes:.0f} MB."
