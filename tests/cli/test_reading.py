"""Files as people save them give the clean file's result, or a message that names the cause."""

import csv
import gzip
import io
import random
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from support import (
    JOB,
    audit,
    facet,
    labelled,
    notes,
    refusal,
    report,
    run,
    sizes,
    table,
)

ROWS = [
    (name, y, 20 + i)
    for i, (name, y) in enumerate(
        [("Zoë", "y"), ("Bo", "n"), ("Bo", "y"), ("Zoë", "n"), ("Bo", "y")] * 3
    )
]
CLEAN = table("g,y,age", ROWS)
HEADER, BODY = CLEAN.split("\n", 1)


def zstd(data):
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


def assert_reads_clean(result):
    found = {g["values"][0]: (g["n"], g["counts"]["positive"]) for g in facet(result)["groups"]}
    assert found == {"Bo": (9, 6), "Zoë": (6, 3)} and result["rows"] == {
        "read": 15,
        "used": 15,
        "dropped": {},
    }


VARIANTS = {
    **{
        f"delimiter {d!r}": CLEAN.replace(",", d) for d in [";", "\t", "|", " ", ", ", " ; ", "   "]
    },
    **{
        f"line end {end!r}": CLEAN.replace("\n", end)
        for end in [
            "\r\n",
            "\r",
            "\r\r\n",
            "\n\n",
            ",\n",
            ",,\r\n",
            "\n , ,\n",
            "\n   \n",
            '\n"","",""\n',
        ]
    },
    "mixed line ends": CLEAN.replace("0\n", "0\r").replace("1\n", "1\r\n"),
    "no final line end": CLEAN.strip(),
    "dos end of file": CLEAN + "\x1a",
    "sep line": "sep=:\n" + CLEAN.replace(",", ":"),
    "all quoted": table("g,y,age", ROWS, quoting=csv.QUOTE_ALL),
    "spaces outside quotes": table("g,y,age", ROWS, quoting=csv.QUOTE_ALL).replace(",", " , "),
    "trailing separator in rows": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "trailing separator in header": HEADER + ",\n" + BODY,
    "stray quotes": CLEAN.replace(",21", ",5'10\"").replace(",25", ',"a "b" c"'),
    "utf-8 mark": "\ufeff" + CLEAN,
    **{
        name: ("\ufeff" + CLEAN).encode(name)
        for name in ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
    },
    "header case": " G , Y ,AGE\n" + BODY,
    "empty header": "g,y,\n" + BODY,
    "repeated name": "g,y,G\n" + BODY,
    "rows of wide spaces": CLEAN + "\u3000,\u3000,\u3000\n\u00a0,,\n",
    "blank lines first": "\n\n,,\n" + CLEAN,
    "title": "Quarterly export, final\n\nCreated: today\n" + CLEAN,
    "padded title": "Export,,\nGrouped by,g,\n,,\n" + CLEAN,
    "header above": "X1,X2,X3\n" + CLEAN,
    "units row": HEADER + "\n(name),(y/n),(years)\n" + BODY,
    "totals row": CLEAN + "Total,,405\n",
    "repeated header": CLEAN.replace(",23\n", ",23\n\ufeffG,Y,AGE\n"),
    "markdown fence": f"```csv\n{CLEAN}```\n",
    "bad bytes elsewhere": CLEAN.encode().replace(b",21", b",\xe9"),
    "gzip": gzip.compress(CLEAN.encode()),
    "gzip members": gzip.compress(CLEAN.encode()[:50])
    + gzip.compress(CLEAN.encode()[50:])
    + b"\0\0",
    "zstd frames": zstd(CLEAN.encode()[:50]) + zstd(CLEAN.encode()[50:]),
    "gzip of utf-16": gzip.compress(CLEAN.encode("utf-16")),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_variant(name):
    data = VARIANTS[name]
    Path("data").write_bytes(data.encode() if isinstance(data, str) else data)
    assert_reads_clean(report(f"audit data {JOB}"))
    assert_reads_clean(audit(data))


@pytest.mark.parametrize(
    "name, said",
    [
        ("title", "input: line 1 and line 3."),
        ("units row", "input: line 2."),
        ("totals row", "1 totals row"),
        ("repeated header", "repeated the header"),
    ],
)
def test_the_report_says_what_was_skipped(name, said):
    assert said in notes(audit(VARIANTS[name]))


def test_rows_that_cannot_be_told_from_data_are_remarked_on():
    assert "totals row" in notes(audit(HEADER + "\nTotal,y,1\n" + BODY))
    assert "'text' in a single row" in notes(audit("g,y\ntext,text\n" + labelled(a="y n " * 5)[4:]))
    assert sizes(audit("g,n\nTotal,1\nShell,2\nTotal,3\n", "--facet g")) == {"Total": 2, "Shell": 1}


@pytest.mark.parametrize(
    "data, options",
    [
        (BODY, "--columns g,y,age"),
        ("|1x3 title\n" + BODY.replace(",", ";"), "--columns g,y,age"),
        (CLEAN, "--columns g,y,age"),
        (CLEAN.replace(",", "~"), "--delimiter '~'"),
        (CLEAN.replace(",", "\t"), "--delimiter tab"),
        (CLEAN.replace(",", "  "), "--delimiter space"),
        ('"open\ng,y\n' + CLEAN, "--skip-rows 2"),
        (CLEAN.encode("cp1252"), "--encoding windows-1252"),
        (CLEAN.encode("utf-16-le"), "--encoding utf-16le"),
    ],
)
def test_with_an_option(data, options):
    assert_reads_clean(audit(data, f"{JOB} {options}"))


def test_repeated_names_are_numbered():
    assert sizes(audit("g,g,g\na,b,c\n", "--facet g.2")) == {"c": 1}


def test_several_files_are_matched_by_name():
    Path("a.csv").write_text(table("g,y,age", ROWS[:5]))
    Path("b.csv").write_text(table("g,y,age", ROWS[5:7]).strip())
    Path("c.csv").write_text("g,y,age")
    Path("d.gz").write_bytes(
        gzip.compress(
            table("Y,extra,G", [(y, "", g) for g, y, _ in ROWS[7:]], delimiter=";").encode()
        )
    )
    assert_reads_clean(report(f"audit a.csv b.csv c.csv d.gz {JOB}"))
    assert "d.gz has no column 'age'" in refusal("audit a.csv d.gz --facet age")


@pytest.mark.parametrize(
    "data, said",
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        (HEADER + "\n", "only a header"),
        (BODY, "--columns"),
        (CLEAN + "Bo,y\n", "line 17: this row has 2 fields, but the header has 3"),
        (CLEAN + '"two\nlines",y,1\r\nBo,y,1,2\n', "line 19: this row has 4 fields"),
        (CLEAN + 'Bo,"y,1\nBo,n,2\n', "line 17: unclosed quote"),
        ('"g,y,age\n' + BODY, "line 1: unclosed quote"),
        (CLEAN + 'Bo,"y,1\nBo,"n,2\n', "line 17: unclosed quote"),
        (
            CLEAN.encode("cp1252"),
            "line 2, column 'g': 'Zo\\xeb' is not UTF-8 text; name the file's encoding, as in --encoding",
        ),
        (CLEAN.replace("g", "gé").encode("cp1252"), "--encoding"),
        (CLEAN.encode("utf-16-le"), "--encoding utf-16le"),
        (CLEAN.encode("utf-16")[:-1], "not UTF-16LE"),
        (gzip.compress(CLEAN.encode())[:-9], "truncated"),
        (gzip.compress(CLEAN.encode())[:-2], "truncated"),
        (gzip.compress(CLEAN.encode())[:-8] + b"12345678", "damaged"),
        (zstd(CLEAN.encode())[:-3], "truncated"),
        (zstd(CLEAN.encode())[:-4] + b"1234", "damaged"),
        (b"PAR1\x15\x04", "Parquet"),
        (b"PK\x03\x04", "Excel"),
        ('{"g": 1}', "JSON"),
        ("g,y\na,\n", "column 'y' is missing"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_refusal(data, said):
    assert said in refusal(f"audit - {JOB}", data)


def test_what_is_not_a_file():
    assert "is a directory" in refusal(f"audit . {JOB}")
    assert "cannot open absent.csv: No such file" in refusal(f"audit absent.csv {JOB}")
    assert "not known" in refusal(f"audit - {JOB} --encoding klingon", CLEAN)
    assert "--drop-incomplete" in refusal("audit - --facet g --drop-incomplete", "g,x\na,\n")


def instruction_sets():
    return [
        name
        for name in ("portable", "neon", "avx2", "avx512")
        if run(f"scan - --instructions {name}", CLEAN).returncode == 0
    ]


def unlike_ditto_marks(cell):
    """In the middle column, a quoted cell that starts and ends with a comma may be two of them."""
    return cell + "z" if cell.startswith(",") and cell.endswith(",") else cell


def awkward_text(seed):
    """Quoted line ends and look-alike rows, so that guesses at where a row starts go wrong."""
    rng = random.Random(seed)
    pieces = ["a", "bb", ",", '"', '""', "\n", "\r\n", "\na,b,c\n", '",', ',"', "é", "x" * 40]
    cells = ["k" + "".join(rng.choices(pieces, k=rng.randrange(4))) + "z" for _ in range(60)]
    rows = [
        (
            rng.choice(cells),
            unlike_ditto_marks("".join(rng.choices(pieces, k=rng.choice([0, 1, 5, 60])))),
            rng.randrange(9),
        )
        for _ in range(12_000)
    ]
    rows[5000] = ("long", "a,b,c\n" * 100_000, 1)
    return table(
        "g,text,h",
        rows,
        lineterminator="\r\n",
        quoting=csv.QUOTE_ALL if seed % 2 else csv.QUOTE_MINIMAL,
    )


@pytest.mark.parametrize("seed", range(2))
def test_every_instruction_set_and_thread_count_agrees_with_python(seed):
    text = awkward_text(seed)
    Path("data.csv").write_bytes(text.encode())
    csv.field_size_limit(len(text))
    expected = Counter(
        (row[0], row[2]) for row in list(csv.reader(io.StringIO(text, newline="")))[1:]
    )
    assert "portable" in instruction_sets()
    for name in instruction_sets():
        for threads, source in [(1, "data.csv"), (3, "data.csv"), (8, "-")]:
            result = report(
                f"audit {source} --facet g --facet h --exact-values --instructions {name} --threads {threads}",
                text if source == "-" else None,
            )
            assert {
                tuple(g["values"]): g["n"] for g in facet(result, "g", "h")["groups"]
            } == expected


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("before", "between"), [(63, 0), (64, 0), (150, 2000)])
def test_ditto_marks_are_found_among_cells_of_several_lines(before, between, end):
    notes_of_two_lines = [f'a,"one, {"x" * (7 * row % 400)}\ntwo",1' for row in range(before)]
    dittos = ['a,",1', *["b,plain,0"] * between, 'a,",1']
    lines = ["g,text,h", *notes_of_two_lines, *dittos, *notes_of_two_lines, ""]
    Path("data.csv").write_bytes("\n".join(lines).replace("\n", end).encode())
    first = 2 + 2 * before
    for name in instruction_sets():
        assert (
            f'line {first}: unclosed quote: a cell opens with " and runs into line {first + between + 1};'
            in refusal(f"audit data.csv --facet g --instructions {name}")
        )


def test_the_first_fault_is_reported_with_its_line_on_any_threads():
    text = awkward_text(2)
    Path("data.csv").write_bytes((text + "ragged\n" + text + '"unclosed').encode())
    for threads in (1, 4):
        assert f"line {text.count(chr(10)) + 1}: this row has 1 field" in refusal(
            f"audit data.csv --facet g --threads {threads}"
        )


@pytest.mark.parametrize("pack", [lambda data: gzip.compress(data, 1), zstd], ids=["gzip", "zstd"])
def test_a_large_archive_is_decoded_on_its_own_thread(pack):
    rng = random.Random(5)
    rows = [(rng.choice("abc"), rng.randbytes(40).hex()) for _ in range(70_000)]
    text = table("g,x", rows).encode()
    archive = pack(text)
    line = "audit data --facet g --threads 2"
    Path("data").write_bytes(archive)
    assert sizes(report(line)) == Counter(row[0] for row in rows)
    Path("data").write_bytes(archive[:-5000])
    assert "truncated" in refusal(line)
    Path("data").write_bytes(pack(text[:100_000].rpartition(b"\n")[0] + b"\nragged\n") + archive)
    assert "this row has 1 field" in refusal(line)


def test_decimal_commas_are_not_taken_for_separators():
    result = report("scan -", "sex;pay;score\nF;1200,50;0,61\nM;1300,25;0,72\nF;1100,75;0,33\n")
    assert [column["name"] for column in result["columns"]] == ["sex", "pay", "score"]
    assert "'pay' and 'score'" in notes(result) and "--decimal-comma" in notes(result)


def test_of_two_headers_a_scan_takes_the_one_with_words():
    rows = [(i % 2, 20 + i, 100 * i) for i in range(9)]
    for above, below in [("X1,X2,X3", "sex,age,pay"), ("sex,age,pay", "code,years,euros")]:
        result = report("scan -", above + "\n" + table(below, rows))
        assert [column["name"] for column in result["columns"]] == ["sex", "age", "pay"]
