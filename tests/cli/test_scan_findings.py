"""What scan finds, what it leaves unsaid, and what it admits to not having tested."""

import gzip
import random
import shlex
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from support import JOB, assert_close, output, refusal, report, table


def scan(header, rows, options=""):
    Path("data.csv").write_text(table(header, rows))
    return report(f"scan data.csv {options}")


def columns(result):
    return {column["name"]: column for column in result["columns"]}


def proxies(result, facet="sex"):
    return [proxy["column"] for proxy in result["proxies"] if proxy["facet"] == facet]


def page():
    return " ".join(output("scan data.csv").split())


def follow(result):
    """The report of the suggested command."""
    return report(shlex.join(shlex.split(result["command"])[1:]))


def heights(count, seed=0):
    rng = random.Random(seed)
    return [[sex, round(rng.gauss(164 + 14 * (sex == "M"), 6), 2)] for sex in "FM" * (count // 2)]


@pytest.mark.parametrize("count", [200, 40_000])
@pytest.mark.parametrize("stray", ["#DIV/0!", "inf"])
def test_a_stray_cell_does_not_hide_a_proxy(count, stray):
    rows = [[sex, height + i * 1e-7] for i, (sex, height) in enumerate(heights(count))]
    rows[-7][1] = stray
    result = scan("sex,height", rows)
    assert proxies(result) == ["height"] and columns(result)["height"]["kind"] == "decimal"
    assert columns(result)["height"]["stray_cells"] == [stray]
    assert f"but for the text '{stray}'" in page()


def test_what_was_not_tested_is_listed():
    rows = [
        (sex, f"${100 * height:,.2f}", f"u{i}", f"remark {i % 150}", i % 3)
        for i, (sex, height) in enumerate(heights(200))
    ]
    result = scan("sex,pay,token,note,shift", rows)
    assert {name: column.get("untested") for name, column in columns(result).items()} == {
        "sex": None,
        "pay": "numbers_as_text",
        "token": "id",
        "note": "too_many_values",
        "shift": None,
    }
    assert result["tested_pairs"] == 1 and result["proxies"] == []
    assert f"pay: numbers written as text, such as '{min(row[1] for row in rows)}'" in page()
    assert "so may those that were not tested" in page() and "u17" not in page()
    assert "pay,,untested,1" in output("scan data.csv --format csv")


def test_no_all_clear_without_a_test():
    scan("sex,token", [("FM"[i % 2], f"u{i}") for i in range(50)])
    assert "beyond chance" not in page() and "Not tested for proxies" in page()


def test_sensitive_columns_past_the_limit_are_listed():
    rng = random.Random(0)
    names = [f"race_{i}" for i in range(34)]
    rows = [rng.choices("01", k=34) for _ in range(40)]
    left_out = [c["name"] for c in scan(",".join(names), rows)["columns"] if "untested" in c]
    assert left_out == names[32:] and "race_32 and race_33: too many columns" in page()
    named = columns(scan(",".join(names), rows, "--facet race_33"))
    assert "untested" not in named["race_33"]


def noise(rng, count):
    """Numbers, coins, rare flags and long-tailed categories, none of them tied to anything."""
    return [
        *(rng.normal(size=count).round(2) for _ in range(8)),
        *(rng.random(count) < share for share in (0.5, 0.2, 0.02, 0.01, 0.005, 0.005)),
        *(
            np.char.add("k", rng.geometric(rate, count).astype(str))
            for rate in (0.5, 0.1, 0.03) * 2
        ),
    ]


def test_noise_is_not_listed_and_a_planted_proxy_is():
    header = "race,planted," + ",".join(f"x{i}" for i in range(20))
    false_alarms = found = 0
    for seed in range(100):
        rng = np.random.default_rng(seed)
        race = rng.choice(list("abcd"), 400, p=[0.6, 0.3, 0.09, 0.01])
        planted = (rng.normal(size=400) + (race == "b")).round(2)
        rows = zip(race, planted, *noise(rng, 400), strict=True)
        listed = proxies(scan(header, rows), "race")
        found += "planted" in listed
        false_alarms += bool(set(listed) - {"planted"})
    assert false_alarms <= 4 and found >= 90  # 1 run in 100 is allowed on average


@pytest.mark.parametrize("method", ["bootstrap", "reweigh"])
def test_rebalancing_does_not_turn_noise_into_proxies(method):
    rng = np.random.default_rng(0)
    sex = np.array(["F"] * 100 + ["M"] * 900)
    planted = (rng.normal(size=1000) + 2 * (sex == "F")).round(2)
    header = "sex,planted," + ",".join(f"x{i}" for i in range(20))
    Path("in.csv").write_text(table(header, zip(sex, planted, *noise(rng, 1000), strict=True)))
    output(f"rebalance in.csv --facet sex --target groups --method {method} -o out.csv")
    assert proxies(report("scan out.csv")) == ["planted"]


@pytest.mark.parametrize(
    "counts",
    [[[60, 30], [30, 60]], [[50, 30, 9], [20, 30, 40]], [[50, 5, 30, 9], [20, 30, 30, 40]]],
)
def test_the_p_value_is_that_of_chi_squared(counts):
    rows = [
        (sex, f"team {team}")
        for sex, row in zip("FM", counts, strict=True)
        for team, count in enumerate(row)
        for _ in range(count)
    ]
    tests = [stats.chi2_contingency(counts, correction=False, lambda_=power) for power in (1, 0)]
    (proxy,) = scan("sex,team", rows)["proxies"]
    assert proxy["p_value"] == pytest.approx(max(test.pvalue for test in tests), rel=1e-9)


@pytest.mark.parametrize(
    "attribute, names",
    [
        ("sex", "SEX,PESEX,applicant_sex,GenderID,PctFemale"),
        ("race", "RAC1P,HISP,afam,black,racepctblack,racePctHisp,derived_ethnicity,RaceDesc"),
        ("race", "HispanicLatino,tract_minority_population_percent,applicant_race-1,RACBLK"),
        ("age", "AGEP,applicant_age,DOB,agePct12t21,date_of_birth"),
        ("marital status", "MaritalDesc,MARST,single"),
        (None, "white_collar,blacklist,trace,average,manager,DIS,MAR,single_family,birth_weight"),
    ],
)
def test_names_in_public_data(attribute, names):
    result = scan(names, [[i % 3] * (names.count(",") + 1) for i in range(9)])
    assert {(c["sensitive"] or {}).get("attribute") for c in result["columns"]} == {attribute}


def test_short_census_names_count_in_the_census():
    found = columns(scan("AGEP,DIS,MAR,CIT", [[i % 3] * 4 for i in range(9)]))
    assert [found[name]["sensitive"]["attribute"] for name in ("DIS", "MAR", "CIT")] == [
        "disability",
        "marital status",
        "nationality",
    ]


@pytest.mark.parametrize(
    "header, labels",
    [
        ("sex,deny,condo", ["deny"]),
        ("sex,Attrition,OverTime", ["Attrition"]),
        ("sex,pass,fulltime", ["pass"]),
        ("sex,income_missing,high_priced", ["high_priced"]),
        ("sex,high_priced,income_missing", []),
        ("sex,default,y", ["y", "default"]),
    ],
)
def test_labels(header, labels):
    assert (
        scan(header, [("FM"[i % 2], i % 4 // 2, i % 8 // 4) for i in range(16)])["labels"] == labels
    )


@pytest.mark.parametrize("no, yes", [("0", "1"), ("No", "Yes"), ("false", "true")])
def test_an_adverse_label_is_suggested_as_such(no, yes):
    rows = [("FM"[i % 2], yes if i % 3 else no) for i in range(90)]
    result = scan("sex,default", rows)
    assert result["command"].endswith(f"--label default --adverse {yes}")
    assert follow(result)["rows"]["used"] == 90
    assert scan("sex,default", rows, f"--label default --adverse {no}")["command"].endswith(
        f"--adverse {no}"
    )
    assert "--adverse" not in scan("sex,approved", rows)["command"]


def test_an_adverse_label_with_other_classes_is_left_to_the_user():
    scan("sex,churn", [("FM"[i % 2], ["gone", "stayed"][i % 3 == 0]) for i in range(90)])
    assert "unfavourable: add --adverse with one of 'gone' and 'stayed'" in page()


def test_the_suggested_command_bands_ages_and_names_their_odd_cells():
    ages = [*range(20, 67)] * 4 + ["**", "NA", ""] + [999] * 9 + [-9] * 5
    result = scan("age", [[age] for age in ages])
    assert columns(result)["age"]["codes"] == [-9, 999]
    assert "age runs from 20 to 66, but for -9 and 999, which may be codes, and the text" in page()
    groups = follow(result)["facets"][0]["groups"]
    assert sum(g["n"] for g in groups if g["values"][0][0] in "<>0123456789") == 47 * 4


def test_a_code_that_is_another_columns_value_is_not_called_missing():
    result = scan("age,y", [(age, i % 2) for i, age in enumerate([*range(40, 67)] * 4 + [0] * 9)])
    assert columns(result)["age"]["codes"] == [0] and "--missing" not in result["command"]


def codes_in(*samples):
    header = ",".join(f"x{i}" for i in range(len(samples)))
    return [c.get("codes", []) for c in scan(header, zip(*samples, strict=True))["columns"]]


def test_ordinary_numbers_have_no_codes_and_are_no_dates_or_ids():
    rng = np.random.default_rng(0)
    for count in (30, 300, 3000):
        samples = [
            sample
            for _ in range(20)
            for sample in (
                rng.normal(50, 20, count).round(),
                rng.normal(0, 1, count).round(2),
                rng.lognormal(4, 1, count).round(),
                rng.lognormal(12, 0.5, count).round(),
                rng.poisson(3, count),
                rng.integers(18, 100, count),
                rng.integers(-1, 50, count),
            )
        ]
        assert sum(map(bool, codes_in(*samples))) <= 2  # of 140
        kinds = Counter(c["kind"] for c in report("scan data.csv")["columns"])
        assert kinds == {"integer": 120, "decimal": 20}


@pytest.mark.parametrize("count", [300, 30_000])
def test_planted_codes_are_found(count):
    rng = np.random.default_rng(0)
    cases = [
        (rng.integers(20, 67, count), [97, 98, 99]),
        (rng.integers(0, 200_000, count), [-9, -1]),
        (rng.normal(10, 15, count).round(4), [-9999, 999.9]),
        (rng.integers(-9000, 0, count), [365243]),
        (rng.integers(1, 6, count), [99]),
    ]
    samples = [np.where(rng.random(count) < 0.1, rng.choice(c, count), x) for x, c in cases]
    assert codes_in(*samples) == [codes for _, codes in cases]


def test_missing_cells_are_placed_in_bands_and_among_rare_groups():
    rows = [
        (age, f"r{age}", "" if age < 25 else 1, "" if age == 40 else 1, "" if age > 85 else 1)
        for age in [*range(20, 90)] * 30
    ]
    uneven = scan("age,race,a,b,c", rows)["uneven_missing"]
    assert {(u["facet"], u["column"]): u["group"] for u in uneven if u["column"] != "a"} == {
        ("race", "b"): "r40",
        ("race", "c"): "the rarest values",
        ("age", "b"): "34-<41",
        ("age", "c"): ">=83",
    }


def test_a_wide_table_gives_what_its_columns_give_in_a_narrow_one():
    rng = random.Random(0)
    rows = [
        [
            sex,
            f"{height:.1f}",
            rng.choice(["a, b", "C", "c", ""]),
            rng.choice([999, *range(20, 40)]),
            "yn"[i % 3 == 0],
        ]
        for i, (sex, height) in enumerate(heights(1500))
    ]
    rows[5][1] = "n.a"
    header = "g,height,team,age,y"
    filler = ",".join(f"x{i}" for i in range(300))
    results = []
    for names, more in ((header, []), (f"{filler},{header}", [1] * 300)):
        Path("in.csv").write_text(table(names, [more + row for row in rows]))
        moved = report(f"rebalance in.csv {JOB} --target labels --method reweigh -o out.csv")[
            "moved"
        ]
        results.append((moved, report("scan in.csv --facet g"), report("scan out.csv --facet g")))

    (narrow_moved, *narrow_scans), (wide_moved, *wide_scans) = results
    assert wide_moved == narrow_moved
    for narrow, wide in zip(narrow_scans, wide_scans, strict=True):
        assert proxies(wide, "g") == proxies(narrow, "g") == ["height"]
        assert wide["command"] == narrow["command"]
        assert_close(wide["columns"][300:], narrow["columns"])


def test_a_proxy_of_many_rare_values_is_found():
    rng = random.Random(0)
    zips = [rng.randrange(300) for _ in range(1000)]
    rows = [("b" if rng.random() < (0.7 if z < 45 else 0.05) else "a", f"z{z}") for z in zips]
    assert proxies(scan("race,area", rows), "race") == ["area"]


def test_wide_files_that_cannot_be_held_are_read_in_place():
    header = "sex," + ",".join(f"x{i}" for i in range(260))
    pair = "".join(f"{sex},{'0' * 250},{sex * 2}{',1' * 258}\n" for sex in "FM")
    Path("long.csv.gz").write_bytes(gzip.compress(f"{header}\n{pair * 23_000}".encode(), 1))
    result = report("scan long.csv.gz")
    assert result["rows"]["read"] == 46_000 and proxies(result) == ["x1"]

    Path("a.csv").write_text(f"{header}\n{pair}")
    Path("b.csv").write_text(f"{header.replace('x259', 'other')}\n{pair}")
    assert "b.csv has no column 'x259'" in refusal("scan a.csv b.csv")
    Path("c.csv").write_text(f"{header.replace('x259', 'evenhand_weight')}\n{pair[:-2]}-1\n")
    assert "line 3, column 'evenhand_weight'" in refusal("scan c.csv")


@pytest.mark.parametrize(
    "name, cell, kind",
    [
        ("x", lambda i: "unknown" if i % 3 == 0 else i % 50, "integer"),
        ("x", lambda i: "unknown" if i % 3 else i % 50, "category"),
        ("x", lambda i: f"w{i % 7}" if i % 3 == 0 else i % 50, "category"),
        ("x", lambda i: "3+" if i % 20 == 0 else i % 3, "category"),
        ("x", lambda i: f"{i * 7 % 1100:,}", "text"),
        ("x", lambda i: f"{i / 3:.1f}%", "text"),
        ("x", lambda i: f"€{i}", "text"),
        ("x", lambda i: f"{i * 31:06}", "id"),
        ("x", lambda i: 10**15 + i % 5, "code"),
        ("x", lambda i: 50_000_000 + i * 99_991, "id"),
        ("x", lambda i: 1_700_000_000_000 + i * 99_991, "date"),
        ("icd_code", lambda i: 250 + i % 30 / 10, "code"),
        ("policy_num", lambda i: i * 7 % 150, "id"),
        ("education_num", lambda i: i % 16, "integer"),
        ("store_no", lambda i: i % 30, "code"),
        ("patient", lambda i: i // 2, "id"),
        ("POBP", lambda i: i % 50, "code"),
        ("census_tract", lambda i: i % 50, "code"),
        ("tract_population", lambda i: i * 37, "integer"),
        ("spend_to_date", lambda i: i * 37, "integer"),
        ("start_time", lambda i: [830, 945, 1715][i % 3], "date"),
    ],
)
def test_kinds(name, cell, kind):
    assert scan(name, [[cell(i)] for i in range(300)])["columns"][0]["kind"] == kind
