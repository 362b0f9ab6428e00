"""Files and folders as other programs write them. Where one is refused, the way out is tried too."""

import gzip
import os
import re
import struct
from collections import Counter
from pathlib import Path

import pytest
from support import JOB, audit, facet, notes, output, read_rows, refusal, report, sizes, table

ROWS = [("a", "y", 1), ("a", "n", 2), ("b", "y", 3), ("b", "n", 4), ("b", "n", 5)]
CLEAN = table("g,y,x", ROWS)
OUTCOMES = {"a": (2, 1), "b": (3, 1)}


def outcomes(result):
    return {g["values"][0]: (g["n"], g["counts"]["positive"]) for g in facet(result)["groups"]}


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def test_an_exact_name_wins_and_an_inexact_one_must_be_unique():
    data = "ok,Ok\na,b\n"
    assert sizes(audit(data, "--facet ok")) == {"a": 1}
    assert sizes(audit(data, "--facet Ok")) == {"b": 1}
    assert "choose among 'ok' and 'Ok'" in refusal("audit - --facet OK", data)


def test_names_that_differ_in_case_are_not_crossed_between_files():
    write({"1.csv": "ok,Ok\na,b\n", "2.csv": "Ok,ok\nb,a\n", "3.csv": "ok,x\na,b\n"})
    assert sizes(report("audit 1.csv 2.csv --facet Ok")) == {"b": 2}
    assert "3.csv has no column 'Ok'" in refusal("audit 1.csv 3.csv --facet Ok")


def test_a_file_is_not_counted_twice():
    write({"in/data.csv": CLEAN})
    os.symlink("in/data.csv", "link.csv")
    for other in ("in/data.csv", "link.csv", "in"):
        assert "the same file" in refusal(f"audit in/data.csv {other} {JOB}")


def test_a_note_never_quotes_a_skipped_line():
    shown = output(f"audit - {JOB} --format html", "Export for Ann Secret\n" + CLEAN)
    assert "line 1" in shown and "Secret" not in shown


SPARK = {
    "out/_SUCCESS": "",
    "out/.part-0.csv.crc": b"crc\0\1",
    "out/_temporary/part-9.csv": CLEAN,
    "out/README.txt": "Made last night",
    "out/part-0.csv": "",
    "out/part-1.csv": table("g,y,x", ROWS[:2]),
    "out/part-2.csv.gz": gzip.compress(b""),
    "out/late/part-3.csv.gz": gzip.compress(table("G,y,x", ROWS[2:]).encode()),
}


def test_a_folder_is_its_data_files():
    write({**SPARK, "clean.csv": CLEAN})
    result = report(f"audit out/ {JOB}")
    assert outcomes(result) == OUTCOMES and result["inputs"] == ["out/"]
    output(f"compare out clean.csv {JOB}")
    output(f"rebalance out {JOB} --method reweigh -o out.csv")
    assert sorted(int(row["x"]) for row in read_rows("out.csv")) == [1, 2, 3, 4, 5]


def test_a_folder_of_parts_without_headers():
    write({"out/part-0.csv": "a,y,1\na,n,2\n", "out/part-1.csv": "b,y,3\nb,n,4\nb,n,5\n"})
    assert outcomes(report(f"audit out {JOB} --columns g,y,x")) == OUTCOMES


@pytest.mark.parametrize("target", ["out/part-1.csv", "out/new.csv", "link/new.csv", "link.csv"])
@pytest.mark.parametrize("job", ["audit", "rebalance"])
def test_no_output_goes_inside_an_input_folder(job, target):
    write(SPARK)
    os.symlink("out/late", "link")
    os.symlink("out/part-1.csv", "link.csv")
    assert "inside the input folder out" in refusal(f"{job} out {JOB} -o {target}")
    assert Path("out/part-1.csv").read_text() == SPARK["out/part-1.csv"]
    assert not list(Path("out").rglob("new.csv"))


@pytest.mark.parametrize(
    "marker, kind",
    [
        ("_delta_log/0.json", "Delta Lake"),
        (".hoodie/hoodie.properties", "Hudi"),
        ("metadata/v1.metadata.json", "Iceberg"),
    ],
)
@pytest.mark.parametrize("folder", ["lake", "lake/t", "lake/t/data/year=1"])
def test_a_table_with_a_log_is_refused(marker, kind, folder):
    write({f"lake/t/{marker}": "{}", "lake/t/data/year=1/part.csv": CLEAN})
    assert f"{kind} table" in refusal(f"audit {folder} {JOB}")


@pytest.mark.parametrize(
    "files, said",
    [
        ({"in/a.csv": CLEAN, "in/a.tsv": CLEAN}, "several kinds"),
        ({"in/year=1/a.csv": CLEAN}, "partitions such as 'year=1'"),
    ],
)
def test_a_folder_whose_files_must_be_named(files, said):
    write(files)
    assert said in refusal(f"audit in {JOB}")
    assert outcomes(report(f"audit {next(iter(files))} {JOB}")) == OUTCOMES


ARFF = """% A comment, with commas
@RELATION 'two words'
@attribute g {a,b}
@ATTRIBUTE 'y'\t{y,n}
@attribute x numeric % a remark

@data
a,y,1
% among the rows
'a', "n" ,2 % a remark
b\ty\t?
b,n,4
b,n,5"""

R_TABLE = '"g" "y" "x"\n' + "".join(f'"{x}" "{g}" "{y}" {x}\n' for g, y, x in ROWS)
SHIPPED = {
    "arff": ARFF,
    "arff with a mark and CRLF": "\ufeff" + ARFF.replace("\n", "\r\n"),
    "arff below a long comment": "% remark\n" * 20_000 + ARFF,
    "arff in gzip": gzip.compress(ARFF.encode()),
    "write.table": R_TABLE,
    "write.table with tabs": R_TABLE.replace(" ", "\t"),
    "quoted with a trailing separator": '"g","y","x"\n'
    + "".join(f'"{g}","{y}","{x}",\n' for g, y, x in ROWS),
}


@pytest.mark.parametrize("name", SHIPPED)
def test_read_without_an_option(name):
    write({"data": SHIPPED[name]})
    result = report(f"audit data {JOB}")
    assert outcomes(result) == OUTCOMES and "Skipped" not in notes(result)
    assert [column["name"] for column in report("scan data")["columns"]][-3:] == ["g", "y", "x"]
    rebalanced = report(f"rebalance data {JOB} --method reweigh -o out.txt")
    assert rebalanced["after"]["rows"]["used"] == len(ROWS)


def test_arff_quotes_and_line_numbers():
    head = "@relation r\n@attribute 'the g' string\n@attribute x{1,2}\n@data\n"
    data = head + r"""'O\'Neil, "Jr"',1""" + "\n'5\\%',1\n"
    assert sizes(audit(data, "--facet 'the g'")) == {'O\'Neil, "Jr"': 1, "5%": 1}
    for row, said in [("{0 a}", "sparse"), ("'open,1", "unclosed quote"), ("a,1,2", "3 fields")]:
        for end in ("\n", "\r\n"):
            message = refusal("audit - --facet x", (data + row).replace("\n", end))
            assert "line 7: " in message and said in message


def spark_text(cells):
    quoted = [cell.replace("\\", "\\\\").replace('"', '\\"') for cell in cells]
    return "g,y\n" + "".join(f'"{cell}",y\n' for cell in quoted)


@pytest.mark.parametrize(
    "cells",
    [
        ['said "ok", then left', "plain"],
        ['said "ok" twice', "plain"],
        ['five "', "plain"],
        ["plain", 'five "'],
        ['a "b"\nc', "ends in \\", '\\"'],
    ],
)
def test_backslash_escapes(cells):
    data = spark_text(cells)
    assert "--backslash-escapes" in refusal("audit - --facet g", data)
    assert sizes(audit(data, "--facet g --backslash-escapes")) == Counter(cells)


def test_a_backslash_is_text_without_the_option():
    assert sizes(audit('g,y\n"C:\\",y\n "D:\\" ,y\n', "--facet g")) == {"C:\\": 1, "D:\\": 1}


def test_rebalancing_keeps_the_values_of_escaped_text():
    cells = ['a "b", c', "ends, in \\"]
    write({"data.csv": spark_text(cells)})
    output("rebalance data.csv --facet g --target groups --backslash-escapes -o out.csv")
    assert [row["g"] for row in read_rows("out.csv")] == cells


@pytest.mark.parametrize("delimiter", ["::", "~", "^"])
@pytest.mark.parametrize("columns", ["", "--columns g,y,x"])
def test_a_rare_delimiter_is_suggested(delimiter, columns):
    data = CLEAN.replace(",", delimiter).removeprefix(
        f"g{delimiter}y{delimiter}x\n" * bool(columns)
    )
    remedy = re.search("--delimiter '.+?'", refusal(f"scan - {columns}", data))[0]
    assert outcomes(audit(data, f"{JOB} {columns} {remedy}")) == OUTCOMES


def test_cells_between_long_delimiters_keep_their_punctuation():
    data = 'x::g::y\n1::Wars: One, "Two"::\n::"quoted"::3\n'
    assert sizes(audit(data, "--facet g --delimiter ::")) == {'Wars: One, "Two"': 1, "quoted": 1}


def test_a_large_file_is_rewritten_on_its_own_thread():
    write({"data": "g::x\r\n" + "".join(f"{i % 3}::{i}\r\n" for i in range(90_000))})
    result = report("audit data --facet g --delimiter :: --threads 2")
    assert sizes(result) == {"0": 30_000, "1": 30_000, "2": 30_000}


def test_unquoted_row_names_need_the_columns_named():
    data = R_TABLE.replace('"', "")
    assert "--skip-rows 1 and --columns" in refusal(f"audit - {JOB}", data)
    assert outcomes(audit(data, f"{JOB} --skip-rows 1 --columns row,g,y,x")) == OUTCOMES


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "first, last, between", [('"', '"', 0), ('"', '"', 100), ('"so he said', 'about 5"', 10)]
)
@pytest.mark.parametrize("row", ["{g},y,{note}", "{g},{note},y"])
def test_lone_quotes_do_not_swallow_rows(end, first, last, between, row):
    def text(cells):
        lines = [row.format(g="g", note="note")] + [row.format(g="a", note=c) for c in cells]
        return end.join(lines) + end

    cells = ["x", first, *["x"] * between, last, "x"]
    assert f'line 3: unclosed quote: a cell opens with " and runs into line {4 + between}' in (
        refusal("audit - --facet g", text(cells))
    )
    mended = ['"' + cell.replace('"', '""') + '"' for cell in cells]
    assert sizes(audit(text(mended), "--facet g")) == {"a": len(cells)}


def test_an_address_on_several_lines_is_one_cell():
    data = table("g,y,x", [("a", "y", "1 High St\nLeeds, Yorks, UK")] * 2)
    assert sizes(audit(data, "--facet g")) == {"a": 2}


def test_the_last_letter_of_cp1258_is_kept():
    assert sizes(audit(b"x,g\n1,nam", "--facet g --encoding cp1258")) == {"nam": 1}


@pytest.mark.parametrize(
    "head, kind",
    [
        (b"<stata_dta><header><release>118", "a Stata file"),
        (struct.pack("<4BHI", 114, 2, 1, 0, 3, 5), "a Stata file"),
        (b"$FL2@(#) IBM SPSS STATISTICS", "an SPSS file"),
        (b"HEADER RECORD*******LIBRARY HEADER RECORD", "a SAS file"),
        (bytes(12) + bytes.fromhex("c2ea8160b31411cfbd92080009c7318c181f1011"), "a SAS file"),
        (b'[\n  {\n    "g": "a"\n  }\n]', "JSON"),
        (b"PK\x03\x04", "zip"),
    ],
)
def test_other_formats_are_named(head, kind):
    assert kind in refusal(f"audit - {JOB}", head)
