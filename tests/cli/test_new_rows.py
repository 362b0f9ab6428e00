"""Added rows are possible rows, and the report says what the output gives away."""

import gzip
import random
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from support import COMMAND, JOB, near, output, plain_build_only, read_rows, refusal, report, table

GROW = "rebalance in.csv --label y --target labels -o out.csv"


def grow(header, rows, options):
    """A quarter of the rows are one class. Returns each added row with its parent."""
    Path("in.csv").write_text(
        table(f"y,{header}", [("y" if i % 4 == 0 else "n", *row) for i, row in enumerate(rows)])
    )
    output(f"{GROW} {options}")
    written = read_rows("out.csv")
    return [(row, written[int(row["evenhand_parent"]) - 1]) for row in written[len(rows) :]]


def changed(pairs):
    return {name for row, parent in pairs for name in row if row[name] != parent[name]} - {
        "evenhand_parent"
    }


@pytest.mark.parametrize("method", ["smote", "rose"])
def test_dates_times_and_ids_are_the_parents(method):
    rng = random.Random(0)
    formats = ["%Y%m%d", "%Y%m", "%Y%m%d%H%M%S", "%d%m%Y", "%m%d%Y", "%y%m%d", "%H%M", "%H%M%S"]

    def moment():
        return datetime(2011, 1, 1) + timedelta(seconds=rng.randrange(4 * 10**8))

    def repeated(low, high):
        pool = rng.sample(range(low, high), 150)
        return lambda: rng.choice(pool)

    makers = {
        **{f"t{i}": lambda f=f: int(moment().strftime(f)) for i, f in enumerate(formats)},
        "unknown_too": lambda: rng.choice([0, 99999999] + [int(moment().strftime("%Y%m%d"))] * 9),
        "seconds": lambda: int(moment().timestamp()),
        "hire_date": lambda: rng.randrange(40000, 45000),
        "day": lambda: rng.randrange(1, 32),
        "patient_nbr": repeated(1, 9999),
        "EmployeeNumber": repeated(1, 2000),
        "account_no": repeated(1, 9999),
        "customerid": repeated(1, 9999),
        "unnamed": repeated(10**5, 10**8),
        "number_of_visits": lambda: rng.randrange(60),
        "response_time": lambda: rng.randrange(2000),
        "rent": lambda: 50 * rng.randrange(8, 45),
    }
    rows = [[make() for make in makers.values()] for _ in range(400)]
    pairs = grow(",".join(makers), rows, f"--method {method}")
    assert changed(pairs) == {"number_of_visits", "response_time", "rent"}


@pytest.mark.parametrize("method", ["smote", "rose"])
def test_codes_and_stray_cells_are_never_mixed_with_values(method):
    rng = random.Random(0)
    odd = ["999", "-9", "#DIV/0!", "inf"]
    rows = [
        (rng.choice(odd) if rng.random() < 0.15 else rng.randrange(20, 67), rng.random())
        for _ in range(400)
    ]
    pairs = grow("age,x", rows, f"--method {method}")
    assert changed(pairs) == {"age", "x"}
    for row, parent in pairs:
        assert row["age"] == parent["age"] if parent["age"] in odd else 20 <= int(row["age"]) <= 66


@pytest.mark.parametrize("options", ["", "--keep b1"])
@pytest.mark.parametrize("no, yes", [(0, 1), ("False", "True")])
def test_a_vote_keeps_one_hot_sets_whole(no, yes, options):
    rng = random.Random(0)
    rows = []
    for _ in range(400):
        a, b = rng.randrange(4), rng.randrange(4)
        dummies = [(yes if a == k else no, yes if b == k else no) for k in range(4)]
        rows.append([rng.random(), *(cell for pair in dummies for cell in pair)][:-1])
    pairs = grow("x,a0,b0,a1,b1,a2,b2,a3", rows, f"--method smote --nominal vote {options}")
    for row, _ in pairs:
        assert [row[f"a{k}"] for k in range(4)].count(str(yes)) == 1
        assert [row[f"b{k}"] for k in range(3)].count(str(yes)) <= 1
    assert "a0" in changed(pairs) and ("b0" in changed(pairs)) == (not options)


def test_a_one_hot_set_counts_in_distances_as_its_category_does():
    rng = random.Random(0)
    rows = [(round(rng.random(), 5), round(rng.random(), 5), rng.randrange(4)) for _ in range(200)]
    as_category = grow("u,v,job", [(u, v, "abcd"[job]) for u, v, job in rows], "--method smote")
    dummies = [(u, v, *(int(job == k) for k in range(4))) for u, v, job in rows]
    as_dummies = grow("u,v,a,b,c,d", dummies, "--method smote")
    assert [row["u"] for row, _ in as_dummies] == [row["u"] for row, _ in as_category]


@pytest.mark.parametrize("options", ["smote", "smote --nominal vote", "rose", "bootstrap"])
@pytest.mark.parametrize("has_token", [False, True])
def test_the_share_of_added_rows_that_equal_a_real_row(options, has_token):
    rng = random.Random(0)
    rows = [
        (rng.randrange(30), rng.randrange(20), rng.choice("uv"), f"t{i}" if has_token else "t")
        for i in range(2000)
    ]
    pairs = grow("a,b,c,token", rows, f"--method {options}")
    real = {tuple(row.values())[:-1] for row in read_rows("out.csv")[: len(rows)]}
    copies = sum(tuple(row.values())[:-1] in real for row, _ in pairs)
    is_bound = has_token and options != "bootstrap"
    assert report(f"{GROW} --method {options}")["copies"] == {
        "n": copies,
        "share": near(copies / 1000),
        "is_lower_bound": is_bound,
    }
    said = " ".join(output(f"{GROW} --method {options}").split())
    assert "not anonymous" in said
    assert f"and {'at least ' * is_bound}{copies / 10:.1f}% of the added rows" in said


def test_a_reweighed_files_report_opens_with_how_to_use_the_weight():
    Path("in.csv").write_text("g,y,w\n" + "a,y,1\na,n,2\na,n,1\nb,y,1\nb,n,1\n")
    line = f"rebalance in.csv {JOB} --method reweigh -o out.csv"
    opening = " ".join(" ".join(output(line).splitlines()[:6]).split())
    assert "evenhand_weight to the model as its sample weight. It must not be a feature" in opening
    assert "times the rows' own weight" in " ".join(output(f"{line} --weight w").split())
    assert "evenhand_weight" not in output(f"{line} --dry-run")


@pytest.mark.parametrize("method", ["bootstrap", "smote", "reweigh"])
@pytest.mark.parametrize("name", ["out.tsv", "out.TSV.gz"])
def test_a_tsv_has_tabs(method, name):
    rows = ['a;y;"p;q"', 'a;n;"tab\there"', "a;n;r,s", "b;y;t", "b;n;u"]
    Path("in.csv").write_text("\ufeffsep=;\r\n" + "\r\n".join(["g;y;x", *rows]), newline="")
    result = report(f"rebalance in.csv --delimiter ';' {JOB} --method {method} -o {name}")
    data = Path(name).read_bytes()
    lines = (gzip.decompress(data) if name.endswith("gz") else data).decode().split("\r\n")
    assert [line.rsplit("\t", 1)[0] for line in lines[:4]] == [
        "\ufeffg\ty\tx",
        "a\ty\tp;q",
        'a\tn\t"tab\there"',
        "a\tn\tr,s",
    ]
    assert result["after"]["rows"]["used"] == len(lines) - 2


@pytest.mark.parametrize("name", ["x.xls", "x.dta", "x.arff", "x.zip", "x.csv.bz2", "x.json.gz"])
def test_an_extension_that_cannot_be_written_is_refused_before_any_reading(name):
    assert "call it .csv or .tsv" in refusal(f"rebalance absent.csv {JOB} -o {name}")


@pytest.mark.parametrize("name", ["balanced", "v1.2/balanced", "x.txt", "x.data.zst", "x.gz"])
def test_names_for_delimited_text(name):
    Path("v1.2").mkdir()
    output(f"rebalance - {JOB} -o {name}", "g,y\na,y\na,n\nb,y\nb,n\n")
    assert report(f"audit {name} {JOB}")["rows"]["used"] == 4


def peak_bytes(line):
    """From a small process, since a child's peak starts from its parent's size."""
    measure = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    return 1024 * int(
        subprocess.check_output([sys.executable, "-c", measure, *COMMAND, *line.split()])
    )


@plain_build_only
@pytest.mark.parametrize(
    "width, count, line",
    [
        (3000, 300, f"rebalance in.csv {JOB} -o out.csv"),
        (3000, 300, f"rebalance in.csv {JOB} --method reweigh -o out.csv"),
        (99_000, 8, "scan in.csv --facet g"),
    ],
)
def test_wide_tables_take_little_memory(width, count, line):
    rng = random.Random(0)
    cells = [f"{i / 1000:.3f}" for i in range(1000)]
    rows = [("ab"[i % 2], "yn"[i % 3 == 0], *rng.choices(cells, k=width)) for i in range(count)]
    Path("in.csv").write_text(table("g,y," + ",".join(f"c{i}" for i in range(width)), rows))
    assert peak_bytes(line) < 100e6 + 2 * Path("in.csv").stat().st_size


@pytest.mark.parametrize(
    "data, option",
    [
        ('g::y::x\na::y::p"q\na::n::r\nb::y::s\nb::n::t\n', "--delimiter ::"),
        ('g,y,x\na,y,"p\\"q"\na,n,r\nb,y,s\nb,n,t\n', "--backslash-escapes"),
    ],
)
def test_rewritten_dialects_come_out_as_plain_csv(data, option):
    result = report(f"rebalance - {option} {JOB} -o out.csv", data)
    assert [row["x"] for row in read_rows("out.csv")] == ['p"q', "r", "s", "t"]
    assert result["after"]["rows"]["used"] == 4
