"""Published and independently computed figures on public data.

The data:

- Adult: Becker and Kohavi, UCI Machine Learning Repository.
- COMPAS: ProPublica (Angwin, Larson, Mattu and Kirchner), for "Machine Bias" (2016).
- Berkeley: Bickel, Hammel and O'Connell (1975), as R's UCBAdmissions.
- Bank Marketing: Moro, Cortez and Rita, UCI. Default of Credit Card Clients: Yeh and Lien, UCI.
- csv-spectrum: Max Ogden.

Each test names the source of its figures.
"""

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

# The group Female against the rest. The interval of dpl is Newcombe's, as in statsmodels'
# confint_proportions_2indep; kl is SciPy's entropy, and js the square of its jensenshannon. The
# rest follow by arithmetic from the counts, with the formulas of docs/measures.md.
LABEL_CASES = {
    # The article "Pretraining Data Bias" prints all of these but the interval and cddl, as
    # smclarify gives them.
    f"{ADULT} --drop-incomplete --facet sex --strata age": {
        "positives": 1112,
        "n": 9782,
        "dpl_interval": (0.19112319892808904, 0.20903145389152866),
        "measures": {
            "ci": 0.3513692725946555,
            "dpl": 0.20015891077100018,
            "kl": 0.14306865156306434,
            "js": 0.03075614465977302,
            "lp": 0.2830674462421746,
            "cddl": 0.2025568340064666,
            "cddl_clarify": 0.214915908649356,
        },
    },
    f"{ADULT} --facet sex --strata age": {
        "positives": 1179,
        "n": 10771,
        "dpl_interval": (0.1877067621539862, 0.20470126072141606),
        "measures": {
            "ci": 0.33841098246368356,
            "dpl": 0.19627598779361352,
            "kl": 0.14118531053076427,
            "js": 0.030241092804852217,
            "lp": 0.27757616390590434,
            "cddl": 0.19170578096750227,
            "cddl_clarify": 0.20683582821107072,
        },
    },
    f"{BERKELEY} --strata Dept": {
        "positives": 557,
        "n": 1835,
        "dpl_interval": (0.1132131214425282, 0.16956951102999013),
        "measures": {
            "ci": 0.18912947414935927,
            "dpl": 0.14164542824654186,
            "kl": 0.04434412004960961,
            "js": 0.010756915021637885,
            "lp": 0.20031688567440456,
            "cddl": -0.019283267035269232,
            "cddl_clarify": -0.019283267035269232,
        },
    },
}


@pytest.mark.parametrize("line", LABEL_CASES, ids=["complete", "all", "berkeley"])
def test_labels(line):
    case = LABEL_CASES[line]
    female = group(report(f"audit {line}"), "Female")
    assert (female["counts"]["positive"], female["n"]) == (case["positives"], case["n"])
    assert interval(female, "dpl") == near(case["dpl_interval"])

    found = values(female)
    expected = case["measures"]
    assert {name: found[name] for name in expected} == near(expected)
    assert (found["tvd"], found["ks"]) == near((expected["dpl"],) * 2)  # as there are two classes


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
    """Computed from the sizes of the groups, with the formulas of docs/measures.md.

    Rondina, Vetrò and others (2025) publish the indexes of single columns to two places.
    """
    result = report(f"audit {data} " + " ".join(f"--facet {c}" for c in columns.split()))
    found = values(facet(result, *columns.split()))
    names = "gini simpson shannon imbalance_ratio min_completeness max_completeness"
    assert [found[name] for name in names.split()] == near(expected, 5.1e-7)


SCORED = f"audit {COMPAS} --prediction decile_score --prediction-cut '<5' --facet race"


def test_compas_predictions():
    """fnr and fpr are the 44.85% and 27.99% of ProPublica, whose positive is the other class.

    accuracy and ge follow by arithmetic from the counts. The rest are as smclarify 0.5 gives them.
    """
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
    """1,112 of 9,782 rows against 6,396 of 20,380, counted in the file."""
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
    """Counted in the files: 32,561 and 16,281 rows, of which 7,841 and 3,846 are >50K."""
    result = report(f"audit {DATA}/adult.test {ADULT} --facet sex")
    assert (result["rows"]["used"], result["counts"]["positive"]) == (48842, 11687)
    assert "adult.test: line 1" in notes(result) and "'>50K.'" in notes(result)


def test_dependent_columns():
    """Each of the 16 values of education has one education_num, as the file shows."""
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
    """The sizes are counted here, with Python's csv module."""
    with open(DATA / name, newline="") as file:
        rows = list(csv.reader(file, delimiter=delimiter))[above:]
    assert sizes(report(f"audit {DATA / name} --facet {column}")) == Counter(
        row[position] for row in rows
    )


@pytest.mark.parametrize(
    "path", sorted(DATA.glob("csv-spectrum/*.csv")), ids=lambda path: path.stem
)
def test_csv_spectrum(path):
    """The suite gives the JSON that each of its files must read as."""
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
