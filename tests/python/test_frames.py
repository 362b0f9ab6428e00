"""Arrow input: a frame and its CSV give the same measures."""

import datetime
import decimal
import random
from collections import Counter
from pathlib import Path

import duckdb
import evenhand
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import pytest
from support import (
    DATA,
    PEOPLE,
    assert_close,
    facet,
    group,
    needs_data,
    people,
    sizes,
    values,
)

FULL = {
    "facets": ["g", "h"],
    "label": "y",
    "positive": "y",
    "prediction": "p",
    "strata": "s",
    "weight": "w",
}


def people_frame(count=2000):
    frame = pd.DataFrame(people(count), columns=PEOPLE.split(","))
    frame.loc[::17, "g"] = None
    frame.loc[::29, "x"] = np.nan
    frame.loc[::31, "h"] = "?"
    return frame


KINDS = {
    "pandas": lambda frame: frame,
    "pandas objects": lambda frame: frame.astype(object),
    "pandas categories": lambda frame: frame.astype(dict.fromkeys("ghsyp", "category")),
    "pandas nullable": lambda frame: frame.convert_dtypes(),
    "polars": pl.from_pandas,
    "polars categories": lambda frame: pl.from_pandas(frame).cast(
        {"g": pl.Categorical, "y": pl.Enum(["n", "y"])}
    ),
    "polars lazy": lambda frame: pl.from_pandas(frame).lazy(),
    "arrow": pa.Table.from_pandas,
    "arrow views": lambda frame: pa.table(pl.from_pandas(frame)),
    "record batch": pa.RecordBatch.from_pandas,
    "duckdb": duckdb.from_df,
}


def measured(result):
    found = result.to_dict()
    return {key: found[key] for key in ("rows", "measures", "facets", "verdict")}


@pytest.mark.parametrize("kind", [*KINDS, "reader"])
@pytest.mark.parametrize(
    "options",
    [
        FULL,
        {"facets": "x", "bands": {"x": [45, 55]}, "drop_incomplete": True},
        {**FULL, "flip_test": True},
    ],
)
def test_a_frame_and_its_csv_agree(kind, options):
    frame = people_frame()
    frame.to_csv("data.csv", index=False)
    data = pa.table(frame).to_reader(300) if kind == "reader" else KINDS[kind](frame)
    assert_close(
        measured(evenhand.audit(data, **options)), measured(evenhand.audit("data.csv", **options))
    )


def counts(column, **options):
    return sizes(
        evenhand.audit(pa.table({"g": column}), "g", exact_values=True, **options).to_dict()
    )


def pieces(values, kind):
    """Sliced chunks of these values, with and without nulls, long enough for every fast path."""
    rng = random.Random(0)
    drawn = [
        rng.choices(pool, k=size)
        for pool, size in [(values, 40_000), ([*values, None], 20_000), (values, 7)]
    ]
    chunks = [pa.array([values[0]] * 3 + part, kind)[3:] for part in drawn]
    return pa.chunked_array(chunks), Counter(
        value for part in drawn for value in part if value is not None
    )


TYPED = [
    *((kind, [0, 1, 100], str) for kind in (pa.uint8(), pa.uint16(), pa.uint32())),
    *((kind, [0, -128, 100], str) for kind in (pa.int8(), pa.int16(), pa.int32())),
    (pa.int64(), [-(2**63), 2**53 + 1, 2**53], str),
    (pa.uint64(), [2**64 - 1, 0], str),
    (pa.float64(), [1.0, 0.1, -1e300, float("inf"), 1 / 3], str),
    (pa.float32(), [0.7, 2.0, 1e-3, 16.25], str),
    (pa.float16(), [0.5, 0.1, -3.0, float("inf"), 0.0], str),
    (pa.bool_(), [True, False], lambda value: str(value).lower()),
    *(
        (kind, [decimal.Decimal(text) for text in ("1.50", "-0.05", "1234567.00")], str)
        for kind in (
            pa.decimal32(9, 2),
            pa.decimal64(12, 2),
            pa.decimal128(30, 2),
            pa.decimal256(60, 2),
        )
    ),
    *(
        (kind, [datetime.date(2024, 2, 29), datetime.date(1901, 12, 31)], str)
        for kind in (pa.date32(), pa.date64())
    ),
    *(
        (kind, names, str)
        for kind in (pa.string(), pa.large_string(), pa.string_view())
        for names in (
            ["a", "bb"],
            ["a", "twelve bytes"],
            ["a", "more than sixteen é"],
            ["a", "x" * 40],
            ["a", "y" * 70, "z" * 13],
        )
    ),
    *(
        (pa.dictionary(index, pa.string()), ["a", "bb", "c"], str)
        for index in (pa.int8(), pa.uint16(), pa.int32(), pa.int64())
    ),
    (pa.dictionary(pa.int32(), pa.int64()), [-5, 7], str),
]


@pytest.mark.parametrize("kind, pool, spell", TYPED, ids=[str(entry[0]) for entry in TYPED])
def test_every_type(kind, pool, spell):
    column, expected = pieces(pool, kind)
    assert counts(column, threads=3) == {spell(value): n for value, n in expected.items()}
    assert (
        evenhand.audit(
            pa.table({"g": ["a"] * len(column), "x": column}), "g", drop_incomplete=True
        ).to_dict()["rows"]["used"]
        == expected.total()
    )
    if not isinstance(pool[0], str | bool | datetime.date):
        above = sum(n for value, n in expected.items() if value >= 0.7)
        assert counts(column, bands={"g": 0.7}) == {
            "<0.7": expected.total() - above,
            ">=0.7": above,
        }


@pytest.mark.parametrize("kind", [pa.string(), pa.string_view(), pa.int64()])
def test_many_distinct_values(kind):
    column = pa.array([i % 700 for i in range(50_000)] + [None]).cast(kind)
    assert counts(column) == dict(Counter(str(i % 700) for i in range(50_000)))


def test_nan_nulls_and_missing_tokens():
    assert counts(pa.array([1.0, float("nan"), None, -9.0]), missing=-9) == {"1.0": 1}
    assert counts(pa.array([1.0, float("nan"), None, -9.0]), missing=-9, bands={"g": 0}) == {
        ">=0": 1
    }
    assert counts(pa.array(["1,5", " 7 ", "NA"]), decimal_comma=True, bands={"g": 2}) == {
        "<2": 1,
        ">=2": 1,
    }
    assert counts(pa.nulls(3)) == {}
    assert sizes(evenhand.audit(pd.DataFrame({"g": [1, "a", None, 1]}), "g").to_dict()) == {
        "1": 2,
        "a": 1,
    }


def test_inputs_of_different_kinds_make_one_dataset():
    Path("data.csv").write_text('g\n"1"\n2\n')
    parts = [
        "data.csv",
        pa.table({"G": [1, 3]}),
        pl.DataFrame({"g": [1.0]}),
        pa.table({"g": ['"1"']}),
    ]
    assert sizes(evenhand.audit(parts, "g").to_dict()) == {
        "1": 2,
        "1.0": 1,
        "2": 1,
        "3": 1,
        '"1"': 1,
    }


@pytest.mark.parametrize(
    "column, named",
    [
        (pa.array([[1]]), "list"),
        (pa.array([{"a": 1}]), "struct"),
        (pa.array([datetime.datetime(2020, 1, 1)]), "timestamp"),
    ],
)
def test_other_types_are_refused_only_where_used(column, named):
    frame = pa.table({"g": ["a"], "odd": column})
    with pytest.raises(ValueError, match=f"'odd' has the type {named}"):
        evenhand.audit(frame, "odd")
    assert evenhand.audit(frame, "g", drop_incomplete=True).to_dict()["rows"]["used"] == 1
    assert evenhand.scan(frame).to_dict()["columns"][1]["kind"] == "other"


def test_errors_name_the_row():
    with pytest.raises(ValueError, match="row 20001, column 'g': 'x' is not a number"):
        counts(pa.array(["1"] * 20_000 + ["x"]), bands={"g": 1})
    with pytest.raises(ValueError, match="no rows"):
        counts(pa.array([], pa.string()))


def test_a_stream_that_fails():
    def batches():
        yield pa.record_batch({"g": ["a"]})
        raise RuntimeError("the source broke")

    with pytest.raises(ValueError, match="the source broke"):
        evenhand.audit(
            pa.RecordBatchReader.from_batches(pa.schema({"g": pa.string()}), batches()), "g"
        )


def test_scan_of_a_frame_and_its_csv_agree():
    frame = (
        people_frame(20_000)
        .rename(columns={"g": "race"})
        .assign(free=np.random.default_rng(0).random(20_000))
    )
    frame.to_csv("data.csv", index=False)
    for key in ("columns", "proxies"):
        assert_close(evenhand.scan(frame).to_dict()[key], evenhand.scan("data.csv").to_dict()[key])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("method", ["bootstrap", "smote", "rose", "undersample", "reweigh"])
def test_rebalancing_returns_the_same_kind_and_the_same_rows_as_for_a_file(kind, method):
    frame = people_frame(600).assign(count=np.arange(600, dtype="int16") ** 2 % 97)
    frame.to_csv("data.csv", index=False)
    data = KINDS[kind](frame)
    job = {"facets": "g", "label": "y", "positive": "y", "method": method, "nominal": "vote"}
    result = evenhand.rebalance(data, **job)
    assert type(result.data) is type(data)
    before, after = (
        pa.table(d.collect() if kind == "polars lazy" else d) for d in (data, result.data)
    )
    assert (
        (list(result.data.dtypes)[:-1] == list(data.dtypes))
        if "pandas" in kind
        else after.schema.types[:-1] == before.schema.types
    )
    assert (
        abs(values(group(result.after.to_dict(), "c"))["dpl"])
        < 0.01
        < values(group(result.before.to_dict(), "c"))["dpl"]
    )
    assert evenhand.rebalance("data.csv", output="out.csv", **job).data == "out.csv"
    written = pyarrow.csv.read_csv(
        "out.csv", convert_options=pyarrow.csv.ConvertOptions(strings_can_be_null=True)
    )
    assert after.to_pylist() == written.to_pylist()


def test_rebalancing_keeps_a_meaningful_index_and_unusual_columns():
    frame = people_frame(300).assign(
        when=pd.Timestamp("2020-01-01"),
        price=[decimal.Decimal(i * i % 211) / 4 for i in range(300)],
        small=np.linspace(0, 1, 300, dtype="float32") ** 2,
    )
    frame.index = [f"row {i}" for i in range(300)]
    result = evenhand.rebalance(frame, "g", "y", method="smote").data
    pd.testing.assert_frame_equal(result.iloc[:300, :-1], frame)
    assert list(result.index[300:]) == [f"row {i - 1}" for i in result["evenhand_parent"][300:]]
    assert all(price == round(price, 2) for price in result["price"])


@needs_data
@pytest.mark.parametrize("path", sorted(DATA.glob("parquet/*.parquet")), ids=lambda path: path.stem)
def test_parquet_files_give_the_counts_that_pyarrow_does(path):
    read = pyarrow.parquet.read_table(path)
    for field in read.schema:
        if pa.types.is_timestamp(field.type) or pa.types.is_nested(field.type):
            continue
        present = Counter(
            value for value in read[field.name].to_pylist() if value not in (None, "")
        )
        bands = {field.name: 0} if len(present) > 200 else None
        expected = Counter(value >= 0 for value in present.elements()) if bands else present
        found = evenhand.audit(
            path, field.name, exact_values=True, missing=[], bands=bands
        ).to_dict()
        assert sorted(sizes(found).values()) == sorted(expected.values()), field.name
        assert facet(found)["missing"] == read.num_rows - present.total()
