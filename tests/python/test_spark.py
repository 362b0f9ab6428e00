"""Real PySpark, with two executor processes."""

import sys
from pathlib import Path

import evenhand
import pandas as pd
import pytest
from pyspark.sql import SparkSession
from support import (
    assert_close,
    people,
)


def test_a_cluster_gives_the_single_machine_report(monkeypatch):
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    frame = pd.DataFrame(people(6000), columns=["my `g`.x", *"hsypwx"])
    frame.loc[::7, "my `g`.x"] = "A"
    frame.loc[::50, "y"] = None
    Path("config.json").write_text('{"strata": "s"}')
    jobs = [
        {
            "facets": ["MY `g`.x", "h"],
            "label": "y",
            "positive": "y",
            "prediction": "p",
            "weight": "w",
            "config": "config.json",
        },
        {
            "facets": "h",
            "label": "x",
            "prediction": "w",
            "regression": True,
            "drop_incomplete": True,
        },
        {
            "facets": "h",
            "label": "y",
            "positive": "y",
            "score": ["x", "w"],
            "prediction_cut": {"x": ">=50", "w": ">=1.5"},
        },
    ]
    builder = SparkSession.builder.master("local-cluster[2,1,1024]").config(
        "spark.ui.enabled", "false"
    )
    with builder.config(
        "spark.executorEnv.PYTHONPATH", str(Path(evenhand.__file__).parent.parent)
    ).getOrCreate() as spark:
        spread = spark.createDataFrame(frame).repartition(5, "h", "y")  # some partitions are empty
        for job in jobs:
            assert_close(
                evenhand.audit(spread, **job).to_dict(), evenhand.audit(frame, **job).to_dict()
            )
        assert spark.sparkContext._jsc.sc().getExecutorMemoryStatus().size() == 3  # and the driver
        with pytest.raises(ValueError, match="no column 'hh'"):
            evenhand.audit(spread, "hh")
        with pytest.raises(TypeError, match="only audit"):
            evenhand.scan(spread)
