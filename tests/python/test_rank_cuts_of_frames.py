"""Cuts by rank read a frame or a stream more than once, and refuse a part of the rows."""

import evenhand
import numpy as np
import pyarrow as pa
import pytest
from evenhand import _native

X = np.random.default_rng(0).normal(size=1000)
TABLE = pa.table({"g": ["a", "b"] * 500, "x": X, "minus": -X})


@pytest.mark.parametrize("make", [lambda: TABLE, lambda: TABLE.to_reader(max_chunksize=64)])
def test_a_frame_and_a_stream_are_cut_at_numpys_median(make):
    report = evenhand.audit(make(), facet="g", prediction="x", prediction_cut=">median").to_dict()
    assert f"came to >{np.median(X)}," in report["notes"][0]
    assert report["counts"]["predicted_positive"] == 500


@pytest.mark.parametrize("role", ["label", "prediction"])
def test_a_tally_asks_for_a_number(role):
    options = [("facet", b"g"), (role, b"x"), (f"{role}-cut", b"top 10%")]
    with pytest.raises(ValueError, match=f"needs all rows in one place.*{role}.cut"):
        _native.run("tally", [(b"", b"g,x\na,1\nb,2\n")], options)
