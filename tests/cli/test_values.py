"""Which spellings are one category, and which cells are missing."""

import csv

import pytest
from support import (
    JOB,
    audit,
    labelled,
    refusal,
    sizes,
    table,
    values,
)


def categories(cells, options=""):
    return sizes(
        audit(
            table("g,k", [(cell, 1) for cell in cells], quoting=csv.QUOTE_ALL),
            f"--facet g {options}",
        )
    )


@pytest.mark.parametrize(
    "cells, expected",
    [
        (["Female", "female ", "Female", "FEMALE.", "Ｆemale", "\u00a0Female"], {"Female": 6}),
        (["é", "e\u0301", "é", "É", "Straße", "STRASSE"], {"é": 4, "STRASSE": 2}),
        (["1", "1.0", "1e0", "1", "2", "10"], {"1": 4, "2": 1, "10": 1}),
        (["007", "7", "7.0", "7"], {"007": 1, "7": 3}),
        (["250.10", "250.1"], {"250.1": 1, "250.10": 1}),
        (
            ["9007199254740993", "9007199254740992", "1.0"],
            {"9007199254740993": 1, "9007199254740992": 1, "1.0": 1},
        ),
        (["?", ".", "na", "N/A", "#n/a", "NaN", "NULL", " ", "\u3000", "None"], {"None": 1}),
    ],
)
def test_categories(cells, expected):
    assert categories(cells) == expected


def test_merges_are_listed_and_can_be_turned_off():
    result = audit(labelled(Male="y", male="n"))
    assert result["merged"] == [{"column": "g", "value": "Male", "spellings": ["Male", "male"]}]
    assert categories(["a", "A", "a "], "--exact-values") == {"a": 1, "A": 1, "a ": 1}
    assert (
        audit(labelled(a="Yes n"), "--facet g --label y --positive yes --exact-values")["counts"][
            "positive"
        ]
        == 1
    )


def test_groups_are_in_natural_order():
    assert list(categories(["b", "10", "A", "9", "-1.5", "c"])) == [
        "-1.5",
        "9",
        "10",
        "A",
        "b",
        "c",
    ]


def test_missing_tokens_replace_the_defaults():
    assert categories(["?", "unknown", "a", ""], "--missing Unknown") == {"?": 1, "a": 1}
    assert categories(["-999", "-999.0", "3"], "--missing -999") == {"3": 1}
    assert categories(["-999", "-999.0", "3"], "--missing -999 --bands g=5") == {"<5": 1}


def test_the_nulls_of_databases_are_missing():
    assert categories(["\\N", "<NA>", "(null)", "<null>", "#NULL!", "N"]) == {"N": 1}


def test_exact_values_makes_named_tokens_case_sensitive():
    assert categories(["NA", "na", "x"], "--missing NA --exact-values") == {"na": 1, "x": 1}
    assert categories(["NA", "na", "x"], "--missing NA") == {"x": 1}


def test_namibia():
    data = labelled(NA="y", ZA="n", BW="y")
    assert "Namibia" in refusal("audit - --facet g", data)
    assert sizes(audit(data, "--facet g --missing ''")) == {"BW": 1, "NA": 1, "ZA": 1}
    assert sizes(audit(data, "--facet g --missing NA")) == {"BW": 1, "ZA": 1}
    assert sizes(audit(labelled(NA="y", No="n", Yes="y"), "--facet g")) == {"No": 1, "Yes": 1}


@pytest.mark.parametrize(
    "dialect", [{}, {"lineterminator": "\r\n"}, {"quoting": csv.QUOTE_ALL}, {"delimiter": "\t"}]
)
@pytest.mark.parametrize("position", [1, 2])
def test_drop_incomplete_looks_at_every_cell(dialect, position):
    missing = ["", " ", "?", " ? ", ".", "NA", "n/a", "#N/A", "nan", "Null", "\u00a0"]
    present = ["Anna", "a.", "why?", "banana", "full", "0", "Nan Li", "é"]
    rows = [
        ["a", "x", "x"][:position] + [cell] + ["x"] * (2 - position) for cell in present + missing
    ]
    result = audit(table("g,u,v", rows, **dialect), "--facet g --drop-incomplete")
    assert result["rows"] == {
        "read": len(rows),
        "used": len(present),
        "dropped": {"incomplete": len(missing)},
    }


def test_drop_incomplete_with_a_numeric_token():
    assert (
        audit("g,x\na,-9.0\na,9\n", "--facet g --drop-incomplete --missing -9")["rows"]["used"] == 1
    )


@pytest.mark.parametrize(
    "option", ["--positive yse", "--positive y --reference g=z", "--positive y --pool g=z"]
)
def test_a_value_that_matches_no_row_lists_those_present(option):
    message = refusal(f"audit - --facet g --label y {option}", labelled(a="y n", b="n"))
    assert ("'n' and 'y'" if "yse" in option else "'a' and 'b'") in message


def test_a_positive_value_is_never_a_threshold():
    assert (
        audit(labelled(a="1 2 3 3"), "--facet g --label y --positive 2")["counts"]["positive"] == 1
    )


@pytest.mark.parametrize(
    "cell, option, side",
    [
        ("1,234", "--thousands ,", ">=100"),
        ("1,5", "--decimal-comma", "<100"),
        ("1.234,5", "--decimal-comma --thousands .", ">=100"),
        ("1 234", "--thousands space", ">=100"),
        ("12,345,678.5", "--thousands ,", ">=100"),
    ],
)
def test_local_numbers_need_their_option(cell, option, side):
    data = table("g,k", [(cell, 1)])
    message = refusal("audit - --facet g --bands g=100", data)
    assert "line 2, column 'g'" in message and option in message
    assert categories([cell], f"--bands g=100 {option}") == {side: 1}


@pytest.mark.parametrize("cell", ["high", "12abc", "1e", "--1", "0x10", "50%", "1,23,4"])
def test_text_in_a_numeric_column(cell):
    data = table("g,k", [(1, 1), (cell, 1)])
    assert f"line 3, column 'g': '{cell}' is not a number" in refusal(
        "audit - --facet g --bands g=5 --thousands ,", data
    )


def test_odd_spellings_of_numbers():
    cells = [
        "+7",
        "7.",
        ".7e1",
        "  7  ",
        "inf",
        "1e999",
        "−7",
        "-Infinity",
        "0" * 30 + "4",
        "4." + "9" * 900,
    ]
    assert categories(cells, "--bands g=5") == {">=5": 7, "<5": 3}  # the last rounds to 5


@pytest.mark.parametrize(
    "option, cell, cause",
    [
        ("count", "-1", "negative"),
        ("count", "1.5", "whole"),
        ("count", "", "missing"),
        ("count", "1e16", "9e15"),
        ("weight", "-0.1", "negative"),
        ("weight", "inf", "limit"),
    ],
)
def test_bad_counts_and_weights(option, cell, cause):
    assert cause in refusal(f"audit - --facet g --{option} n", f"g,n\na,1\nb,{cell}\n")


def test_ids_and_measurements_are_refused():
    data = table("g,y", [(i, i / 7) for i in range(500)])
    assert "--bands" in refusal("audit - --facet g", data)
    assert "--label-cut" in refusal("audit - --facet g --bands g=5 --label y", data)
    assert "--prediction-cut" in refusal(
        f"audit - {JOB} --prediction p", table("g,y,p", [("a", "y", i) for i in range(10_100)])
    )


@pytest.mark.parametrize(
    "cells, expected",
    [
        (["Y", "Y", "yes", "no", "N"], {"yes": 3, "no": 2}),
        (["TRUE", "1", "1.0", "0", "F"], {"TRUE": 3, "F": 2}),
        (["F", "F", "female", "Woman", "M", "Male"], {"female": 4, "Male": 2}),
        (["F", "Female", "M", "male", "Unknown"], {"Female": 2, "male": 2, "Unknown": 1}),
        (["Y", "yes"], {"yes": 2}),
        (["N", "F"], {"N": 1, "F": 1}),  # native and foreign
        (["Y", "T"], {"Y": 1, "T": 1}),  # ya and tidak
        (["M", "F", "N"], {"M": 1, "F": 1, "N": 1}),
        (["0", "1", "2", "N"], {"0": 1, "1": 1, "2": 1, "N": 1}),
        (["N", "NO", "S", "E", "W", "SO"], dict.fromkeys(["N", "NO", "S", "E", "W", "SO"], 1)),
    ],
)
def test_synonyms_are_one_value_and_codes_are_not(cells, expected):
    assert categories(cells) == expected
    assert len(categories(cells, "--exact-values")) == len(set(cells))


@pytest.mark.parametrize("positive", ["yes", "Y", "true", "1"])
def test_any_synonym_names_the_favourable_class(positive):
    result = audit(labelled(a="yes Y Y no N"), f"--facet g --label y --positive {positive}")
    assert result["counts"]["positive"] == 3


def test_predictions_may_be_synonyms_of_the_labels():
    data = "g,y,p\na,yes,1\na,yes,0\na,no,0\na,no,0\n"
    assert values(audit(data, f"{JOB} --prediction p"))["accuracy"] == 0.75


def test_north_america():
    data = labelled(NA="y", EMEA="n", APAC="y")
    assert "North America" in refusal("audit - --facet g", data)
    assert sizes(audit(data, "--facet g --missing ''")) == {"APAC": 1, "EMEA": 1, "NA": 1}
    assert sizes(audit(data, "--facet g --missing NA")) == {"APAC": 1, "EMEA": 1}
    assert categories(["NA", "Europe", "North America"]) == {"Europe": 1, "North America": 1}
    assert categories(["NA", "MALE", "FEMALE"]) == {"MALE": 1, "FEMALE": 1}


@pytest.mark.parametrize(
    "data", ["g;n\na;700\nb;2.000\n", "g,n\na,700\nb,2.000\n", 'g,n\r\na,700\r\nb,"2.000"\r\n']
)
def test_a_period_that_may_separate_thousands(data):
    message = refusal("audit - --facet g --count n", data)
    assert "line 3, column 'n': '2.000' is ambiguous" in message
    assert "--thousands ." in message and "--thousands ," in message
    assert sizes(audit(data, "--facet g --count n --thousands .")) == {"a": 700, "b": 2000}
    assert sizes(audit(data, "--facet g --count n --thousands ,")) == {"a": 700, "b": 2}


@pytest.mark.parametrize(
    "rows", [",1.500 ,2.000", ",1 ,2.125", ";2.000 ;0.500", ";2.000 ;1.25", ";2.000 ;1234.000"]
)
def test_a_period_that_is_a_decimal_point(rows):
    data = f"g{rows[0]}x\n" + "".join(f"a{row}\n" for row in rows.split())
    assert sizes(audit(data, "--facet x --bands x=1400")) == {"<1400": 2}
