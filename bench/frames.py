"""Frames in memory, Parquet, scan, and the fairness libraries."""

import json
import logging
import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import data
import duckdb
import evenhand
import pandas as pd
import polars as pl
from audits import MAIN_JOB, SIZES, Case, check_agreement
from evenhand.clarify import report as clarify
from fairlearn.metrics import MetricFrame, false_positive_rate, selection_rate, true_positive_rate
from sklearn.metrics import accuracy_score
from smclarify.bias import report as smclarify
from timing import Result, call_from_c, compete, flags, run_command

KEYS = ["sex", "income", "age"]
CATEGORIES = {"sex": "category", "income": "category"}  # smclarify's fastest kind of text column
QUERY = "SELECT sex, income, age, count(*) FROM {} GROUP BY ALL"
logging.getLogger("smclarify").setLevel(logging.CRITICAL)


def _race(name: str, rows: int, source: Any, peers: dict[str, Any]) -> Result:
    report = evenhand.audit(source, **MAIN_JOB).to_dict()
    for peer in peers.values():
        check_agreement(Case(name, [], MAIN_JOB), report, pl.DataFrame(peer()))
    return compete(
        "frames", name, rows, {"Python": lambda: evenhand.audit(source, **MAIN_JOB).render()}, peers
    )


def _group_with_polars(frame: Any, engine: Any) -> Any:
    if not isinstance(frame, pl.DataFrame | pl.LazyFrame):
        frame = (
            pl.from_pandas(frame[KEYS])
            if isinstance(frame, pd.DataFrame)
            else pl.from_arrow(frame.select(KEYS), rechunk=False)
        )
    return frame.lazy().group_by(KEYS).len().collect(engine=engine)


def _peers(frame: Any, connection: Any, table: str) -> dict[str, Any]:
    return {
        "Polars": partial(_group_with_polars, frame, "streaming"),
        "Polars, in memory": partial(_group_with_polars, frame, "in-memory"),
        "DuckDB": lambda: connection.sql(QUERY.format(table)).to_arrow_table(),
    }


def in_memory() -> Iterator[Result]:
    rows, connection = SIZES[-1], duckdb.connect()
    connection.execute("SET enable_progress_bar = false")
    polars = pl.read_csv(data.csv("adult", data.adult, rows))
    arrow, pandas = polars.to_arrow(), polars.to_pandas()
    own: dict[str, dict[str, Any]] = {
        "Polars": {},
        "Arrow": {"pyarrow": lambda: arrow.group_by(KEYS).aggregate([([], "count_all")])},
        "pandas": {"pandas": lambda: pandas.groupby(KEYS, sort=False).size().reset_index()},
    }
    for name, frame in [("Polars", polars), ("Arrow", arrow), ("pandas", pandas)]:
        connection.register("frame", frame)
        yield _race(f"{name} frame", rows, frame, _peers(frame, connection, "frame") | own[name])
    path = data.parquet(rows)
    yield _race("Parquet", rows, path, _peers(pl.scan_parquet(path), connection, f"'{path}'"))


def scan() -> Iterator[Result]:
    rows, connection = SIZES[1], duckdb.connect()
    path = data.csv("adult", data.adult, rows)

    def summarise() -> Any:
        return connection.sql(f"SUMMARIZE FROM '{path}'").fetchall()

    for ours, theirs in zip(evenhand.scan(path).to_dict()["columns"], summarise(), strict=True):
        assert "max" not in ours or ours["max"] == int(theirs[3])
    ours = {
        "command": lambda: run_command("scan", path),
        "C": lambda: call_from_c("scan", path),
        "Python": lambda: evenhand.scan(path).render(),
    }
    yield compete("libraries", "scan", rows, ours, {"DuckDB SUMMARIZE": summarise})


def _bias_report(library: Any, frame: Any, **more: Any) -> Any:
    label = library.LabelColumn("income", frame["income"], [">50K"])
    stage = library.StageType.POST_TRAINING if "metrics" in more else library.StageType.PRE_TRAINING
    return library.bias_report(frame, library.FacetColumn("sex"), label, stage, **more)


def _assert_same(ours: Any, theirs: Any, tolerance: float) -> None:
    for our_group, their_group in zip(ours, theirs, strict=True):
        for a, b in zip(our_group["metrics"], their_group["metrics"], strict=True):
            assert math.isclose(a["value"], b["value"], abs_tol=tolerance), (a, b)


def _clarify_on_file(library: Any, path: Any) -> Any:
    frame = pd.read_csv(path, usecols=KEYS, dtype=CATEGORIES, engine="pyarrow")
    return _bias_report(library, frame, group_variable=frame["age"])


def against_clarify() -> Iterator[Result]:
    path = data.csv("adult", data.adult, SIZES[1])
    _assert_same(_clarify_on_file(clarify, path), _clarify_on_file(smclarify, path), 1e-12)
    ours = {"command": lambda: run_command("audit", path, *flags(MAIN_JOB))}
    yield compete(
        "libraries",
        "pre-training report, from a file",
        SIZES[1],
        ours,
        {"smclarify": lambda: _clarify_on_file(smclarify, path)},
    )

    small = pd.read_csv(data.csv("adult", data.adult, SIZES[0]), usecols=KEYS, dtype=CATEGORIES)
    calls = [
        partial(_bias_report, library, small, group_variable=small["age"])
        for library in (clarify, smclarify)
    ]
    _assert_same(calls[0](), calls[1](), 1e-12)
    yield compete(
        "libraries", "bias_report", SIZES[0], {"Python": calls[0]}, {"smclarify": calls[1]}
    )

    adult = data.real_adult().to_pandas().astype(CATEGORIES)
    numbers = adult.select_dtypes("number").assign(sex=adult["sex"], income=adult["income"])
    predicted = (adult["education_num"] > 12).map({True: ">50K", False: "<=50K"}).astype("category")
    calls = [
        partial(
            _bias_report,
            library,
            numbers,
            metrics=["FT"],
            predicted_label_column=library.LabelColumn("predicted", predicted),
        )
        for library in (clarify, smclarify)
    ]
    _assert_same(calls[0](), calls[1](), 1e-3)  # the two break ties in distance differently
    yield compete(
        "libraries", "flip test", len(adult), {"Python": calls[0]}, {"smclarify": calls[1]}
    )


def against_fairlearn() -> Iterator[Result]:
    rows = SIZES[1]
    path = data.csv("scored", data.scored, rows)
    frame = pd.read_csv(path, usecols=["sex", "income", "score"], engine="pyarrow")
    job: dict[str, Any] = {
        "facet": ["sex"],
        "label": "income",
        "positive": ">50K",
        "prediction": "score",
        "prediction_cut": ">=0.5",
    }
    rates = {
        "accuracy": accuracy_score,
        "selection_rate": selection_rate,
        "recall": true_positive_rate,
        "fpr": false_positive_rate,
    }

    def metric_frame() -> Any:
        truth, predicted = frame["income"] == ">50K", frame["score"] >= 0.5
        return MetricFrame(
            metrics=rates, y_true=truth, y_pred=predicted, sensitive_features=frame["sex"]
        ).by_group

    theirs = metric_frame()
    for group in json.loads(run_command("audit", path, *flags(job), "--format=json"))["facets"][0][
        "groups"
    ]:
        for name in rates:
            assert math.isclose(
                group["measures"][name]["value"], theirs.loc[group["values"][0], name]
            )
    ours = {
        "command": lambda: run_command("audit", path, *flags(job)),
        "Python": lambda: evenhand.audit(frame, **job).render(),
    }
    yield compete("libraries", "model rates by group", rows, ours, {"Fairlearn": metric_frame})
