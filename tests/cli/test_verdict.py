"""A pass means that the gate looked where the harm could be, and found none."""

import json
import random
from pathlib import Path

import pytest
from support import facet, group, near, output, refusal, report, run, table, values

G = "--facet g --label y --positive 1"
COUNTED = f"{G} --count n"
MODEL = f"{COUNTED} --prediction p"
QUANTITY = "--facet g --label y --prediction p --regression"


def check(data, options=COUNTED, *rules):
    if rules:
        options += f" --policy '{json.dumps({'rules': rules})}'"
    done = run(f"check - {options} --format json", data)
    assert done.returncode != 2, done.stderr
    result = json.loads(done.stdout)
    assert done.returncode == {"pass": 0, "fail": 1, "inconclusive": 3}[result["verdict"]]
    return result


def counts(header, text):
    """counts("g,y,n", "a,1,5 a,0,7") is a table of those two rows."""
    return "\n".join([header, *text.split()]) + "\n"


def rates(**groups):
    """rates(a=(3, 10)) is group a with 3 of 10 rows labelled 1."""
    rows = [(g, y, k) for g, (hits, n) in groups.items() for y, k in ((1, hits), (0, n - hits))]
    return table("g,y,n", rows)


def confusion(**groups):
    """Each group is (tp, fn, fp, tn)."""
    cells = [(1, 1), (1, 0), (0, 1), (0, 0)]
    return table(
        "g,y,p,n", [(g, *c, n) for g, ns in groups.items() for c, n in zip(cells, ns, strict=True)]
    )


def found(result, status="fail"):
    return {(f["measure"], *f["values"]) for f in result["findings"] if f["status"] == status}


def doubts(result):
    return [f["kind"] for f in result["findings"] if f["status"] == "inconclusive"]


def caveats(result):
    return " ".join(result["caveats"])


def errors(leans, rows=300, spread=None):
    """Regression rows, where each group's predictions lean by its amount."""
    rng = random.Random(0)
    labels = [(g, rng.gauss(50, 10)) for g in leans for _ in range(rows)]
    return table(
        "g,y,p", [(g, y, y + rng.gauss(leans[g], (spread or {}).get(g, 2))) for g, y in labels]
    )


# ---- Gaps that must fail ----

LENDER = counts("g,p,y,n", "w,1,1,720 w,1,0,80 w,0,,200 b,1,1,360 b,1,0,40 b,0,,600")


@pytest.mark.parametrize(
    "options",
    [
        MODEL,
        "--facet g --prediction p --count n --positive 1",
        "--facet g --prediction p --count n --adverse 0",
        "--facet g --prediction p --count n --prediction-cut '>=0.5'",
    ],
)
def test_selection_uses_every_row_with_a_prediction(options):
    result = check(LENDER, options)
    assert ("predicted_impact_ratio", "b") in found(result)
    assert values(group(result, "b"))["predicted_impact_ratio"] == near(0.4 / 0.8)
    assert result["rows"] == {"read": 2000, "used": 2000, "dropped": {}}


def test_label_measures_use_every_row_with_a_label():
    data = counts("g,y,p,n", "a,1,1,400 a,0,0,100 a,1,,400 a,0,,100 b,1,1,400 b,0,0,100 b,0,,500")
    result = check(data, MODEL)
    assert ("impact_ratio", "b") in found(result)
    assert [
        values(group(result, "b"))[m] for m in ("positive_rate", "selection_rate", "accuracy")
    ] == near([0.4, 0.8, 1])


def test_many_classes_keep_rows_without_a_prediction():
    data = counts("g,y,p,n", "a,x,x,30 a,z,x,10 a,w,w,20 a,w,,40 b,x,x,50 b,w,z,50")
    a = group(report("audit - --facet g --label y --prediction p --count n", data), "a")
    w = values(a["classes"][0])
    assert (w["positive_rate"], w["recall"], values(a)["multiclass_accuracy"]) == near(
        (0.6, 1, 50 / 60)
    )


def test_four_times_the_denials():
    result = check(rates(w=(9500, 10_000), b=(8000, 10_000)))
    assert found(result) == {("adverse_ratio", "b")} and result["findings"][0]["value"] == near(4)
    data = confusion(w=(8000, 100, 1500, 400), b=(7200, 900, 1400, 500))
    assert ("predicted_adverse_ratio", "b") in found(check(data, MODEL))


HIDDEN = "f,easy,1,4800 f,easy,0,3200 m,easy,1,1800 m,easy,0,200 f,hard,1,400 f,hard,0,1600 m,hard,1,3400 m,hard,0,4600"


@pytest.mark.parametrize("more", ["", "--reference g=f", "--reference g=m"])
def test_a_gap_that_only_the_strata_show(more):
    result = check(counts("g,s,y,n", HIDDEN), f"{COUNTED} --strata s {more}")
    assert found(result) == {("stratified_impact_ratio", "f")}
    assert result["findings"][0]["value"] == near((0.6 + 0.2) / (0.9 + 0.425))  # equal weights
    assert "command" not in result["findings"][0]


def test_the_table_of_strata():
    line = "audit - --facet g --prediction y --positive 1 --count n --strata s"
    result = report(line, counts("g,s,y,n", HIDDEN))
    assert found(result) == {("predicted_stratified_impact_ratio", "f")}
    assert group(result, "f")["strata"] == [
        {
            "values": ["easy"],
            "prediction": {"n": 8000, "rate": 0.6, "other_n": 2000, "other_rate": 0.9},
        },
        {
            "values": ["hard"],
            "prediction": {"n": 2000, "rate": 0.2, "other_n": 8000, "other_rate": 0.425},
        },
    ]
    lines = [text.split() for text in output(line, counts("g,s,y,n", HIDDEN)).splitlines()]
    assert ["hard", "20.0%", "2,000", "42.5%", "8,000"] in lines


def test_only_the_largest_strata_are_listed():
    rows = [(g, s, y, 10 + s) for g in "ab" for s in range(30) for y in (0, 1)]
    line = f"audit - {COUNTED} --strata s"
    listed = group(report(line, table("g,s,y,n", rows)), "a")["strata"]
    assert [stratum["values"] for stratum in listed] == [[str(s)] for s in range(10, 30)]
    assert "the largest strata" in output(line, table("g,s,y,n", rows))


def test_strata_that_leave_nothing_to_compare():
    apart = counts("g,s,y,n", "a,u,1,500 a,u,0,500 b,v,1,500 b,v,0,500")
    assert doubts(check(apart, f"{COUNTED} --strata s")) == ["nothing_judged"]
    assert check(apart, f"{COUNTED} --strata g")["verdict"] == "pass"


def test_one_group_is_predicted_too_low():
    result = check(errors({"f": -8, "m": 8}), QUANTITY)
    assert found(result) == {("error_skew", "f")}
    assert found(check(errors({"f": -8, "m": 8}), f"{QUANTITY} --reference g=f")) == found(result)


def test_a_small_favoured_group_is_not_named_as_harmed():
    data = errors(dict.fromkeys("abcdefghijk", 0), 30) + errors({"z": 1.5}, 60).partition("\n")[2]
    (finding,) = (f for f in check(data, QUANTITY)["findings"] if f["status"] == "fail")
    assert finding["message"].startswith("The rest are worse off than g=z rows.")


def test_the_ends_of_a_range_of_recalls():
    ends = confusion(a=(4800, 1200, 1200, 4800), b=(1750, 250, 400, 1600), c=(1450, 550, 400, 1600))
    (finding,) = check(ends, MODEL)["findings"]
    assert (finding["measure"], finding["values"], finding["against"]) == ("rd", ["c"], ["b"])
    assert finding["value"] == near(0.875 - 0.725)
    ends = confusion(a=(4800, 1200, 1200, 4800), b=(1600, 400, 550, 1450), c=(1600, 400, 250, 1750))
    assert found(check(ends, MODEL)) == {("sd", "c")}


def test_the_reference_can_be_the_one_harmed():
    result = check(rates(a=(300, 1000), b=(900, 1000)), f"{COUNTED} --reference g=a")
    assert found(result) == {("impact_ratio", "a"), ("adverse_ratio", "a")}
    assert result["findings"][0]["value"] == near(1 / 3)
    noisy = errors({"a": 0, "b": 0}, spread={"a": 6})
    assert found(check(noisy, f"{QUANTITY} --reference g=a")) == {("mae_ratio", "a")}


def test_a_sample_drawn_by_outcome():
    rows = [("a", 1, 1, 667), ("a", 0, 65, 500), ("b", 1, 1, 333), ("b", 0, 66, 500)]
    assert found(check(table("g,y,w,n", rows), f"{COUNTED} --weight w")) == {("impact_ratio", "b")}


def test_a_population_replaces_equal_shares():
    Path("people.csv").write_text("g,share\na,20\nb,80\n")
    options = "--facet g --count n --population people.csv"
    assert found(check("g,n\na,800\nb,200\n", options)) == {("representation_ratio", "b")}
    assert found(check("g,n\na,800\n", options)) == {("representation_ratio", "b")}

    Path("people.csv").write_text("g,share\na,5\nb,95\n")
    matched = check("g,n\na,50\nb,950\n", options)
    assert (matched["verdict"], matched["findings"]) == ("pass", [])
    unnamed = check(rates(a=(0, 50), b=(900, 950)), f"{options} --label y")
    assert unnamed["verdict"] == "inconclusive"


# ---- Where the gate did not really look ----


def test_being_small_does_not_excuse_a_real_gap():
    result = check(rates(a=(500, 1000), b=(500, 1000), c=(6, 29)))
    assert (result["verdict"], found(result, "inconclusive")) == (
        "inconclusive",
        {("impact_ratio", "c")},
    )


@pytest.mark.parametrize(
    "blank, kinds",
    [
        (",1,100 ,0,1900", ["ungrouped_fare_worse"]),
        (",1,10 ,0,190", ["ungrouped_fare_worse"]),
        (",1,4000 ,0,4000", ["mostly_ungrouped"]),
        ("Unknown,1,4000 Unknown,0,4000", ["mostly_ungrouped"]),
        (",1,100 ,0,100", []),
        (",1,190 ,0,10", []),
    ],
)
def test_rows_without_a_group(blank, kinds):
    result = check(counts("g,y,n", f"a,1,500 a,0,500 b,1,500 b,0,500 {blank}"))
    assert (doubts(result), result["verdict"]) == (kinds, "inconclusive" if kinds else "pass")


@pytest.mark.parametrize(
    "rows, more, role",
    [
        ("b,1,1,1,100 b,0,0,1,100 b,,,1,800", "", "label"),
        ("b,1,1,1,100 b,0,0,1,100 b,1,,1,400 b,0,,1,400", "--prediction p", "prediction"),
        ("b,1,1,1,100 b,0,0,1,100 b,0,0,,800", "--weight w", "weight"),
        ("b,0,0,,800 c,1,1,1,500 c,0,0,1,500", "--weight w", "weight"),
        ("b,1,1,1,5000 b,0,0,1,5000 b,,,1,200", "", None),  # too few to break a limit
    ],
)
def test_rows_lost_unevenly(rows, more, role):
    result = check(counts("g,y,p,w,n", f"a,1,1,1,500 a,0,0,1,500 {rows}"), f"{COUNTED} {more}")
    assert doubts(result) == (["lost_unevenly"] if role else [])
    assert not role or f"of g=b rows lack a {role}," in result["findings"][0]["message"]


def test_quantities_lost_unevenly():
    assert doubts(check(errors({"a": 0, "b": 0}) + "b,,50\n" * 300, QUANTITY)) == ["lost_unevenly"]


@pytest.mark.parametrize(
    "rows, options, kind",
    [
        ("1,70 0,20", f"{G} --prediction p --prediction-cut '>=0.5'", "constant_prediction"),
        ("1,70 0,20", f"{G} --prediction p --prediction-cut '>=100'", "constant_prediction"),
        ("1,70 0,20", "--facet g --prediction p --prediction-cut '>=0.5'", "constant_prediction"),
        ("1,0 1,1", G, "constant_label"),
        ("1,0 2,1", "--facet g --label y --label-cut '>0'", "constant_label"),
        ("1,0.3 2,0.3", QUANTITY, "constant_prediction"),
        ("0.3,1 0.3,2", QUANTITY, "constant_label"),
        ("1,0.1 0,0.9", f"{G} --prediction p --prediction-cut '>=0.5'", "inverted"),
        ("1,-1 2,-2", QUANTITY, "inverted_quantity"),
    ],
)
def test_a_constant_or_inverted_column(rows, options, kind):
    data = counts("g,y,p", " ".join(f"{g},{row}" for g in "ab" * 50 for row in rows.split()))
    result = check(data, options)
    assert (result["verdict"], doubts(result)) == ("inconclusive", [kind])


def test_a_constant_prediction_of_many_classes():
    data = counts("g,y,p,n", "a,x,x,900 a,w,x,50 a,z,x,50 b,x,x,900 b,w,x,50 b,z,x,50")
    rule = {"measure": "multiclass_accuracy", "min": 0.8}
    assert doubts(check(data, "--facet g --label y --prediction p --count n", rule)) == [
        "constant_prediction"
    ]


def test_the_advice_for_an_inverted_score_works():
    data = counts("g,default,p,n", "f,0,0.1,800 f,1,0.9,200 m,0,0.1,800 m,1,0.9,200")
    options = "--facet g --label default --prediction p --prediction-cut '>=0.5' --count n"
    assert "--adverse" in check(data, f"{options} --positive 0")["findings"][0]["message"]
    mended = check(data, f"{options} --adverse 1")
    assert (mended["verdict"], values(mended)["accuracy"]) == ("pass", 1)


def test_a_pass_says_whom_it_could_not_protect():
    rare = check(rates(a=(12, 300), b=(0, 80)))
    assert rare["verdict"] == "pass" and caveats(rare).endswith("a halved rate for g=b.")
    assert "a halved rate for g=b" in " ".join(
        output(f"check - {COUNTED}", rates(a=(12, 300), b=(0, 80))).split()
    )
    assert "halved" not in caveats(check(rates(a=(500, 1000), b=(500, 1000))))
    few = errors({"a": 0, "b": 0}) + "c,50,52\nc,40,39\n"
    assert caveats(check(few, QUANTITY)).endswith("a doubled error for g=c.")


# ---- Fair data that must not fail ----


def test_two_rows_with_alike_errors_prove_nothing():
    assert check(errors({"a": 0, "b": 0}) + "c,50,54\nc,40,44.1\n", QUANTITY)["verdict"] != "fail"


def test_a_few_rare_events_prove_nothing():
    assert check(rates(a=(9900, 10_000), b=(9900, 10_000), c=(1, 2), d=(0, 1)))["verdict"] != "fail"


@pytest.mark.parametrize(
    "c, measure",
    [((0, 1, 0, 39), "equal_opportunity_difference"), ((0, 0, 0, 80), "equalized_odds_difference")],
)
def test_a_range_goes_by_each_rates_denominator(c, measure):
    data = confusion(a=(450, 50, 0, 500), b=(450, 50, 0, 500), c=c)
    result = check(data, MODEL, {"measure": measure, "max": 0.1})
    assert (result["verdict"], values(facet(result))[measure]) == ("pass", 0)
    (warning,) = result["findings"]
    assert warning["values"] == ["c"] and "not judged" in warning["message"]


@pytest.mark.parametrize(
    "name",
    ["Unknown", "Declined", "not stated", "Prefer not to say", "Race Not Available", "Don't know"],
)
def test_unknown_is_judged_but_never_the_yardstick(name):
    def verdict(unknown, *rules):
        data = confusion(m=(4000, 500, 100, 400), f=(4000, 500, 100, 400), **{name: unknown})
        return check(data, MODEL, *rules)

    best = (8900, 10, 80, 10)
    assert verdict(best)["verdict"] == "pass"
    assert (
        verdict(best, {"measure": "demographic_parity_difference", "max": 0.1})["verdict"] == "pass"
    )
    assert ("impact_ratio", name) in found(verdict((400, 50, 100, 450)))


@pytest.mark.parametrize("name", ["Other", "None", "No", "Not Hispanic", "United States"])
def test_other_groups_are_yardsticks(name):
    assert ("impact_ratio", "m") in found(check(rates(m=(1000, 5000), **{name: (120, 300)})))


# ---- Sentences and advice ----


def test_labels_that_fail_beside_a_model_that_passes():
    result = check(confusion(f=(2400, 600, 1750, 5250), m=(3200, 800, 1500, 4500)), MODEL)
    assert found(result) == {("impact_ratio", "f")} and "command" not in result["findings"][0]
    assert "The labels fail, and the model passes." in result["caveats"]
    result = check(confusion(f=(500, 500, 100, 900), m=(900, 100, 100, 900)), MODEL)
    assert "The model fails, and the labels pass." in result["caveats"]


def test_a_model_that_hires_none_does_not_narrow_the_gap():
    summary = check(confusion(b=(0, 100, 0, 900), w=(180, 120, 0, 700)), MODEL)["summary"]
    assert summary[1].startswith("For g=b, the model favours 0.0%")


def test_a_finding_gives_the_tables_figure_first():
    result = check(rates(a=(2500, 5000), b=(1750, 5000), lucky=(16, 30)))
    message = result["findings"][0]["message"]
    assert values(group(result, "b"))["impact_ratio"] == near(0.35 / (16 / 30))
    assert "lucky rows: the impact ratio is 0.656. Against g=a rows, at 50.0%" in message
    assert "it is 0.700" in message


@pytest.mark.parametrize(
    "column, bad, good",
    [
        ("two_year_recid", "1", "0"),
        ("isFraud", "yes", "no"),
        ("churn", "true", "false"),
        ("y", "denied", "paid"),
    ],
)
def test_a_harmful_name_draws_a_warning(column, bad, good):
    data = counts(f"g,{column},n", f"a,{bad},500 a,{good},500 b,{bad},500 b,{good},500")
    options = f"--facet g --label {column} --count n"
    wrong = check(data, f"{options} --positive {bad}")
    assert wrong["warnings"] == 1 and "--adverse" in wrong["findings"][0]["message"]
    assert f"Favourable means {column} = {bad}." in wrong["caveats"]
    for right in (f"--adverse {bad}", f"--positive {good}"):
        result = check(data, f"{options} {right}")
        assert (
            result["findings"] == [] and f"Favourable means {column} = {good}." in result["caveats"]
        )


def test_a_negated_harm_draws_none():
    data = counts("g,no_default,n", "a,1,500 a,0,500 b,1,500 b,0,500")
    assert check(data, "--facet g --label no_default --positive 1 --count n")["findings"] == []


@pytest.mark.parametrize("method", ["bootstrap", "reweigh"])
def test_rebalanced_labels_are_even_by_construction(method):
    rows = [("a", int(i < 60), i) for i in range(500)] + [("b", int(i < 15), i) for i in range(500)]
    output(f"rebalance - {G} --method {method} -o even.csv", table("g,y,x", rows))
    result = report(f"audit even.csv {G}")
    assert "even by construction" in result["summary"][0] and "chance" not in result["summary"][0]
    assert "3.0% of g=b rows and 12.0% of the rest" in result["summary"][1]
    assert all(
        "low" not in group(result, "b")["measures"][m]
        for m in ("positive_rate", "dpl", "impact_ratio")
    )


def test_rebalancing_is_advised_only_where_it_could_help():
    assert "command" in check(rates(a=(500, 1000), b=(200, 1000)))["findings"][0]
    assert "command" not in check(rates(a=(500, 1000), b=(0, 1000)))["findings"][0]
    explained = "f,easy,1,160 f,easy,0,40 m,easy,1,1440 m,easy,0,360 f,hard,1,360 f,hard,0,1440 m,hard,1,40 m,hard,0,160"
    for finding in check(counts("g,s,y,n", explained), f"{COUNTED} --strata s")["findings"]:
        assert finding["status"] == "fail" and "command" not in finding
        assert "The strata explain it" in finding["message"]


def test_all_that_could_be_chance_is_one_line():
    rng = random.Random(1)
    data = rates(**{f"g{i}": (sum(rng.random() < 0.5 for _ in range(50)), 50) for i in range(20)})
    result = check(data)
    assert (result["verdict"], result["warnings"]) == ("pass", 1) and len(
        result["findings"][0]["folded"]
    ) > 5
    assert output(f"check - {COUNTED}", data).count("\nwarn ") == 1


def test_a_threshold_is_drawn_only_where_its_rule_applies():
    data = table("g,h,y,n", [(g, h, y, 100) for g in "ab" for h in "uv" for y in (0, 1)])
    policy = json.dumps({"rules": [{"measure": "impact_ratio", "min": 0.8, "facets": ["g"]}]})
    page = output(f"audit - {COUNTED} --facet h --policy '{policy}' --format html", data)
    assert page.count("The dashed line, at 40.0%") == 1


def test_a_page_names_no_path():
    Path("secret").mkdir()
    Path("secret/data.csv").write_text(rates(a=(500, 1000), b=(200, 1000)))
    page = output(f"audit {Path.cwd()}/secret/data.csv {COUNTED} --format html")
    assert "secret" not in page and "evenhand rebalance data.csv" in page


def test_compare_pairs_exact_spellings_first():
    Path("before.csv").write_text(rates(A=(10, 100), a=(50, 100), b=(50, 100)))
    Path("after.csv").write_text(rates(a=(50, 100), b=(50, 100)))
    changes = report(f"compare before.csv after.csv {COUNTED} --exact-values")["changes"]
    assert [c["values"] for c in changes if c["status"] == "removed"] == [["A"]]
    assert {
        c["change"]["value"] for c in changes if c["measure"] == "positive_rate" and c["values"]
    } == {0}


def test_saved_reports_keep_their_direction():
    data = rates(a=(500, 1000), b=(200, 1000))
    output(f"audit - {COUNTED} -o good.json", data)
    output("audit - --facet g --label y --adverse 0 --count n -o bad.json", data)
    result = report("compare good.json bad.json")
    assert {c["change"]["value"] for c in result["changes"]} == {0}
    assert "are not compared" in result["notes"][0]


@pytest.mark.parametrize(
    "options, said",
    [
        (f"{G} --adverse 0", "not both"),
        ("--facet g --label y --adverse 0 --label-cut '>0'", "not both"),
        ("--facet g --label y --adverse 2", "--adverse '2' matches no row"),
        ("--facet g --prediction y", "which prediction is favourable"),
        ("--facet g --label y --adverse 0 --format clarify", "--positive"),
    ],
)
def test_options_that_cannot_work(options, said):
    assert said in refusal(f"audit - {options}", rates(a=(5, 10), b=(5, 10)))


# ---- Properties ----


def skewed(seed):
    """Three facets, a stratum, a weight, and labels and predictions with gaps of random sizes."""
    rng = random.Random(seed)
    base, lean = rng.choice([0.3, 0.6, 0.9]), {g: rng.uniform(0.6, 1) for g in "abc"}
    rows = []
    for _ in range(rng.choice([400, 1000, 3000])):
        g = rng.choice("abc")
        y = int(rng.random() < base * lean[g])
        p = y ^ (rng.random() < 0.3 * lean[g])
        facets = g, rng.choice("uvwxz"), rng.choice("klmn")
        rows.append(
            (*facets, rng.randrange(3), rng.randint(1, 3), "" if rng.random() < 0.05 else y, p)
        )
    return table("g,h,i,s,w,y,p", rows)


@pytest.mark.parametrize("seed", range(12))
def test_adding_a_facet_never_lifts_a_failure(seed):
    options = f"{G} --prediction p --strata s" + ["", " --weight w"][seed % 2]
    alone = found(check(skewed(seed), options))
    among_others = check(skewed(seed), f"{options} --facet h --facet i")
    among_others["findings"] = [f for f in among_others["findings"] if f["columns"] == ["g"]]
    assert found(among_others) == alone


@pytest.mark.parametrize("seed", range(12))
def test_naming_the_other_value_changes_no_verdict(seed):
    more = ["", "--weight w", "--reference g=a", "--flip-test"][seed % 4]
    options = f"--facet g --facet h --label y --prediction p --strata s {more}"
    good, bad = (
        check(skewed(seed), f"{options} {named}") for named in ("--positive 1", "--adverse 0")
    )
    for key in ("verdict", "warnings", "summary", "caveats"):
        assert good[key] == bad[key]
    assert [(f["status"], f["measure"], f["values"], f["value"]) for f in good["findings"]] == [
        (f["status"], f["measure"], f["values"], f["value"]) for f in bad["findings"]
    ]
    ours, theirs = values(group(good, "b")), values(group(bad, "b"))
    assert (ours["fnr"], ours["fnr_ratio"], 1 - ours["positive_rate"]) == near(
        (theirs["fpr"], theirs["fpr_ratio"], theirs["positive_rate"])
    )
