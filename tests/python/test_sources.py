"""Every format gives what the same table gives as CSV, and rebalancing keeps its values."""

import csv
import datetime
import gzip
import json
import random
import sqlite3
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.parse import quote

import evenhand
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet
import pytest
import xlsxwriter
from evenhand import _native
from support import assert_close, plain_build_only, read_rows, sizes

JOB = {"facets": "g", "label": "y", "positive": "yes"}


def random_rows(seed):
    """Values that type inference, rounding or quoting would spoil."""
    rng = random.Random(seed)
    pools = {
        "g": ["a", "Zoë", "b, c", 'say "x"', "O'Neil", "p/q=r", "back\\slash", None],
        "zip": ["02134", "10001", "1e3", "2134"],
        "day": ["2025-01-01", "2025-01-02T03:04:05+02:00"],
        "id": [7, 123456789012345, -1],
        "score": [0.4999999999, 0.5, 0.1 + 0.2, 1e-12, 0.75],
        "y": ["yes", "no"],
    }
    names = list(pools)
    rng.shuffle(names)
    return [{name: rng.choice(pools[name]) for name in names} for _ in range(rng.randint(80, 200))]


def write_csv(rows, path, **dialect):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows([rows[0], *(row.values() for row in rows)])


def write_lines(rows, path, line, head=""):
    Path(path).write_text(head + "".join(line(row) + "\n" for row in rows), encoding="utf-8")


def escaped(value, mark):
    if not isinstance(value, str):
        return "?" if value is None else str(value)
    return mark + value.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark


def write_arff(rows, path):
    head = "@relation r\n" + "".join(f"@attribute {name} string\n" for name in rows[0]) + "@data\n"
    write_lines(rows, path, lambda row: ",".join(escaped(v, "'") for v in row.values()), head)


def write_r_table(rows, path):
    named = [[str(i), *row.values()] for i, row in enumerate(rows, 1)]
    write_lines([rows[0], *named], path, lambda row: " ".join(escaped(v, '"') for v in row))


def write_double_colons(rows, path):
    cells = [rows[0], *(row.values() for row in rows)]
    write_lines(cells, path, lambda row: "::".join("" if v is None else str(v) for v in row))


def write_json_lines(rows, path):
    write_lines(rows, path, lambda row: json.dumps({k: v for k, v in row.items() if v is not None}))


def write_workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for i, row in enumerate(rows):
                sheet.write_row(i, 0, row)


def write_parquet(rows, path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    pyarrow.parquet.write_table(pa.Table.from_pylist(rows), path)


def write_partitions(rows, path):
    parts = {}
    for row in rows:
        g = "__HIVE_DEFAULT_PARTITION__" if row["g"] is None else quote(row["g"], safe="")
        rest = {name: value for name, value in row.items() if name not in ("g", "zip")}
        parts.setdefault(f"{path}/zip={row['zip']}/g={g}/0.parquet", []).append(rest)
    for name, part in parts.items():
        write_parquet(part, name)


def folder_of(write, extension):
    def write_parts(rows, path):
        Path(path).mkdir()
        Path(path, "_SUCCESS").touch()
        Path(path, "README.md").write_text("About this table")
        write(rows[:40], f"{path}/part-0{extension}")
        shouted = [{name.upper(): row[name] for name in reversed(row)} for row in rows[40:]]
        write(shouted, f"{path}/part-1{extension}")

    return write_parts


def zip_of(write, name):
    def write_zip(rows, path):
        write(rows, name)
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.write(name, f"export/{name}")
            archive.writestr("export/readme.txt", "About this table")
            archive.writestr(f"__MACOSX/export/._{name}", "attributes")

    return write_zip


def write_gzipped_json(rows, path):
    Path(path).write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))


WRITERS = {
    "data.tsv": lambda rows, path: write_csv(rows, path, delimiter="\t"),
    "data.arff": write_arff,
    "r.txt": write_r_table,
    "data.dat": write_double_colons,
    "data.jsonl": write_json_lines,
    "data.jsonl.gz": write_gzipped_json,
    "list.json": lambda rows, path: Path(path).write_text(json.dumps(rows, indent=1)),
    "data.xlsx": lambda rows, path: write_workbook(
        path, data=[list(rows[0]), *(list(row.values()) for row in rows)]
    ),
    "data.parquet": write_parquet,
    "data.feather": lambda rows, path: pyarrow.feather.write_feather(
        pa.Table.from_pylist(rows), path
    ),
    "partitions": write_partitions,
    "csv parts": folder_of(write_csv, ".csv"),
    "json parts": folder_of(write_json_lines, ".json"),
    "hive parts": folder_of(write_parquet, ""),
    "csv.zip": zip_of(write_csv, "inner.csv"),
    "parquet.zip": zip_of(write_parquet, "inner.parquet"),
}
OPTIONS = {"r.txt": {"backslash_escapes": True}, "data.dat": {"delimiter": "::"}}


def measured(path, **options):
    found = evenhand.audit(
        path,
        ["g", "zip", "day", "id"],
        "y",
        "yes",
        prediction="score",
        prediction_cut=">=0.5",
        **options,
    ).to_dict()
    for facet in found["facets"]:
        facet["columns"] = [name.lower() for name in facet["columns"]]
    return {key: found[key] for key in ("rows", "measures", "facets", "verdict")}


@pytest.mark.parametrize("path", WRITERS)
@pytest.mark.parametrize("seed", range(3))
def test_every_format_gives_the_report_of_the_csv(path, seed):
    rows = random_rows(seed)
    write_csv(rows, "plain.csv")
    WRITERS[path](rows, path)
    assert_close(measured(path, **OPTIONS.get(path, {})), measured("plain.csv"))


def spelled(row):
    """Scores to the 16 digits that XlsxWriter stores."""
    texts = {name: "" if row[name] in (None, "?") else str(row[name]) for name in row}
    return (*(texts[name] for name in ("g", "zip", "day", "id", "y")), f"{float(row['score']):.16}")


@pytest.mark.parametrize("path", WRITERS)
def test_rebalancing_keeps_the_original_rows_of_every_format(path):
    rows = random_rows(5)
    WRITERS[path](rows, path)
    evenhand.rebalance(path, **JOB, output="out.parquet", **OPTIONS.get(path, {}))
    written = pyarrow.parquet.read_table("out.parquet").to_pylist()
    originals = [row for row in written if not row["evenhand_parent"]]
    assert sorted(map(spelled, originals)) == sorted(map(spelled, rows))


def test_json_values_survive_rebalancing():
    lines = [
        '{"g":"a","y":"yes","id":9007199254740993,"big":123456789012345678901,"x":1.5,"ok":true}',
        '{"g":"a","y":"no","id":null,"big":1,"x":2,"ok":false,"mixed":1}',
        "",
        '{"g":"b","y":"yes","mixed":"one","tags":{"k":[1.10,"é",null]}}',
        '{"g":"b","y":"no","mixed":[true]}',
    ]
    Path("data.jsonl").write_text("\n".join(lines), encoding="utf-8")
    found = evenhand.rebalance("data.jsonl", **JOB).data.to_pydict()
    assert found["id"] == [9007199254740993, None, None, None]
    assert found["big"] == ["123456789012345678901", "1", None, None]
    assert (found["x"], found["ok"]) == ([1.5, 2, None, None], [True, False, None, None])
    assert found["mixed"] == [None, "1", "one", "[true]"]
    assert found["tags"][2] == '{"k":[1.10,"é",null]}'


def write_long_json(last_line):
    """So long that the last line comes after those by which the reader chooses its way."""
    usual = '{"g":"a","y":"yes","x":1.50,"ok":true}\n{"g":"b","y":"no","x":null}\n'
    Path("data.jsonl").write_text(usual * 1500 + last_line, errors="surrogateescape")


@pytest.mark.parametrize(
    "members, spelling",
    [
        ('"x":2.10', "2.10"),
        ('"x" : -0', "-0"),
        ('"x":1E+2', "1E+2"),
        ('"x":123456789012345678901', "123456789012345678901"),
        ('"x":1e999', "1e999"),
        ('"x":-Infinity', "-Infinity"),
        ('"x":"007"', "007"),
        ('"x":"7"', "7"),
        ('"x":[1.0]', "[1.0]"),
        ('"x":1,"x":2.0', "2.0"),
        (r'"\u0078":3.0', "3.0"),
        (r'"g":"\"x\":9","x":4.0', "4.0"),
        ('"late":{"x":9},"x":5.0', "5.0"),
    ],
)
def test_a_long_json_file_keeps_its_spellings(members, spelling):
    write_long_json("{" + members + "}")
    found = evenhand.audit("data.jsonl", "x", exact_values=True).to_dict()
    assert sizes(found) == {"1.50": 1500, spelling: 1} and found["rows"]["read"] == 3001


def test_a_long_json_file_keeps_its_types():
    write_long_json('{"g":"2025-01-01","y":"no","x":2,"ok":false}\n')
    found = evenhand.rebalance("data.jsonl", **JOB, method="reweigh").data.to_pydict()
    assert found["g"][-3:] == ["a", "b", "2025-01-01"]
    assert found["x"][-3:] == [1.5, None, 2]
    assert found["ok"][-3:] == [True, None, False]


@pytest.mark.parametrize(
    "line, said",
    [
        ("null", "line 3001 is not an object"),
        ('{"x":01}', "line 3001, character 7"),
        ('{"x":1}{"x":2}', "line 3001, character 8"),
        ('{"x":\n1}', "line 3001, character 6"),
        ('{"g":"\udce9"}', "not UTF-8"),
    ],
)
def test_a_mistake_late_in_a_json_file(line, said):
    write_long_json(line)
    with pytest.raises(ValueError, match=said):
        evenhand.audit("data.jsonl", "g")


def test_a_key_may_first_appear_late():
    Path("data.jsonl").write_text("{}\n" * 9000 + '{"g":1.50}\n')
    result = evenhand.audit("data.jsonl", "g").to_dict()
    assert sizes(result) == {"1.50": 1} and result["rows"]["read"] == 9001


@pytest.mark.parametrize(
    "name, text, said",
    [
        ("a.jsonl", '{"g":1}\n\n{"g":}\n', "line 3, character 6: this is not valid JSON"),
        ("a.jsonl", '{"g":1}\n2\n', "line 2 is not an object"),
        ("a.jsonl", '{"g":"é"}', "not UTF-8"),
        ("a.jsonl", "", "no rows"),
        ("a.json", '[{"g":1},\n[2]]', "item 2"),
        ("a.json", '{"g":{"0":"a"}}', "a list of objects"),
    ],
)
def test_json_that_is_no_table(name, text, said):
    Path(name).write_text(text, encoding="latin-1")
    with pytest.raises(ValueError, match=said):
        evenhand.audit(name, "g")


def test_parts_keep_their_own_types_and_columns():
    write_parquet([{"g": 1, "y": "yes", "id": 2**53 + 1}], "in/0.parquet")
    write_parquet([{"G": 1.5, "y": "no", "id": 0.5, "late": "kept"}], "in/1.parquet")
    write_parquet([{"g": "x", "y": "no", "id": None}], "in/2.parquet")
    assert sizes(evenhand.audit("in", "g").to_dict()) == {"1": 1, "1.5": 1, "x": 1}
    found = evenhand.rebalance("in", **JOB, method="reweigh").data.to_pydict()
    assert (found["g"], found["late"]) == (["1", "1.5", "x"], [None, "kept", None])
    assert found["id"] == ["9007199254740993", "0.5", None]


def test_large_and_small_parts_are_read_alike():
    write_parquet([{"g": "a"}] * 70_000, "in/year=2025/0.parquet")
    write_parquet([{"g": "b"}] * 3, "in/year=2026/0.parquet")
    assert sizes(evenhand.audit("in", "g").to_dict()) == {"a": 70_000, "b": 3}
    assert sizes(evenhand.audit("in", "year").to_dict()) == {"2025": 70_000, "2026": 3}


def test_a_damaged_part_is_named():
    write_parquet([{"g": "a"}], "in/0.parquet")
    with open("in/0.parquet", "r+b") as file:
        file.write(b"PAR1" + b"\xff" * 8)
    with pytest.raises(ValueError, match="cannot read in/0.parquet"):
        evenhand.audit("in", "g")


def test_a_part_is_not_overwritten():
    write_parquet(random_rows(0), "in/0.parquet")
    before = Path("in/0.parquet").read_bytes()
    with pytest.raises(ValueError, match="inside the input folder"):
        evenhand.rebalance("in", **JOB, output="in/0.parquet")
    assert Path("in/0.parquet").read_bytes() == before


def test_a_file_under_a_partition_folder():
    write_parquet([{"g": "own", "y": "yes"}], "year=2026/g=other/0.parquet")
    for path in ("year=2026/g=other/0.parquet", "year=2026"):
        assert sizes(evenhand.audit(path, "g").to_dict()) == {"own": 1}
        assert sizes(evenhand.audit(path, "year").to_dict()) == {"2026": 1}


def test_a_delta_table_is_refused():
    write_parquet([{"g": "a"}], "table/0.parquet")
    Path("table/_delta_log").mkdir()
    with pytest.raises(ValueError, match="Delta Lake"):
        evenhand.audit("table", "g")


def test_a_zip_of_several_tables():
    with zipfile.ZipFile("data.zip", "w") as archive:
        archive.writestr("train.csv", "g\na\n")
        archive.writestr("test.csv", "g\nb\n")
    with pytest.raises(ValueError, match="unpack it"):
        evenhand.audit("data.zip", "g")


def test_a_sheet_is_named_when_several_have_data():
    write_workbook("two.xlsx", notes=[["Read me"]], Data=[["g"], ["a"]], empty=[])
    for sheet, said in [(None, "'Data'.*--sheet"), ("x", "no sheet 'x'"), ("empty", "is empty")]:
        with pytest.raises(ValueError, match=said):
            evenhand.audit("two.xlsx", "g", sheet=sheet)

    Path("config.json").write_text('{"sheet": "Data"}')
    assert sizes(evenhand.audit("two.xlsx", "g", config="config.json").to_dict()) == {"a": 1}
    line = "-m evenhand audit two.xlsx --facet g --sheet data --format json"
    assert sizes(json.loads(subprocess.check_output([sys.executable, *line.split()]))) == {"a": 1}


def test_the_cells_of_a_workbook():
    with xlsxwriter.Workbook("data.xlsx", {"default_date_format": "yyyy-mm-dd"}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column(2, 1, ["g", 3, 0.4999999999, True, datetime.date(2024, 2, 29)])
        sheet.write_formula(7, 1, "=1/0", None, "#DIV/0!")
    found = sizes(evenhand.audit("data.xlsx", "g").to_dict())
    assert found == dict.fromkeys(["3", "0.4999999999", "true", "2024-02-29", "#DIV/0!"], 1)
    with pytest.raises(ValueError, match="line 6, column 'g': 'true' is not a number"):
        evenhand.audit("data.xlsx", "g", bands={"g": 1})


@plain_build_only
@pytest.mark.parametrize("cell", ["XFD1048576", "Z1000000", "XFD2000"])
def test_one_far_cell_is_refused_in_little_memory(cell):
    with xlsxwriter.Workbook("far.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column(0, 0, ["g", "a"])
        sheet.write(cell, "stray")
    line = ["time", "-f", "%M", sys.executable, "-m", "evenhand", "audit", "far.xlsx", "--facet=g"]
    done = subprocess.run(line, capture_output=True, text=True)
    assert done.returncode == 2 and "delete any stray cell" in done.stderr
    assert int(done.stderr.split()[-1]) < 200_000


def test_a_stream_over_a_database_cursor():
    database = sqlite3.connect(":memory:")
    cursor = database.execute("VALUES " + ",".join(["('a')"] * 400))
    batches = (pa.record_batch({"g": list(row)}) for row in cursor)
    reader = pa.RecordBatchReader.from_batches(pa.schema({"g": pa.string()}), batches)
    assert sizes(evenhand.audit(reader, "g", threads=4).to_dict()) == {"a": 400}
    database.close()


def test_an_extension_type_is_not_read_as_its_storage():
    kind = pa.opaque(pa.int8(), "code", "vendor")
    frame = pa.table({"g": list("ab"), "x": kind.wrap_array(pa.array([1, None], pa.int8()))})
    with pytest.raises(ValueError, match="'x' has the type arrow.opaque"):
        evenhand.audit(frame, "x")
    assert sizes(evenhand.audit(frame, "g", drop_incomplete=True).to_dict()) == {"a": 1}


def test_run_end_encoding_is_refused_where_its_nulls_matter():
    frame = pa.table({"g": list("ab"), "x": pa.RunEndEncodedArray.from_arrays([1, 2], [1, None])})
    assert sizes(evenhand.audit(frame, "g").to_dict()) == {"a": 1, "b": 1}
    with pytest.raises(ValueError, match="'x' has the type run-end encoded"):
        evenhand.audit(frame, "g", drop_incomplete=True)


@pytest.mark.parametrize("method", ["bootstrap", "smote"])
@pytest.mark.parametrize("kind", [lambda frame: frame, pl.DataFrame.lazy, pa.table])
def test_string_views_are_rebalanced(method, kind):
    rows = [{**row, "note": "longer than twelve bytes"} for row in random_rows(1)]
    evenhand.rebalance(kind(pl.DataFrame(rows)), **JOB, method=method, output="out.csv")
    assert list(map(spelled, read_rows("out.csv")[: len(rows)])) == list(map(spelled, rows))


@pytest.mark.parametrize("option", [("missing", b"a"), ("decimal-comma", b"true")])
def test_tallies_that_were_read_differently_do_not_merge(option):
    plain = [("facet", b"g")]
    tally = _native.run("tally", [(b"", b"g\na\nb\n")], [*plain, option])
    _native.run("tallies", [(b"", tally)], [*plain, option])
    with pytest.raises(ValueError, match="same options"):
        _native.run("tallies", [(b"", tally)], plain)


@pytest.mark.parametrize("path, header", [("o.tsv.gz", b'"g"\t"y"'), ("o.psv", b'"g"|"y"')])
def test_a_frame_is_written_with_the_delimiter_of_its_extension(path, header):
    evenhand.rebalance(pa.table({"g": ["a", "a"], "y": ["yes", "no"]}), **JOB, output=path)
    assert pa.input_stream(path).read().startswith(header)
