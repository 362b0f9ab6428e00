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
    saved = owner = audit(labelled(a="y n", b="y y"))
    *path, last = place.split("/")
    for key in path:
        owner = owner[int(key) if key.isdigit() else key]
    owner[last] = value
    Path("saved.json").write_text(json.dumps(saved))
    assert f'"{last}" is missing or malformed' in refusal("compare saved.json saved.json")


def test_saved_reports_keep_classes_and_infinities_and_may_have_a_byte_order_mark():
    saved = audit("g,y,p\na,y,y\na,n,m\na,m,m\nb,y,n\nb,y,y\n", f"{JOB} --prediction p")
    Path("saved.json").write_text(json.dumps(saved), encoding="utf-8-sig")
    changes = report("compare saved.json saved.json")["changes"]
    (kl,) = (c for c in changes if (c["values"], c["measure"]) == (["b"], "kl"))
    assert kl["before"]["value"] == kl["after"]["value"] == "Infinity"
