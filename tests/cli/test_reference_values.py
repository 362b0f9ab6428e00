"""Published figures on public data."""

import csv
import json
from collections import Counter

import pytest
from support import (
    ADULT,
    ADULT_COLUMNS,
    BERKELEY,
    COMPAS,
    DATA,
    facet,
    group,
    interval,
    near,
    needs_data,
    notes,
    output,
    report,
    run,
    sizes,
    values,
)

pytestmark = needs_data

LABEL_CASES = {
    f"{ADULT} --drop-incomplete --facet sex --strata age": (
        (
            1112,
            9782,
            0.3513692725946555,
            0.20015891077100018,
            0.19112319892808904,
            0.20903145389152866,
        ),
        (
            0.14306865156306434,
            0.03075614465977302,
            0.2830674462421746,
            0.2025568340064666,
            0.214915908649356,
        ),
    ),
    f"{ADULT} --facet sex --strata age": (
        (
            1179,
            10771,
            0.33841098246368356,
            0.19627598779361352,
            0.1877067621539862,
            0.20470126072141606,
        ),
        (
            0.14118531053076427,
            0.030241092804852217,
            0.27757616390590434,
            0.19170578096750227,
            0.20683582821107072,
        ),
    ),
    f"{BERKELEY} --strata Dept": (
        (
            557,
            1835,
            0.18912947414935927,
            0.14164542824654186,
            0.1132131214425282,
            0.16956951102999013,
        ),
        (
            0.04434412004960961,
            0.010756915021637885,
            0.20031688567440456,
            -0.019283267035269232,
            -0.019283267035269232,
        ),
    ),
}


@pytest.mark.parametrize("line", LABEL_CASES, ids=["complete", "all", "berkeley"])
def test_labels(line):
    (positives, n, ci, dpl, low, high), others = LABEL_CASES[line]
    female = group(report(f"audit {line}"), "Female")
    found = values(female)
    assert (female["counts"]["positive"], female["n"]) == (positives, n)
    assert [found[m] for m in ("ci", "dpl", "tvd", "ks")] == near([ci, dpl, dpl, dpl])
    assert interval(female, "dpl") == near((low, high))
    assert [found[m] for m in ("kl", "js", "lp", "cddl", "cddl_clarify")] == near(list(others))


@pytest.mark.parametrize(
    "data, columns, expected",
    [
        (ADULT, "sex", [0.885478, 0.794491, 0.915736, 0.494309, 1, 0.747155]),
        (ADULT, "race", [0.324791, 0.087762, 0.343999, 0.009743, 1, 0.234117]),
        (ADULT, "sex race", [0.641716, 0.151901, 0.513233, 0.005685, 1, 0.169819]),
        (COMPAS, "race", [0.733488, 0.314456, 0.623401, 0.004870, 1, 0.325307]),
        (COMPAS, "race sex age_cat", [0.910584, 0.220504, 0.717534, 0, 0.944444, 0.111389]),
    ],
)
def test_balance(data, columns, expected):
    result = report(f"audit {data} " + " ".join(f"--facet {c}" for c in columns.split()))
    found = values(facet(result, *columns.split()))
    names = "gini simpson shannon imbalance_ratio min_completeness max_completeness"
    assert [found[name] for name in names.split()] == near(expected, 5.1e-7)


SCORED = f"audit {COMPAS} --prediction decile_score --prediction-cut '<5' --facet race"


def test_compas_predictions():
    result = report(f"{SCORED} --strata age_cat")
    expected = {
        "fnr": 0.448468, "fpr": 0.279853, "accuracy": 0.638258, "dppl": 0.263303, "di": 0.609979,
        "rd": 0.228450, "sd": 0.226814, "dar": 0.061540, "drr": 0.047038, "ad": 0.031725,
        "te": 0.815789, "dca": -0.266527, "dcr": -0.306677, "cddpl": 0.243752,
    }  # fmt: skip
    found = values(group(result, "African-American"))
    assert {name: found[name] for name in expected} == near(expected, 5.1e-7)
    assert values(result)["ge"] == near(0.176305, 5.1e-7)
    assert "widens the gap for African-American" in " ".join(result["summary"])
    assert "repeats 'decile_score'" in notes(result)


def test_tiny_groups_are_shown_but_set_no_gap():
    cross = facet(report(f"{SCORED} --facet sex"), "race", "sex")
    assert {2, 4} <= {g["n"] for g in cross["groups"]}
    large = [values(g)["selection_rate"] for g in cross["groups"] if g["n"] >= 30]
    assert values(cross)["demographic_parity_difference"] == near(max(large) - min(large))


def test_adult_in_plain_words_and_at_the_gate():
    assert "11.4% of Female rows are >50K, against 31.4% of the rest" in output(
        f"audit {ADULT} --drop-incomplete --facet sex"
    )
    assert run(f"check {ADULT} --facet sex").returncode == 1


def test_berkeley_within_departments():
    """From statsmodels' StratifiedTable, with Greenland and Robins's variance."""
    result = report(f"audit {BERKELEY} --strata Dept")
    women = group(result, "Female")
    assert (
        values(women)["stratified_impact_ratio"],
        *interval(women, "stratified_impact_ratio"),
    ) == near((1.058307, 0.970439, 1.154132), 1e-6)
    assert "no clear gap within strata" in result["summary"][1]
    (finding,) = result["findings"]
    assert finding["status"] == "fail" and "The strata explain it" in finding["message"]
    assert "command" not in finding


def test_compas_as_propublica_coded_it():
    """The error rates are from "Machine Bias" (Angwin, Larson, Mattu and Kirchner, 2016)."""
    result = report(
        f"audit {DATA}/compas.csv --facet race --facet sex --label two_year_recid --adverse 1 "
        "--prediction decile_score --prediction-cut '>=5'"
    )
    black = values(group(result, "African-American"))
    assert (black["fpr"], black["fnr"]) == near((0.4485, 0.2799), 5e-5)
    failures = [f for f in result["findings"] if f["status"] == "fail"]
    assert {tuple(f["values"]) for f in failures} == {("African-American",)}
    assert len({f["measure"] for f in failures}) == len(failures) == 3


def test_both_adult_files_as_one():
    result = report(f"audit {DATA}/adult.test {ADULT} --facet sex")
    assert (result["rows"]["used"], result["counts"]["positive"]) == (48842, 11687)
    assert "adult.test: line 1" in notes(result) and "'>50K.'" in notes(result)


def test_dependent_columns():
    result = report(f"audit {ADULT} --facet education --facet education_num")
    cross = facet(result, "education", "education_num")
    assert (values(cross)["min_completeness"], cross["gaps"], cross["groups_possible"]) == (
        1,
        [],
        16,
    )
    assert "education determines education_num" in notes(result)


@pytest.mark.parametrize(
    "name, column, delimiter, above, position",
    [
        ("bank-additional.csv", "marital", ";", 1, 2),
        ("credit-default-two-headers.csv", "SEX", ",", 2, 1),
        ("credit-default-two-headers.csv", "X2", ",", 2, 1),
        ("compas.csv", "c_charge_degree", ",", 1, 9),
    ],
)
def test_awkward_files(name, column, delimiter, above, position):
    with open(DATA / name, newline="") as file:
        rows = list(csv.reader(file, delimiter=delimiter))[above:]
    assert sizes(report(f"audit {DATA / name} --facet {column}")) == Counter(
        row[position] for row in rows
    )


@pytest.mark.parametrize(
    "path", sorted(DATA.glob("csv-spectrum/*.csv")), ids=lambda path: path.stem
)
def test_csv_spectrum(path):
    records = json.loads(path.with_suffix(".json").read_text())
    for column in records[0]:
        found = facet(report(f"audit {path} --exact-values --facet {column}"))
        assert {g["values"][0]: g["n"] for g in found["groups"]} == Counter(
            r[column] for r in records if r[column]
        )
        assert found["missing"] == sum(not record[column] for record in records)


def test_scan_of_adult():
    result = report(f"scan {DATA}/adult.data --columns {ADULT_COLUMNS}")
    assert next(p["column"] for p in result["proxies"] if p["facet"] == "sex") == "relationship"
    assert {"sex", "race", "age", "country"} <= {
        c["name"] for c in result["columns"] if c["sensitive"]
    }
    assert result["labels"] == ["income"]
    headerless = report(f"scan {DATA}/adult.data")
    assert headerless["rows"]["read"] == 32561
    assert "Female" in output(headerless["command"].removeprefix("evenhand "))
