"""The curve of cuts and the suggested ones, against brute force and against auditing each cut."""

import itertools
import json
import random
from collections import namedtuple
from pathlib import Path

import pytest
from support import (
    DATA,
    ROOT,
    assert_close,
    audit,
    facet,
    near,
    needs_data,
    output,
    plain_build_only,
    refusal,
    run,
    table,
    values,
)

Row = namedtuple("Row", "g h y s w")
SCORED = "--facet g --label y --positive y --score s"
FOUR_FIFTHS = {"measure": "predicted_impact_ratio", "min": 0.8}
ROUNDING = 1e-11


def scored(sizes, seed=0, places=2, shift=0.07):
    """Groups whose scores are each `shift` lower than the last one's."""
    rng = random.Random(seed)
    rows = []
    for rank, (name, size) in enumerate(sizes.items()):
        for _ in range(size):
            score = min(1, max(0, rng.gauss(0.55 - shift * rank, 0.25)))
            label = "y" if rng.random() < score else "n"
            rows.append(Row(name, rng.choice("uv"), label, round(score, places), rng.randint(1, 4)))
    return rows


def text(rows):
    return table("g,h,y,s,w", rows)


def policy(*rules):
    return f"--policy '{json.dumps({'rules': rules})}'"


def cuts(rows, options=SCORED):
    (entry,) = audit(text(rows), options)["thresholds"]
    return entry


def says(entry):
    return " ".join(entry["summary"])


def selects(rule):
    sign = rule.rstrip("0123456789.e+-")
    number = float(rule[len(sign) :])
    return {">=": lambda row: row.s >= number, "<": lambda row: row.s < number}[sign]


def share(rows, holds):
    total = sum(row.w for row in rows)
    return sum(row.w for row in rows if holds(row)) / total if total else None


def accuracy(rows, chosen):
    return share([row for row in rows if row.y], lambda row: chosen(row) == (row.y == "y"))


def by_group(rows, column="g"):
    names = sorted({getattr(row, column) for row in rows} - {""})
    return {name: [row for row in rows if getattr(row, column) == name] for name in names}


def lowest_ratio(rows, chosen, columns):
    ratios = []
    for column in columns:
        groups = by_group(rows, column).items()
        rates = {name: share(own, chosen) for name, own in groups if len(own) >= 30}
        best = max(rate for name, rate in rates.items() if name != "Unknown")
        ratios += [min(rates.values()) / best] if best else []
    return min(ratios, default=None)


def every_cut(rows, columns="g"):
    """The cuts that count, the most favourable first."""
    points = []
    for least in sorted({row.s for row in rows})[1:]:
        chosen = selects(f">={least}")
        if 0.05 - ROUNDING <= share(rows, chosen) <= 0.95 + ROUNDING:
            points.append(
                {
                    "selected": share(rows, chosen),
                    "accuracy": accuracy(rows, chosen),
                    "impact_ratio": lowest_ratio(rows, chosen, columns),
                }
            )
    return points


def figures(point):
    return {key: point[key] for key in ("selected", "accuracy", "impact_ratio")}


def unweighted(rows):
    return [row._replace(w=1) for row in rows]


@pytest.mark.parametrize("size", ["", "--weight w", "--count w"])
@pytest.mark.parametrize("seed", range(2))
def test_the_curve_and_the_suggestions_match_brute_force(size, seed):
    rows = scored({"a": 300, "b": 200, "Unknown": 60, "c": 80}, seed, shift=0.04)
    rows += [Row("", "u", "y", 0.4, 2), Row("a", "v", "", 0.7, 3), Row("tiny", "u", "y", 0.9, 1)]
    rows = rows if size else unweighted(rows)
    options = f"{SCORED} --facet h {size} --prediction-cut '>=0.5' {policy(FOUR_FIFTHS)}"
    found = cuts([*rows, Row("b", "u", "y", "", 1)], options)

    assert len(found["curve"]) >= 40
    for point in [*found["curve"], found["current"]]:
        chosen = selects(point["cut"])
        assert point["selected"] == near(share(rows, chosen))
        assert point["accuracy"] == near(accuracy(rows, chosen))
        assert point["impact_ratio"] == near(lowest_ratio(rows, chosen, "gh"))
        for group, rates in zip(found["groups"], point["groups"], strict=True):
            own = [row for row in rows if getattr(row, group["column"]) == group["value"]]
            assert rates["selection_rate"] == near(share(own, chosen))
            assert rates["recall"] == near(share([row for row in own if row.y == "y"], chosen))
            assert_close(rates["fpr"], share([row for row in own if row.y == "n"], chosen))

    points = every_cut(rows, "gh")
    best = max(points, key=lambda point: point["accuracy"])
    meeting = [point for point in points if point["impact_ratio"] >= 0.8]
    close = [point for point in points if point["accuracy"] >= best["accuracy"] - 0.01]
    assert found["cuts"] == found["cuts_searched"] == len(points)
    assert_close(figures(found["most_accurate"]), best)
    assert_close(
        figures(found["suggested"]["meets_policy"]), max(meeting, key=lambda p: p["accuracy"])
    )
    assert_close(
        figures(found["suggested"]["fairest"]), max(close, key=lambda p: p["impact_ratio"])
    )


def broken_by(result):
    """The measures of predictions that an audit finds outside their limits in a single column."""
    outside = ("beyond_chance", "by_value", "real_gap", "maybe_chance")
    findings = [f for top in result["findings"] for f in (top, *top.get("folded", []))]
    return {f["measure"] for f in findings if f["kind"] in outside}


RULES = {
    "default": "",
    "reference": "--reference g=b",
    "adverse": policy({"measure": "predicted_adverse_ratio", "max": 1.3}),
    "recall": policy({"measure": "rd", "min": -0.06, "max": 0.06}),
    "range": policy({"measure": "demographic_parity_difference", "max": 0.1}),
    "level": policy({"measure": "recall", "min": 0.8}, {"measure": "ge", "max": 0.2}),
    "band": policy({"measure": "predicted_impact_ratio", "min": 0.8, "max": 1.1}),
}


@pytest.mark.parametrize("name", RULES)
def test_a_cut_meets_the_policy_when_auditing_it_finds_nothing_outside_the_limits(name):
    rows = scored({"a": 900, "b": 700, "Unknown": 300}, seed=3, places=1, shift=0.03)
    rows += [Row("tiny", "u", "ny"[i % 2], 0.3 + i % 2 / 10, 1) for i in range(20)]
    options = f"{SCORED} {RULES[name]} --prediction-cut"
    found = cuts(rows, f"{options} '>=0.5'")

    meeting = []
    for point in found["curve"]:
        again = audit(text(rows), f"{options} '{point['cut']}'")
        breaks = broken_by(again) & set(found["rules"])
        assert set(again["thresholds"][0]["current"]["breaks"]) == breaks
        for group, rates in zip(facet(again)["groups"], point["groups"], strict=True):
            tabled = {"predicted_impact_ratio": 1, **values(group)}
            assert_close(rates, {key: tabled[key] for key in rates})
        if not breaks and 0.05 <= point["selected"] <= 0.95:
            meeting.append(point)

    best = max(meeting, key=lambda point: point["accuracy"], default={})
    assert found["suggested"].get("meets_policy", {}).get("cut") == best.get("cut")
    assert found["status"] == ("found" if meeting else "none_meets_policy")
    assert ("No cut that selects 5.0% to 95.0% of the rows meets" in says(found)) == (not meeting)


def test_cuts_of_binned_scores_are_short_and_select_the_rows_that_they_claim():
    rng = random.Random(1)
    scores = [rng.gauss(0, 1) for _ in range(40_000)]
    rows = [
        Row("ab"[s + rng.gauss(0, 9) > 0], "u", "ny"[s > rng.gauss(0, 1)], s, 1) for s in scores
    ]
    found = cuts(rows)
    assert 45 <= len(found["curve"]) <= 54 and found["cuts"] > 4000
    assert max(len(point["cut"]) for point in found["curve"]) <= len(">=-0.0012345")

    for point in [found["curve"][0], found["curve"][-1], *found["suggested"].values()]:
        again = audit(text(rows), f"{SCORED} --prediction-cut '{point['cut']}'")
        assert values(again)["selection_rate"] == near(point["selected"])
        assert values(again)["accuracy"] == near(point["accuracy"])


def test_a_cut_is_the_shortest_number_between_two_scores():
    scores = [-1e40, -0.37, 0.31234, 0.3189, 0.3189000000000001, 649.5, 651, 1e40]
    found = cuts([Row("a", "u", "yn"[i % 2], s, 1) for i, s in enumerate(scores)])
    rules = [point["cut"] for point in found["curve"]][::-1]
    assert rules[:6] == [">=-0.4", ">=0", ">=0.316", ">=0.3189000000000001", ">=600", ">=650"]


def test_adverse_mirrors_positive():
    rows = scored({"a": 300, "b": 200})
    plain = cuts(rows, f"{SCORED} --group-cuts")
    turned = [row._replace(s=-row.s) for row in rows]
    adverse = cuts(turned, "--facet g --label y --adverse n --score s --group-cuts")
    below = cuts(turned, f"{SCORED} --group-cuts --prediction-cut '<-0.5'")

    assert plain["suggested"].keys() == adverse["suggested"].keys() == {"meets_policy", "fairest"}
    for name, point in plain["suggested"].items():
        mirrored = {**figures(point), "selected": 1 - point["selected"]}
        assert_close(figures(adverse["suggested"][name]), mirrored)
        assert_close(figures(below["suggested"][name]), figures(point))
        assert share(unweighted(turned), selects(below["suggested"][name]["cut"])) == near(
            point["selected"]
        )
    for other in (adverse, below):
        assert_close(other["group_cuts"][0]["impact_ratio"], plain["group_cuts"][0]["impact_ratio"])
    assert says(adverse).split("favourable share")[1][:70] in says(plain)


def counted(**groups):
    """counted(a={1: (2, 8)}) is group a with 2 rows of y and 8 of n that score 1."""
    return [
        Row(name, "u", label, score, count)
        for name, scores in groups.items()
        for score, counts in scores.items()
        for label, count in zip("yn", counts, strict=True)
    ]


LOANS = counted(
    a={1: (5, 15), 2: (10, 10), 3: (50, 10)},
    b={1: (5, 25), 2: (19, 21), 3: (25, 5)},
)


def test_the_less_discriminatory_cut_is_named_with_its_cost_and_whom_it_helps():
    options = f"{SCORED} --count w {policy(FOUR_FIFTHS)} --prediction-cut"
    assert cuts(LOANS, f"{options} '>2'")["summary"] == [
        "The most accurate cut that meets the policy is >=2. Against the current cut, >2, it raises "
        "the lowest impact ratio from 0.500 to 0.875 and costs 1.0 points of accuracy (73.0% to "
        "72.0%). The favourable share goes from 30.0% to 70.0% for g=b, and from 60.0% to 80.0% for "
        "g=a.",
        "It is also the fairest cut within one point of the best accuracy.",
    ]
    assert "meets the policy is the current one, >1." in says(cuts(LOANS, f"{options} '>1'"))
    assert "Against the most accurate cut, >=3," in says(cuts(LOANS, f"{SCORED} --count w"))


def test_a_score_that_is_no_better_than_none_is_called_so():
    rows = counted(a={1: (30, 20), 2: (30, 20)}, b={1: (30, 20), 2: (30, 20)})
    said = says(cuts(rows, f"{SCORED} --count w"))
    assert said.startswith(
        "Even the most accurate cut is no more accurate than giving everyone the commoner outcome "
        "(60.0%)."
    )

    rows = counted(a={1: (0, 10), 2: (0, 40), 3: (50, 0)}, b={1: (0, 10), 2: (0, 80), 3: (10, 0)})
    said = says(cuts(rows, f"{SCORED} --count w"))
    assert said.startswith("The policy is met only by cuts that are no more accurate")


def test_a_rare_outcome_lets_cuts_select_few():
    group = {1: (1, 979), 2: (19, 1)}
    found = cuts(counted(a=group, b=group), f"{SCORED} --count w")
    assert found["least_selected"] == near(0.01)
    assert found["suggested"]["meets_policy"]["selected"] == near(0.02)


def test_without_a_label_cuts_stay_near_the_share_now_selected():
    found = cuts(LOANS, "--facet g --score s --count w --prediction-cut '>=3'")
    assert found["keeps_share"] and "most_accurate" not in found
    assert found["suggested"]["meets_policy"]["cut"] == ">=2"
    assert found["suggested"]["fairest"]["cut"] == ">=3"
    assert "selects 75.0% of the rows instead of 45.0%" in says(found)


FEW = {1: (1, 1), 2: (1, 1)}
OBSTACLES = {
    "one_value": (counted(a={1: (30, 30)}, b={1: (30, 30)}), SCORED, "only one value"),
    "only_extremes": (counted(a={1: (90, 90), 2: (1, 0)}, b={1: (40, 9)}), SCORED, "almost"),
    "too_few_groups": (counted(a={1: (30, 9), 2: (9, 30)}, b=FEW), SCORED, "--min-group"),
    "no_label": (
        [Row("c", "u", y, "", 1) for y in "yn"] + [r._replace(y="") for r in LOANS],
        SCORED,
        "--label",
    ),
    "one_class": ([row for row in LOANS if row.y == "y"], SCORED, "the same outcome"),
}


@pytest.mark.parametrize("status", OBSTACLES)
def test_no_suggestion_comes_with_its_reason(status):
    rows, options, words = OBSTACLES[status]
    found = cuts(rows, f"{options} --count w --group-cuts")
    assert (found["status"], found["suggested"]) == (status, {})
    assert words in says(found) and words in says(found["group_cuts"][0])
    assert len(found["curve"]) == len({row.s for row in rows} - {""}) - 1


def test_the_rules_that_were_considered_are_named():
    options = f"{SCORED} --facet h --strata w"
    rows = scored({"a": 300, "b": 200})
    found = cuts(rows, options)
    assert found["rules"] == ["predicted_impact_ratio", "predicted_adverse_ratio", "rd", "sd"]
    assert found["ratio_limit"] == 0.8
    page = " ".join(output(f"audit - {options}", text(rows)).split())
    assert "Not considered: predicted impact ratio within strata and crosses of columns." in page

    warns = policy({**FOUR_FIFTHS, "severity": "warn"}, {"measure": "impact_ratio", "min": 0.8})
    found = cuts(rows, f"{SCORED} --prediction-cut '>=0.5' {warns}")
    assert (found["status"], list(found["suggested"])) == ("no_rules", ["fairest"])


def test_the_curve_stays_small_with_many_groups():
    rows = scored({f"g{i}": 30 + i % 7 for i in range(400)}, places=6, shift=0)
    found = cuts(rows, f"{SCORED} --group-cuts")
    assert len(found["groups"]) <= 36 and len(found["curve"]) <= 54
    assert found["cuts_searched"] == found["cuts"] > 5000

    fairest = found["suggested"]["fairest"]
    assert fairest["groups"][fairest["worst"]]["predicted_impact_ratio"] == fairest["impact_ratio"]
    assert len(found["group_cuts"][0]["groups"]) == 400
    assert "376 more groups" in output(f"audit - {SCORED} --group-cuts", text(rows))


@plain_build_only
def test_a_search_that_stops_early_says_so():
    rows = scored({f"g{i}": 8 for i in range(1500)}, places=4, shift=0)
    rule = policy({"measure": "demographic_parity_difference", "max": 0.01})
    options = f"{SCORED} --min-group 5 --prediction-cut '>=0.5' {rule}"
    page = " ".join(output(f"audit - {options}", text(rows)).split())
    assert "No cut that was tried meets the policy." in page
    assert "With so many groups, only" in page


@pytest.mark.parametrize(
    ("rule", "allows"),
    [
        (FOUR_FIFTHS, lambda low, high: low >= 0.8 * high - ROUNDING),
        ({"measure": "di", "min": 0.9}, lambda low, high: low >= 0.9 * high - ROUNDING),
        ({"measure": "dppl", "max": 0.05}, lambda low, high: high - low <= 0.05 + ROUNDING),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_group_cuts_are_the_best_of_all_combinations(rule, allows, seed):
    rows = scored({"a": 200, "b": 150, "c": 90, "tiny": 9}, seed, places=1, shift=0.12)
    options = f"{SCORED} --weight w --group-cuts --prediction-cut '>=0.5' {policy(rule)}"
    found = cuts(rows, options)
    groups = by_group(rows)
    tiny, shared = groups.pop("tiny"), selects(found["most_accurate"]["cut"])

    def outcome(own, chosen):
        weight = sum(row.w for row in own) / sum(row.w for row in rows)
        return share(own, chosen), weight * share(own, chosen), weight * accuracy(own, chosen)

    choices = [[outcome(own, selects(f">={i / 10}")) for i in range(12)] for own in groups.values()]
    _, tiny_selected, tiny_correct = outcome(tiny, shared)
    best = max(
        tiny_correct + sum(correct)
        for rates, selected, correct in (zip(*c, strict=True) for c in itertools.product(*choices))
        if allows(min(rates), max(rates)) and 0.05 <= tiny_selected + sum(selected) <= 0.95
    )

    (by_g,) = found["group_cuts"]
    own_cuts = {group["value"]: selects(group["cut"]) for group in by_g["groups"]}
    rates = [share(own, own_cuts[name]) for name, own in groups.items()]
    assert by_g["accuracy"] == near(best)
    assert accuracy(rows, lambda row: own_cuts.get(row.g, shared)(row)) == near(best)
    assert [group["selected"]["value"] for group in by_g["groups"]] == near(rates)
    assert by_g["impact_ratio"]["value"] == near(min(rates) / max(rates))
    assert by_g["others"] == near(share(rows, lambda row: row.g == "tiny"))
    assert "unlawful in some uses" in says(by_g)


def test_a_group_may_be_selected_whole_or_have_no_cut_that_fits():
    options = f"{SCORED} --count w --group-cuts"
    rows = counted(a={1: (0, 15), 2: (85, 0)}, b={1: (40, 0)})
    (found,) = cuts(rows, options)["group_cuts"]
    assert [(g["cut"], g["selected"]["value"]) for g in found["groups"]] == [
        (">=2", 0.85),
        (">=1", 1),
    ]
    assert found["accuracy"] == 1

    rows = counted(a={1: (0, 50), 2: (50, 0)}, b={1: (20, 20)})
    assert cuts(rows, options)["group_cuts"][0]["status"] == "none_meets_policy"


SAVED = [
    f"{SCORED} --facet h --weight w --group-cuts --prediction-cut '>=0.5'",
    "--facet g --label y --adverse y --score s --score w --group-cuts",
    "--facet g --score s",
]


@pytest.mark.parametrize("options", SAVED)
def test_a_saved_report_shows_as_the_live_one(options):
    Path("in.csv").write_text(text(scored({"a": 200, "<b>": 150, "Unknown": 40, "tiny": 5})))
    line = f"audit in.csv {options} --threads 1"
    run(f"{line} -o saved.json")
    for form in ("text", "markdown", "html", "json"):
        live = output(f"{line} --format {form}")
        assert output(f"show saved.json --format {form}") == live
        assert form == "json" or "Where to cut s" in live
        assert form != "html" or ("against fairness" in live and "<b></" not in live)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (["status"], "odd"),
        (["current", "worst"], 99),
        (["current", "against"], None),
        (["curve", 0, "groups"], []),
        (["curve", 0, "accuracy"], 7),
        (["group_cuts", 0, "groups", 0, "cut"], None),
    ],
)
def test_a_damaged_report_is_refused(path, value):
    options = f"{SCORED} --count w --group-cuts --prediction-cut '>=3'"
    saved = audit(text(LOANS), options)
    owner = saved["thresholds"][0]
    for key in path[:-1]:
        owner = owner[key]
    owner[path[-1]] = value
    Path("saved.json").write_text(json.dumps(saved))
    assert f'"{path[-1]}" is missing or malformed' in refusal("show saved.json")


@needs_data
def test_the_documented_example_prints_what_is_shown():
    block = (ROOT / "docs" / "thresholds.md").read_text().split("```console\n$ evenhand ")[1]
    line, shown = block.split("```")[0].replace("\\\n", " ").split("\n…\n")
    assert shown in output(line.replace("compas.csv", str(DATA / "compas.csv")))


def test_a_fairer_cut_is_named_in_short():
    page = output(
        f"audit - {SCORED} --count w {policy(FOUR_FIFTHS)} --prediction-cut '>2'", text(LOANS)
    )
    said = "Cutting s at >=2 instead of >2 raises the lowest impact ratio from 0.500 to 0.875"
    assert said in " ".join(page.split())
