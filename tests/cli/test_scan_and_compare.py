import json
import math
import random
import shlex
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from support import (
    COMMAND,
    JOB,
    PEOPLE,
    ROOT,
    assert_close,
    audit,
    labelled,
    near,
    notes,
    output,
    people,
    rates,
    refusal,
    report,
    table,
    values,
)


def survey(count=3000):
    rng = random.Random(0)
    rows = []
    for i in range(count):
        female = rng.random() < 0.4
        rows.append(
            {
                "id": i + 1,
                "token": f"u{rng.getrandbits(60):x}",
                "q7": "female" if female else "Male",
                "customerAge": rng.randrange(18, 90),
                "zip": f"{rng.randrange(40):05}",
                "grade": rng.choice([110, 120, 310]),
                "height": round(rng.gauss(164 if female else 177, 7), 3),
                "team": rng.choices(["red", "green", "blue"], [8, 1, 1] if female else [1, 4, 5])[
                    0
                ],
                "income": "" if rng.random() < (0.3 if female else 0.05) else rng.randrange(10**6),
                "note": f"Some words of free text, which go on for a while, number {i % 2000}",
                "unused": "",
                "it's approved": rng.choice(["yes", "no"]),
            }
        )
    return rows


SURVEY = table(",".join(survey(1)[0]), [row.values() for row in survey()])


def test_columns():
    columns = {c["name"]: c for c in report("scan -", SURVEY)["columns"]}
    assert (
        " ".join(c["kind"] for c in columns.values())
        == "id id binary integer code code decimal category integer text empty binary"
    )
    assert {name: c["sensitive"]["attribute"] for name, c in columns.items() if c["sensitive"]} == {
        "q7": "sex",
        "customerAge": "age",
    }
    for name, column in columns.items():
        cells = [row[name] for row in survey()]
        assert (column["distinct"], column["missing"]) == (
            len(set(cells) - {""}),
            near(cells.count("") / len(cells)),
        )
    shares = [n / 3000 for n in Counter(row["team"] for row in survey()).values()]
    assert values(columns["team"])["gini"] == near(1.5 * (1 - sum(share**2 for share in shares)))


def test_proxies_by_their_definitions():
    result = report("scan -", SURVEY)
    proxies = {p["column"]: values(p) for p in result["proxies"] if p["facet"] == "q7"}
    assert set(list(proxies)[:2]) == {"team", "height"}
    assert set(proxies) == {"team", "height", "income"}  # by its missing cells
    n, cells = 3000, Counter((row["q7"], row["team"]) for row in survey())
    sexes, teams = Counter(row["q7"] for row in survey()), Counter(row["team"] for row in survey())
    chi_squared = sum(
        (count - sexes[s] * teams[t] / n) ** 2 / (sexes[s] * teams[t] / n)
        for (s, t), count in cells.items()
    )
    entropy = -sum(count / n * math.log(count / n) for count in sexes.values())
    left = -sum(count / n * math.log(count / teams[t]) for (_, t), count in cells.items())
    assert proxies["team"] == near(
        {
            "cramers_v": math.sqrt((chi_squared / n - 2 / (n - 1)) / (1 - 1 / (n - 1))),
            "theils_u": 1 - left / entropy,
        }
    )
    assert [(u["column"], u["facet"], u["group"]) for u in result["uneven_missing"]] == [
        ("income", "q7", "female")
    ]


def test_the_suggested_command_can_be_pasted():
    Path("-my $data.csv").write_text(SURVEY.replace("q7", "q7 $(touch hacked)" + " and so on" * 9))
    shown = (
        output("scan -- '-my $data.csv'")
        .split("Next step")[1]
        .split("Only you")[0]
        .split("\n", 2)[2]
    )
    script = shown.replace("evenhand", shlex.join(COMMAND), 1)
    assert (
        "customerAge"
        in subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=True).stdout
    )
    assert not Path("hacked").exists()


def test_scan_takes_hints():
    result = report("scan - --facet team --label grade --positive 110", SURVEY)
    assert result["command"].startswith("evenhand audit - --facet team") and result[
        "command"
    ].endswith("--label grade --positive 110")
    assert "Name one with --facet" in output("scan -", "a,b\n1,x\n2,y\n")
    assert "only a header" in refusal("scan -", "a,b\n")


def test_scan_estimates_many_values_alike_on_any_threads():
    rng = random.Random(0)
    data = table(
        "sex,x,word",
        [
            (sex, "" if i % 50 == 0 else rng.gauss(sex == "F", 1), f"w{i}")
            for i, sex in enumerate(rng.choices("FM", k=90_000))
        ],
    )
    one, many = (report(f"scan - --threads {threads}", data) for threads in (1, 4))
    assert_close(many, one)
    assert (
        one["columns"][1]["distinct"] == pytest.approx(88_200, rel=0.05)
        and one["columns"][1]["distinct_is_estimate"]
    )
    assert one["proxies"][0]["column"] == "x" and 0.4 < values(one["proxies"][0])["cramers_v"] < 0.5


def changes(result, measure):
    return {" ".join(c["values"]): c for c in result["changes"] if c["measure"] == measure}


def test_compare_datasets_and_saved_reports():
    Path("before.csv").write_text(rates(a=(500, 1000), b=(500, 1000), gone=(5, 10)))
    Path("after.csv").write_text(rates(A=(510, 1000), b=(300, 1000), new=(5, 10)))
    direct = report(f"compare before.csv after.csv {JOB} --count n")
    found = changes(direct, "positive_rate")
    assert (found["A"]["status"], found["b"]["status"], found["b"]["change"]["value"]) == (
        "chance",
        "changed",
        near(-0.2),
    )
    assert (
        changes(direct, "share")["gone"]["status"],
        changes(direct, "share")["new"]["status"],
    ) == ("removed", "added")
    assert changes(direct, "gini")[""]["status"] == "untested"
    assert (direct["before"]["verdict"], direct["after"]["verdict"]) == ("pass", "fail")
    for name in ("before", "after"):
        output(f"audit {name}.csv {JOB} --count n -o {name}.json")
    assert report("compare before.json after.json")["changes"] == direct["changes"]
    assert (
        report(f"compare before.json - {JOB} --count n", Path("after.csv").read_text())["changes"]
        == direct["changes"]
    )


def test_compare_finds_no_change_between_samples_of_one_population():
    for seed in (0, 1):
        output(
            "audit - --facet g --facet h --label s --prediction s -o " + f"{seed}.json",
            table(PEOPLE, people(3000, seed)),
        )
    assert {c["status"] for c in report("compare 0.json 1.json")["changes"]} == {
        "chance",
        "untested",
    }


def test_compare_says_what_is_not_comparable():
    data = table(PEOPLE, people(100))
    for name, options in [
        ("a", f"{JOB} --facet h"),
        ("b", "--facet g --label p --positive n"),
        ("c", "--facet s"),
    ]:
        output(f"audit - {options} -o {name}.json", data)
    said = notes(report("compare a.json b.json"))
    assert (
        "only a.json has them: h" in said
        and "favourable outcome differs" in said
        and "label differs" in said
    )
    assert "no facet in common" in refusal("compare a.json c.json")
    assert "is an input" in refusal("compare a.json b.json -o b.json")


@pytest.mark.parametrize(
    "edit, said",
    [
        ({"schema": 2}, "later Evenhand"),
        ({"facets": 1}, '"facets"'),
        ({"verdict": "fine"}, '"verdict"'),
        ({"measures": {"ge": {"value": "x"}}}, '"value"'),
    ],
)
def test_a_damaged_report(edit, said):
    Path("a.json").write_text(json.dumps({**audit(labelled(a="y n")), **edit}))
    assert said in refusal("compare a.json a.json")


def save_damaged(saved, place, value):
    """Writes saved.json with the value at a place such as "facets/0/groups". Returns its key."""
    owner = saved
    *path, last = place.split("/")
    for key in path:
        owner = owner[int(key) if key.isdigit() else key]
    owner[last] = value
    Path("saved.json").write_text(json.dumps(saved))
    return last


@pytest.mark.parametrize(
    "place, value",
    [
        ("schema", 0),
        ("verdict", "fine"),
        ("verdict", None),
        ("facets", {}),
        ("facets/0/columns", []),
        ("facets/0/columns", [1]),
        ("facets/0/measures", []),
        ("facets/0/groups", None),
        ("facets/0/groups/0/values", "a"),
        ("facets/0/groups/0/values", ["a", "b"]),
        ("facets/0/groups/0/n", "many"),
        ("facets/0/groups/0/n", True),
        ("facets/0/groups/0/measures/dpl", {}),
    ],
)
def test_a_damaged_report_is_refused_by_part(place, value):
    last = save_damaged(audit(labelled(a="y n", b="y y")), place, value)
    assert f'"{last}" is missing or malformed' in refusal("compare saved.json saved.json")


def test_saved_reports_keep_classes_and_infinities_and_may_have_a_byte_order_mark():
    saved = audit("g,y,p\na,y,y\na,n,m\na,m,m\nb,y,n\nb,y,y\n", f"{JOB} --prediction p")
    Path("saved.json").write_text(json.dumps(saved), encoding="utf-8-sig")
    changes = report("compare saved.json saved.json")["changes"]
    (kl,) = (c for c in changes if (c["values"], c["measure"]) == (["b"], "kl"))
    assert kl["before"]["value"] == kl["after"]["value"] == "Infinity"


FORMATS = ["text", "markdown", "html", "csv", "json"]
STORED = ROOT / "tests" / "stored"

# Codes, stray words, amounts, commas, and cells that are missing for those with no real age.
UNTIDY = table(
    "gender,age,pay,rent,hours,same,default",
    [
        (
            "FM"[i % 2],
            {0: 999, 1: "unknown"}.get(i % 20, 18 + i % 53),
            f"${1000 + i}",
            f"1,{i:03}",
            "" if i % 20 < 2 else i % 37,
            "x",
            int(i % 3 == 0),
        )
        for i in range(400)
    ],
)

# 70 nationalities, of which the rarest have no income.
VARIED = table(
    "nationality,income",
    [(f"n{k}", i if k < 63 else "") for k in range(70) for i in range(20 if k < 63 else 5)],
)

# Too many sensitive columns to list or test, and enough to be read a strip at a time.
WIDE = table(",".join(f"age_{c}" for c in range(300)), [[20 + i % 3] * 300 for i in range(30)])


def assert_shows_as_live(line, data=None):
    live = {form: output(f"{line} --format {form}", data) for form in FORMATS}
    Path("saved.json").write_text(live["json"])
    assert {form: output(f"show saved.json --format {form}") for form in FORMATS} == live


@pytest.mark.parametrize(
    "data, options",
    [
        (SURVEY, ""),
        (SURVEY, "--facet team --facet q7 --label grade --positive 110"),
        (UNTIDY, ""),
        (VARIED, ""),
        (WIDE, ""),
        ("1,2\n3,4\n5,7\n", ""),
        ("sex,=<b>\x1b|\nF,-0\nM,0\n", ""),
    ],
    ids=["survey", "hints", "untidy", "varied", "wide", "headerless", "markup"],
)
def test_a_saved_scan_shows_as_the_live_one(data, options):
    assert_shows_as_live(f"scan - --threads 1 {options}", data)


def test_a_scan_gives_its_grounds_as_data():
    result = report("scan -", UNTIDY)
    gender, age, pay, *_ = result["columns"]
    assert gender["sensitive"]["clue"] == "name_and_values"
    assert gender["sensitive"]["values"] == ["F", "M"]
    assert (age["codes"], age["usual_min"], age["usual_max"]) == ([999], 18, 70)
    assert pay["example"] == "$1000"
    assert (result["labels"], result["label_clues"]) == (["default"], ["name_and_position"])
    assert [remark["kind"] for remark in result["advice_remarks"]] == ["assumed_adverse"]
    assert [remark["texts"] for remark in result["remarks"]] == [{"names": ["rent"]}]
    assert [uneven["group_kind"] for uneven in result["uneven_missing"]] == ["odd_cells"]
    assert report("scan -", VARIED)["uneven_missing"][0]["group_kind"] == "rarest"


def test_a_long_stray_cell_is_cut_between_characters():
    data = table("x", [[i * 7 % 50] for i in range(100)] + [["€" * 30]])
    assert report("scan -", data)["columns"][0]["stray_cells"] == ["€" * (64 // 3)]


def test_a_saved_comparison_shows_as_the_live_one():
    Path("before.csv").write_text(rates(a=(500, 1000), b=(500, 1000), gone=(5, 10)))
    Path("after.csv").write_text(rates(A=(510, 1000), b=(0, 1000), new=(5, 10)))
    assert_shows_as_live(f"compare before.csv after.csv {JOB} --count n")


def test_a_saved_comparison_keeps_its_crosses_classes_and_notes():
    data = "g,h,k,y,p\n" + "a,u,w,y,y\na,v,w,n,m\na,u,x,m,m\nb,v,x,y,n\nb,u,w,y,y\n" * 40
    output(f"audit - {JOB} --facet h --facet k --prediction p -o a.json", data)
    output("audit - --facet g --facet h --label p --adverse m --prediction y -o b.json", data)
    result = report("compare a.json b.json")
    assert len(result["remarks"]) == 4
    assert any("class" in change for change in result["changes"])
    assert any(len(change["values"]) == 2 for change in result["changes"])
    assert_shows_as_live("compare a.json b.json")


@pytest.mark.parametrize(
    "name, parts, measure",
    [
        ("scan", ["columns", "proxies", "uneven_missing", "labels"], "gini"),
        ("compare", ["changes"], "positive_rate"),
    ],
)
def test_reports_of_the_first_release_show_whole(name, parts, measure):
    path = STORED / f"{name}-1.json"
    stored = json.loads(path.read_text())
    assert all(stored[part] for part in parts)

    shown = report(f"show {path}")
    assert {key: shown[key] for key in stored} == stored
    assert set(shown) - set(stored) <= {"remarks", "advice", "advice_remarks"}
    for form in FORMATS:
        assert measure in output(f"show {path} --format {form}").replace("\\_", "_")


def test_pages_of_the_first_release_say_what_it_stored():
    page = " ".join(output(f"show {STORED}/scan-1.json").split())
    assert "sex may hold sex: its name" in page
    assert "income is missing in 50.0% of rows with sex female" in page
    assert "Proxies" in page and "evenhand audit - --facet sex --label hired" in page

    page = " ".join(output(f"show {STORED}/compare-1.json").split())
    assert "Before: before.csv (2,010 rows, verdict: pass)" in page
    assert "Groups that are gone: 'gone'" in page and "Groups that are new: 'new'" in page


@pytest.mark.parametrize(
    "name, place, value",
    [
        ("scan", "inputs", []),
        ("scan", "rows", 5),
        ("scan", "columns", None),
        ("scan", "columns/0/kind", None),
        ("scan", "columns/0/missing", -1),
        ("scan", "columns/0/distinct", "Infinity"),
        ("scan", "columns/0/sensitive", True),
        ("scan", "columns/0/sensitive/reason", None),
        ("scan", "columns/0/sensitive/clue", "hunch"),
        ("scan", "columns/0/untested", 1),
        ("scan", "columns/0/codes", 999),
        ("scan", "label_clues", []),
        ("scan", "proxies/0/measures/cramers_v", None),
        ("scan", "uneven_missing/0/group", None),
        ("compare", "before", None),
        ("compare", "after/inputs", []),
        ("compare", "after/rows", None),
        ("compare", "changes/0/status", "moved"),
        ("compare", "changes/0/values", ["a", "b", "c"]),
        ("compare", "changes/0/change", None),
    ],
)
def test_a_damaged_scan_or_comparison_is_refused_by_part(name, place, value):
    key = save_damaged(json.loads((STORED / f"{name}-1.json").read_text()), place, value)
    assert f'"{key}" is missing or malformed' in refusal("show saved.json")
