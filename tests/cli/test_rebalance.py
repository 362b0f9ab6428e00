"""Plans, samplers, and the bytes that are written."""

import gzip
import json
import math
import random
import statistics
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from support import (
    ADULT,
    COMPAS,
    JOB,
    PEOPLE,
    ROOT,
    facet,
    group,
    labelled,
    near,
    needs_data,
    notes,
    output,
    people,
    rates,
    read_rows,
    refusal,
    report,
    table,
    values,
)

METHODS = ["bootstrap", "smote", "rose", "undersample", "reweigh"]


def rebalance(data, options="", job=JOB):
    return report(f"rebalance - {job} {options} -o out.csv", data)


def added():
    return [row for row in read_rows("out.csv") if row["evenhand_parent"] != "0"]


def plan(data, options):
    return {
        (*c["values"], c.get("class")): c
        for c in report(f"rebalance - {JOB} --dry-run {options}", data)["plan"]
    }


def cells(**groups):
    return labelled(
        **{g: "y " * positives + "n " * negatives for g, (positives, negatives) in groups.items()}
    )


def grow(header, rows, times, options):
    """Grows one cell of these rows `times`-fold, and returns the added rows."""
    data = table(
        f"y,{header}", [("y", *row) for row in rows] + [("n", *row) for row in rows] * times
    )
    rebalance(data, f"--target labels --max-growth {times} {options}", "--label y")
    return added()


@needs_data
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("target", ["outcomes", "both"])
def test_adult_is_evened_out(method, target):
    output(f"rebalance {ADULT} --facet sex --method {method} --target {target} -o out.csv")
    result = report("audit out.csv --facet sex --label income --positive '>50K'")
    female = values(group(result, "Female"))
    assert (
        abs(female["dpl"]) < 0.001
        and (target == "outcomes" or abs(female["ci"]) < 0.001)
        and "rebalanced" in notes(result)
    )


@needs_data
@pytest.mark.parametrize(
    "options", ["--method smote", "--method smote --nominal vote", "--method rose"]
)
def test_new_adults_are_valid(options):
    output(f"rebalance {ADULT} --facet sex {options} -o out.csv")
    rows = read_rows("out.csv")
    originals, new = rows[:32561], rows[32561:]
    assert {(r["education"], r["education_num"]) for r in new} <= {
        (r["education"], r["education_num"]) for r in originals
    }
    for column in ("age", "fnlwgt", "capital_gain", "hours_per_week"):
        seen = [int(row[column]) for row in originals]
        assert min(seen) <= min(int(row[column]) for row in new) and max(
            int(row[column]) for row in new
        ) <= max(seen)
    parents = [originals[int(row["evenhand_parent"]) - 1] for row in new]
    for row, parent in zip(new, parents, strict=True):
        assert (row["sex"], row["income"]) == (parent["sex"], parent["income"])
        assert parent["capital_gain"] != "0" or row["capital_gain"] == "0"
    assert sum(
        row["fnlwgt"] != parent["fnlwgt"] for row, parent in zip(new, parents, strict=True)
    ) > 0.9 * len(new)


@needs_data
def test_smote_on_compas_keeps_minorities_and_dependencies():
    shares = {}
    for method in ("bootstrap", "smote"):
        output(f"rebalance {COMPAS} --facet race --target both --method {method} -o out.csv")
        shares[method] = statistics.fmean(row["sex"] == "Female" for row in added())
    assert abs(shares["smote"] - shares["bootstrap"]) < 0.03
    for row in added():
        assert (
            row["age_cat"]
            == ["Less than 25", "25 - 45", "Greater than 45"][
                (int(row["age"]) >= 25) + (int(row["age"]) >= 45)
            ]
        )


@pytest.mark.parametrize(
    "options, expected",
    [
        ("", [60, 60, 80, 80]),
        ("--target groups", [40, 60, 80, 20]),
        ("--target both", [80, 80, 80, 80]),
        ("--method undersample", [40, 40, 20, 20]),
        ("--method undersample --target both", [20, 20, 20, 20]),
        ("--max-growth 2", [60, 60, 80, 40]),
    ],
)
def test_targets(options, expected):
    data = cells(a=(60, 40), d=(20, 80)) + "e,y\n" * 40 + "e,\n"
    assert [c["target"] for key, c in plan(data, options).items() if key[0] != "e"] == expected


def test_groups_and_labels_targets():
    data = cells(a=(60, 40), d=(10, 30))
    assert [c["target"] for c in plan(data, "--target groups").values()] == [40, 60, 75, 25]
    assert [
        c["target"] for c in plan(cells(a=(7, 40), d=(10, 30)), "--target labels").values()
    ] == [40, 29, 30, 41]
    rebalance(data, "--target groups", "--facet g")
    assert Counter(row["g"] for row in read_rows("out.csv")) == {"a": 100, "d": 100}


def test_what_cannot_be_made_is_listed_to_collect():
    result = plan(cells(a=(6000, 2), d=(2, 3000), e=(0, 2998)), "")
    assert [result["d", "y"][k] for k in ("target", "to_collect", "shortfall")] == [
        20,
        2981,
        "capped",
    ]
    assert (result["e", "y"]["shortfall"], result["e", "n"]["target"]) == ("empty", 2998)


def test_kamiran_and_calders_weights():
    result = rebalance(cells(a=(1, 3), b=(2, 2), c=(3, 1)), "--method reweigh")
    assert [c["weight"] for c in result["plan"]] == near([2 / 3, 2, 1, 1, 2, 2 / 3])
    assert [values(g)["positive_rate"] for g in facet(result["after"])["groups"]] == near([0.5] * 3)
    assert values(group(report(f"audit out.csv {JOB} --weight evenhand_weight"), "a"))[
        "positive_rate"
    ] == near(0.5)
    assert "rebalanced" in notes(report("scan out.csv"))


def test_reweighing_counted_and_weighted_rows():
    for option in ("--count n", "--weight n"):
        after = rebalance(rates(a=(10, 40), d=(50, 60)), f"--method reweigh {option}")["after"]
        assert [values(g)["positive_rate"] for g in facet(after)["groups"]] == near([0.6, 0.6])


def test_added_rows_are_not_evidence():
    result = rebalance(cells(a=(50, 50), d=(2, 18)))
    d = group(result["after"], "d")
    assert (
        d["n"] > 30
        and d["counts"]["effective_rows"] == 20
        and "p_value" not in d["measures"]["dpl"]
    )
    assert facet(result["after"])["gaps"] == [{"pattern": {"g": "d"}, "n": 20, "needed": 10}]


def assert_uniform(counts, expected_variance):
    """Each of the counts has this variance, so their scatter follows a chi-squared law."""
    mean, freedom = statistics.fmean(counts), len(counts) - 1
    assert abs(
        sum((count - mean) ** 2 for count in counts) / expected_variance - freedom
    ) < 4 * math.sqrt(2 * freedom)


def test_bootstrap_draws_uniformly():
    drawn = Counter(row["i"] for row in grow("i", [[i] for i in range(200)], 101, ""))
    assert_uniform([drawn[str(i)] for i in range(200)], 100)


def test_undersampling_draws_uniformly():
    rebalance(
        table("y,block", [("n", i // 100) for i in range(20_000)] + [("y", -1)] * 5000),
        "--target labels --method undersample",
        "--label y",
    )
    kept = Counter(row["block"] for row in read_rows("out.csv") if row["y"] == "n")
    assert kept.total() == 5000
    assert_uniform([kept[str(i)] for i in range(200)], 100 * 0.25 * 0.75)


@pytest.mark.parametrize("shrink", [1, 0.5])
def test_rose_follows_each_cells_own_spread(shrink):
    rng = random.Random(0)
    rows = [
        (g, y, round(rng.gauss(0, s), 4), round(rng.gauss(0, 5), 4))
        for g, s in (("a", 1), ("b", 100))
        for y in "y" * 400 + "n" * 4000
    ]
    rebalance(table("g,y,u,v", rows), f"--method rose --target labels --shrink {shrink}")
    for g in "ab":
        noise = [
            float(r["u"]) - rows[int(r["evenhand_parent"]) - 1][2] for r in added() if r["g"] == g
        ]
        width = (
            shrink
            * (4 / (4 * 400)) ** (1 / 6)
            * statistics.stdev(row[2] for row in rows if row[:2] == (g, "y"))
        )
        assert (
            statistics.stdev(noise) == pytest.approx(width, rel=0.05)
            and abs(statistics.fmean(noise)) < 0.06 * width
        )


def test_smote_rows_lie_between_near_neighbours():
    rng = random.Random(0)
    rows = [(round(rng.gauss(0, 1), 6), round(rng.gauss(0, 1000), 3)) for _ in range(60)]
    scales = [statistics.stdev(row[i] for row in rows) for i in (0, 1)]
    points = [complex(row[0] / scales[0], row[1] / scales[1]) for row in rows]
    segments = [(a, b) for a in points for b in sorted(points, key=lambda b: abs(a - b))[1:4]]  # noqa: B023
    steps = []
    for row in grow("u,v", rows, 10, "--method smote --neighbours 3"):
        new, parent = (
            complex(float(row["u"]) / scales[0], float(row["v"]) / scales[1]),
            points[int(row["evenhand_parent"]) - 1],
        )
        a, b = min(
            (s for s in segments if parent in s),
            key=lambda s: abs(new - s[0]) + abs(new - s[1]) - abs(s[0] - s[1]),
        )  # noqa: B023
        assert abs(new - a) + abs(new - b) == near(abs(a - b), 1e-4)
        steps.append(abs(new - parent) / abs(a - b))
    assert max(steps) < 0.501 and statistics.fmean(steps) == near(0.25, 0.03)


@pytest.mark.parametrize("method", ["smote", "rose"])
def test_new_values_are_valid_for_their_column(method):
    rng = random.Random(0)
    rows = [
        (
            3 + i % 2,
            rng.randrange(2),
            rng.randrange(30),
            f"{rng.uniform(1, 9):.2f}",
            f"{rng.randrange(90)}.0",
            rng.choice([1, 2, 9]),
            rng.random(),
            "" if i % 5 else rng.randrange(99),
        )
        for i in range(200)
    ]
    new = grow("pair,flag,count,price,whole,region,free,rare", rows, 10, f"--method {method}")
    assert statistics.fmean(int(row["pair"]) for row in new) == near(3.5, 0.06)
    assert {row["flag"] for row in new} == {"0", "1"} and {row["region"] for row in new} == {
        "1",
        "2",
        "9",
    }
    assert {int(row["count"]) for row in new} <= set(range(30)) and all(
        0 < float(row["free"]) < 1 for row in new
    )
    assert all(len(row["price"]) == 4 and row["whole"].endswith(".0") for row in new)
    assert all(
        (row["rare"] == "") == (rows[int(row["evenhand_parent"]) - 1][7] == "") for row in new
    )
    assert len({row["price"] for row in new}) > 400


def test_rounding_is_unbiased():
    data = table("y,x", [("y", 3), ("y", 4)] + [("n", i) for i in range(4000)] * 2)
    rebalance(data, "--method rose --target labels --max-growth 4000 --shrink 0.5", "--label y")
    assert statistics.fmean(int(row["x"]) for row in added()) == near(3.5, 0.03)


@pytest.mark.parametrize("method", ["smote", "rose"])
def test_bands_cuts_and_ties_hold(method):
    rng = random.Random(0)
    rows = [
        (rng.randrange(18, 70), round(rng.random() ** 3, 3), round(rng.uniform(0, 9), 4))
        for _ in range(600)
    ]
    data = table(
        "age,score,x,size,twice",
        [(*row, "big" if row[2] > 6 else "small", 2 * row[2]) for row in rows],
    )
    rebalance(
        data,
        f"--method {method} --target both",
        "--facet age --bands age=30 --label score --label-cut '>0.5'",
    )
    for row in added():
        parent = rows[int(row["evenhand_parent"]) - 1]
        assert (int(row["age"]) < 30, float(row["score"]) > 0.5) == (
            parent[0] < 30,
            parent[1] > 0.5,
        )
        assert (row["size"] == "big") == (float(row["x"]) > 6) and float(row["twice"]) == near(
            2 * float(row["x"])
        )


def test_tiny_cells_are_named():
    data = table(
        "g,y,x",
        [("a", "y", x) for x in (1, 20, 300)]
        + [("b", "y", 7)]
        + [(g, "n", x) for g in "ab" for x in range(15)],
    )
    result = rebalance(data, "--method smote --target labels")
    assert "3 rows, k = 2" in notes(result) and "1 row, copied" in notes(result)
    assert {row["x"] for row in added() if row["g"] == "b"} == {"7"}


def test_a_row_is_never_its_own_neighbour():
    data = table("y,x", [("y", 0.5)] * 3 + [("y", 100.5)] + [("n", i + 0.25) for i in range(400)])
    rebalance(data, "--method smote --neighbours 2 --target labels --max-growth 100", "--label y")
    assert sum(row["x"] not in ("0.5", "100.5") for row in added()) == pytest.approx(99, abs=30)


@pytest.mark.parametrize("nominal", ["parent", "vote"])
def test_categories_come_from_the_cell(nominal):
    data = table("y,x,colour", [("y", 5, "red")] * 6 + [("n", i, "blue") for i in range(40)])
    rebalance(data, f"--method smote --target labels --nominal {nominal}", "--label y")
    assert {(row["x"], row["colour"]) for row in added()} == {("5", "red")}


def test_a_vote_overrules_a_lone_category():
    rng = random.Random(0)
    rows = [
        ("rare" if i % 20 == 0 else "a, b", rng.choice("uv"), rng.choice("pqr")) for i in range(60)
    ]
    assert any(row["kind"] == "rare" for row in grow("kind,u,v", rows, 10, "--method smote"))
    assert {
        row["kind"]
        for row in grow("kind,u,v", rows, 10, "--method smote --nominal vote --neighbours 9")
    } == {"a, b"}


def test_an_id_plays_no_part_in_distances():
    rows = people(2000)
    results = []
    for ids in (range(2000), random.Random(0).sample(range(2000), 2000)):
        rebalance(
            table(f"{PEOPLE},id", [(*row, i) for row, i in zip(rows, ids, strict=True)]),
            "--method smote",
        )
        results.append([(row["x"], row["evenhand_parent"]) for row in added()])
    assert results[0] == results[1] != []


@pytest.mark.parametrize("method", METHODS)
def test_the_same_seed_gives_the_same_bytes(method):
    data, outputs = table(PEOPLE, people(30_000)), []
    for options in ("--threads 1 --instructions portable", "--threads 5", "--seed 7"):
        rebalance(data, f"--method {method} {options}")
        outputs.append(Path("out.csv").read_bytes())
    assert outputs[0] == outputs[1] and (outputs[0] != outputs[2]) == (method != "reweigh")


ODD_ROWS = [
    'a; "y" ; 1,5;',
    '"a";n;"2,25";',
    "a;n; 7,0 ;",
    'd;y;"3,0";',
    "d;y;4,75;",
    "d;n;5,5;",
    ";y;6,0;",
    "d;;;",
]


@pytest.mark.parametrize("method", ["bootstrap", "smote", "rose", "reweigh"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_original_rows_keep_their_bytes(method, encoding):
    head = '\ufeffsep=;\r\ng;y;"x";'
    result = rebalance(
        "\r\n".join([head, *ODD_ROWS]).encode(encoding), f"--decimal-comma --method {method}"
    )
    lines = Path("out.csv").read_bytes().decode(encoding).split("\r\n")
    assert (
        "\r\n".join(lines[:2])
        == f'{head}"evenhand_{"weight" if method == "reweigh" else "parent"}";'
    )
    assert [line.rsplit(";", 2)[0] + ";" for line in lines[2:10]] == ODD_ROWS
    assert values(group(result["after"], "a"))["dpl"] == near(0) and result["after"]["rows"][
        "dropped"
    ] == {"label": 1}


def test_several_compressed_files_become_one():
    Path("a.csv").write_text("a, y, 1\na, n, 2\na, n, 3\n")
    output(f"rebalance a.csv --columns g,y,x {JOB} --no-provenance -o plain.csv")
    assert Path("plain.csv").read_text() == "g, y, x\na, y, 1\na, n, 2\na, n, 3\n"
    Path("b.gz").write_bytes(
        gzip.compress(b'X;Y;G\r\n4;y;"d,""e"\r\n5;y;"d,""e"\r\n6;n;"d,""e"\r\n')
    )
    output(f"rebalance plain.csv b.gz {JOB} --method smote -o out.csv.gz")
    output(f"rebalance plain.csv b.gz {JOB} --method smote -o out.csv.zst")
    text = gzip.decompress(Path("out.csv.gz").read_bytes())
    assert (
        text == subprocess.check_output(["zstd", "-dc", "out.csv.zst"])
        and text.splitlines()[4] == b'"d,""e", y, 4, 0'
    )
    Path("c.csv").write_text("g,y,x,more\na,y,1,2\n")
    assert "cannot be written as one" in refusal(f"rebalance plain.csv c.csv {JOB} -o out.csv")


def test_columns_that_moved_are_flagged():
    rng = random.Random(0)
    rows = [
        (g, y, "F" + y if g == "d" else "M", rng.gauss(5 * (g == "d"), 1), rng.choice("uv"))
        for g, y, *_ in [(g, y) for g in "a" * 9 + "d" for y in "yn"] * 200
    ]
    result = rebalance(table("g,y,title,height,coin", rows), "--target groups")
    assert [moved["column"] for moved in result["moved"]] == ["title", "height"]
    assert "does not guarantee a fair model" in notes(result) and "training split" in notes(result)


@pytest.mark.parametrize(
    "options, said",
    [
        (JOB, "-o"),
        (f"{JOB} -o -", "needs a file"),
        (f"{JOB} -o out.parquet", "Python package"),
        ("--label y -o out.csv", "--facet"),
        ("--facet g -o out.csv", "--label"),
        (f"{JOB} --count n -o out.csv", "--method reweigh"),
        (f"{JOB} --keep z -o out.csv", "no column 'z'"),
        (f"{JOB} --method undersample -o out.csv", "--min-group"),
    ],
)
def test_refusal(options, said):
    assert said in refusal(f"rebalance - {options}", cells(a=(60, 40), d=(5, 80)))
    assert not list(Path().iterdir())


def test_rebalanced_data_is_not_rebalanced_again_or_mixed():
    Path("plain.csv").write_text(cells(a=(6, 4), d=(2, 8)))
    output(f"rebalance plain.csv {JOB} -o out.csv")
    assert "already rebalanced" in refusal(f"rebalance out.csv {JOB} -o again.csv")
    assert "audit them apart" in refusal(f"audit plain.csv out.csv {JOB}")


def test_rose_leaves_a_usual_value_out_of_its_bandwidth():
    rng = random.Random(3)
    rows = [("y" if i % 5 else "n", rng.randrange(30) if i % 3 == 0 else 999) for i in range(3000)]
    Path("in.csv").write_text(table("y,days", rows))
    report("rebalance in.csv --label y --target labels --method rose -o out.csv")
    days = [int(row["days"]) for row in read_rows("out.csv")[3000:]]
    assert len(days) == 1800 and all(value < 50 or value == 999 for value in days)


def test_the_columns_option_does_not_hide_the_header_of_a_rebalanced_file():
    Path("in.csv").write_text("a,y\na,n\nb,y\nb,n\nb,n\n")
    report(f"rebalance in.csv --columns g,y {JOB} -o out.csv")
    result = report(f"audit out.csv --columns g,y {JOB}")
    assert result["rows"]["read"] == len(read_rows("out.csv"))


@pytest.mark.parametrize(
    "options, expected",
    [
        ("--target outcomes", [60, 60, 35, 35]),
        ("--method undersample", [40, 40, 15, 15]),
        ("--target groups", [60, 40, 30, 70]),
        ("--target both", [60, 60, 60, 60]),
        ("--target both --max-growth 3", [60, 60, 45, 45]),
    ],
)
def test_the_worked_example_of_the_docs(options, expected):
    planned = plan(cells(men=(60, 40), women=(15, 35)), options)
    assert [planned[g, y]["target"] for g in ("men", "women") for y in "yn"] == expected


def shown(line, data=None):
    return " ".join(output(line, data).split())


def test_under_adverse_the_rates_are_of_the_adverse_value_and_the_page_says_so():
    data = cells(men=(60, 40), women=(15, 35))
    said = shown("rebalance - --facet g --label y --adverse n -o out.csv", data)
    assert "The positive rate is the share of rows that have y n, which is unfavourable." in said
    # 35 of 50 women are refused, and their favourable rate is 0.6 - 0.3 below the men's.
    assert "women 50 → 70 33.3% → 36.8% 70.0% → 50.0% 0.300 → 0" in said
    assert "unfavourable" not in shown(f"rebalance - {JOB} -o out.csv", data)


def test_what_moved_is_given_as_data_and_in_words():
    rows = [("a", sign, 100, "u", "k") for sign in (-1.5, 1.5) * 45]
    rows += [("b", sign, 200.5, "v", "") for sign in (-1.5, -9.5, 1.5, 9.5, 0) * 2]
    data = table("g,spread,mean,kind,blank", rows)
    data = data.replace("100,u,k", "100.5,u,j", 40)
    line = "rebalance - --facet g --target groups --method reweigh --min-group 0 -o out.csv"
    moved = {each["column"]: each for each in report(line, data)["moved"]}

    # Group b goes from a tenth of the weight to a half. Its mean square is 37, and a's is 2.25.
    assert moved["spread"]["remark"]["numbers"] == {
        "before": near(math.sqrt(0.9 * 2.25 + 0.1 * 37)),
        "after": near(math.sqrt(0.5 * 2.25 + 0.5 * 37)),
    }
    assert moved["spread"]["message"].startswith("its standard deviation went from 2.39")
    assert moved["mean"]["message"] == "its mean went from 110.2 to 150.4"
    assert moved["kind"]["message"] == "'u' went from 90.0% to 50.0% of the rows"
    assert moved["blank"]["message"] == "missing cells went from 10.0% to 50.0% of the rows"


# ---- Saved reports ----

FORMATS = ["text", "markdown", "html", "csv", "json"]
STORED = ROOT / "tests" / "stored" / "rebalance-1.json"


def assert_shows_as_live(line):
    line += " --threads 1"  # so that each run adds up its weights in the same order
    Path("saved.json").write_text(output(f"{line} --format json"))
    for form in FORMATS:
        assert output(f"show saved.json --format {form}") == output(f"{line} --format {form}")


@pytest.mark.parametrize(
    "options",
    [f"{JOB} --facet h --target both --min-group 10 --method {method}" for method in METHODS]
    + [
        f"{JOB} --dry-run",
        f"{JOB} --method reweigh --dry-run",
        f"{JOB} --prediction p --strata s --weight w --method reweigh",
        "--facet g --label y --adverse n --no-provenance --seed 7",
        "--facet g --target groups --method rose",
        "--label y --target labels --method smote --nominal vote",
        "--facet h --label g --target both",
    ],
)
def test_a_saved_report_shows_as_the_live_one(options):
    Path("in.csv").write_text(table(PEOPLE, people(600)))
    assert_shows_as_live(f"rebalance in.csv {options} -o out.csv")


def test_a_saved_report_keeps_its_shortfalls_small_cells_and_long_lists():
    rows = [(f"g{g}", "y" if i <= g % 3 else "n", "1,5") for g in range(30) for i in range(9)]
    rows += [("none", "n", "2,5")] * 3 + [("most", y, "3,5") for y in "yyyn" * 50]
    Path("in.csv").write_text(table("g,y,x", rows))
    line = f"rebalance in.csv {JOB} --method smote --target both --max-growth 2 -o out.csv"
    assert_shows_as_live(line)

    said = shown("show saved.json")
    assert "The first 24 of 64 cells" in said and "The first 24 of 32 groups" in said
    assert "--max-growth caps it" in said and "The JSON report lists" in said
    assert "g0 / y (1 row, copied)" in said and "g1 / y (2 rows, k = 1)" in said


def test_the_first_releases_report_shows_without_what_it_did_not_store():
    stored = json.loads(STORED.read_text())
    again = report(f"show {STORED}")
    for key in ("method", "target", "seed", "output", "added", "removed", "notes", "plan"):
        assert again[key] == stored[key]
    assert "copies" not in again and "parent_column" not in again

    (moved,) = stored["moved"]
    for form in ("text", "markdown", "html"):
        said = shown(f"show {STORED} --format {form}")
        assert "40 rows added" in said and "50 → 70" in said and "30.0% → 50.0%" in said
        assert moved["message"] in said and "does not guarantee a fair model" in said
        assert "it holds every real row." in said
    assert "after,sex,women,,positive_rate,0.5," in output(f"show {STORED} --format csv")


@pytest.mark.parametrize(
    "key, damage",
    [
        ("method", lambda saved: saved.pop("method")),
        ("added", lambda saved: saved.update(added=-1)),
        ("plan", lambda saved: saved["plan"].clear()),
        ("values", lambda saved: saved["plan"][1]["values"].clear()),
        ("target", lambda saved: saved["plan"][0].pop("target")),
        ("shortfall", lambda saved: saved["plan"][0].update(shortfall="other")),
        ("weight", lambda saved: saved.update(method="reweigh")),
        ("copies", lambda saved: saved.update(copies={"n": saved["added"] + 1})),
        ("moved", lambda saved: saved.pop("moved")),
        ("message", lambda saved: saved["moved"][0].pop("message")),
        ("before", lambda saved: saved.update(before=None)),
        ("before", lambda saved: saved.update(before=dict(saved))),
        ("after", lambda saved: saved.pop("after")),
        ("after", lambda saved: saved["after"].update(facets=[], findings=[])),
    ],
)
def test_a_damaged_report_is_refused(key, damage):
    saved = json.loads(STORED.read_text())
    damage(saved)
    Path("saved.json").write_text(json.dumps(saved))
    assert f'"{key}" is missing or malformed' in refusal("show saved.json")
