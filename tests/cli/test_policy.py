"""The gate: statuses, findings, policies and config files."""

import json
from pathlib import Path

import pytest
from support import (
    JOB,
    PEOPLE,
    ROOT,
    audit,
    group,
    labelled,
    output,
    people,
    rates,
    refusal,
    report,
    run,
    table,
)

COUNTED = f"{JOB} --count n"
RULE = {"measure": "impact_ratio", "min": 0.8}


def check(data, policy=None, options=COUNTED):
    if policy:
        Path("policy.json").write_text(json.dumps(policy))
    done = run(
        f"check - {options} --format json" + (" --policy policy.json" if policy else ""), data
    )
    result = json.loads(done.stdout)
    assert done.returncode == {"pass": 0, "fail": 1, "inconclusive": 3}[result["verdict"]]
    return result


def statuses(result, measure="impact_ratio"):
    return {
        " ".join(f["values"]): f["status"] for f in result["findings"] if f["measure"] == measure
    }


@pytest.mark.parametrize(
    "d, status, verdict",
    [
        ((250, 1000), "fail", "fail"),
        ((0, 25), "fail", "fail"),
        ((3, 10), "warn", "pass"),
        ((400, 1000), None, "pass"),
        ((390, 1000), "inconclusive", "inconclusive"),
        ((15, 40), "warn", "pass"),
    ],
)
def test_each_status(d, status, verdict):
    result = check(rates(a=(500, 1000), b=(490, 1000), d=d))
    assert (statuses(result).get("d"), result["verdict"]) == (status, verdict)


def test_a_lucky_small_group_hides_nothing():
    result = check(rates(a=(2500, 5000), b=(1750, 5000), lucky=(21, 30)))
    assert (result["verdict"], result["findings"][0]["values"]) == ("fail", ["b"])
    result = check(rates(a=(2500, 5000), b=(1750, 5000), lucky=(16, 30)))
    assert (result["verdict"], result["findings"][0]["against"]) == ("fail", ["a"])


@pytest.mark.parametrize(
    "data, options",
    [
        (rates(a=(50, 100)), COUNTED),
        (rates(a=(50, 100), d=(2, 4)), COUNTED),
        (rates(a=(5, 10), d=(5, 10)), COUNTED),
        (rates(a=(50, 100), d=(50, 100)), "--facet g --count n"),
    ],
)
def test_a_gate_cannot_pass_by_checking_nothing(data, options):
    assert check(data, options=options)["verdict"] == "inconclusive"
    assert "INCONCLUSIVE" in output(f"check - {options}", data)


def test_settling_strictness_and_severity():
    unsure, chance = rates(a=(500, 1000), d=(390, 1000)), rates(a=(500, 1000), d=(15, 40))
    assert [
        check(unsure, {"rules": [RULE], "inconclusive": v})["verdict"] for v in ("pass", "fail")
    ] == ["pass", "fail"]
    assert check(chance, {"rules": [RULE], "strict": True})["verdict"] == "fail"
    assert check(chance, {"rules": [{**RULE, "strict": True}]})["verdict"] == "fail"
    lenient = check(
        rates(a=(500, 1000), d=(100, 1000)),
        {"rules": [{**RULE, "severity": "warn"}, {"measure": "gini", "min": 0.5}]},
    )
    assert (statuses(lenient), lenient["verdict"], lenient["warnings"]) == (
        {"d": "warn"},
        "pass",
        1,
    )


def test_a_measure_without_an_interval_is_judged_by_value_and_inclusively():
    data = rates(a=(30, 100), d=(20, 100))
    assert [
        check(data, {"rules": [{"measure": "tvd", "max": limit}]})["verdict"]
        for limit in (0.1, 0.09)
    ] == ["pass", "fail"]


def test_rules_on_facets_classes_and_the_dataset():
    data, options = table(PEOPLE, people(4000)), f"{JOB} --facet h --prediction p"
    gap = {"measure": "dpl", "min": -0.1, "max": 0.1}
    assert [
        check(data, {"rules": [{**gap, "facets": [name]}]}, options)["verdict"] for name in "GH"
    ] == ["fail", "pass"]
    by_class = check(
        data,
        {
            "rules": [
                {**RULE, "class": "n", "crosses": False},
                {"measure": "recall", "class": "n", "min": 0.99},
            ]
        },
        options,
    )
    assert statuses(by_class)["a"] == "fail" and by_class["findings"][0]["class"] == "n"
    assert statuses(check(data, {"rules": [{"measure": "ge", "max": 0.001}]}, options), "ge") == {
        "": "fail"
    }
    assert statuses(
        check(data, {"rules": [{"measure": "share", "min": 0.25, "facets": ["g"]}]}, options),
        "share",
    ) == {"c": "fail"}
    assert statuses(check(data, None, f"{JOB} --reference g=b"))["c"] in ("fail", "inconclusive")


def test_findings_come_worst_first_with_repeats_folded():
    positives = {"a": (500, 500), "b": (500, 100), "d": (200, 200)}
    rows = [
        (g, h, y, n)
        for g, hits in positives.items()
        for h, hit in zip("uv", hits, strict=True)
        for y, n in (("y", hit), ("n", 1000 - hit))
    ]
    findings = check(table("g,h,y,n", rows), {"rules": [RULE]}, f"{COUNTED} --facet h")["findings"]
    assert findings[0]["values"] == ["d"] and [f["values"] for f in findings[0]["folded"]] == [
        ["d", "u"],
        ["d", "v"],
    ]
    assert ["b", "v"] in [f["values"] for f in findings]
    assert (
        "20.0% of g=d rows" in findings[0]["message"]
        and "more than chance" in findings[0]["message"]
    )


def test_the_suggested_command_works():
    Path("my data.csv").write_text(table(PEOPLE, people(3000), delimiter=";"))
    finding = report(
        f"audit 'my data.csv' {JOB} --facet x --bands x=50 --pool g=a --pool g=b --missing=-1"
    )["findings"][0]
    output(finding["command"].removeprefix("evenhand "))
    assert run(f"check balanced.csv {JOB} --pool g=a --pool g=b").returncode == 0


def test_context_and_reasons_are_printed():
    rule = {
        **RULE,
        "why": "four-fifths screen",
        "action": "hold the release",
        "owner": "model risk",
    }
    Path("policy.json").write_text(
        json.dumps({"context": {"system": "loan screening"}, "rules": [rule]})
    )
    for name in ("text", "markdown", "html", "json"):
        text = output(
            f"check - {COUNTED} --policy policy.json --format {name}",
            rates(a=(500, 1000), d=(100, 1000)),
        )
        assert all(
            said in text
            for said in ("loan screening", "four-fifths screen", "hold the release", "model risk")
        )


@pytest.mark.parametrize(
    "policy, said",
    [
        ("{", "not valid JSON"),
        ("[]", "must be a JSON object"),
        ('{"rules": [], "rules": []}', "duplicate"),
        ({}, "at least one rule"),
        ({"rule": [RULE]}, "did you mean 'rules'"),
        ({"rules": [3]}, "list of objects"),
        ({"rules": [RULE], "inconclusive": "ignore"}, '"fail" or "pass"'),
        ({"rules": [RULE], "context": []}, "context"),
        ({"rules": [RULE], "strict": "yes"}, "true or false"),
        ({"rules": [{"min": 1}]}, "measure"),
        ({"rules": [{"measure": "dpl"}]}, "min"),
        ({"rules": [{"measure": "impact_raito", "min": 1}]}, "did you mean 'impact_ratio'"),
        ({"rules": [{"measure": "dppl", "max": 1}]}, "use dpl"),
        ({"rules": [{"measure": "cddl", "max": 1}]}, "--strata"),
        ({"rules": [{"measure": "share", "max": 80}]}, "not a percentage"),
        ({"rules": [{"measure": "kl", "max": 1, "class": "y"}]}, "per class"),
        ({"rules": [{**RULE, "minn": 1}]}, "did you mean 'min'"),
        ({"rules": [{**RULE, "min": "0.8"}]}, "without quotes"),
        ({"rules": [{**RULE, "max": 0.5}]}, "at most"),
        ({"rules": [{**RULE, "severity": "warning"}]}, "severity"),
        ({"rules": [{**RULE, "why": []}]}, "text"),
        ({"rules": [{**RULE, "facets": "g"}]}, "list"),
        ({"rules": [{**RULE, "facets": ["sex"]}]}, "not a facet"),
        ({"rules": [{**RULE, "class": "maybe"}]}, "no class 'maybe'"),
    ],
)
def test_a_mistyped_policy_is_an_error(policy, said):
    Path("policy.json").write_text(policy if isinstance(policy, str) else json.dumps(policy))
    message = refusal(f"check - {COUNTED} --policy policy.json", rates(a=(50, 100), d=(50, 100)))
    assert "policy.json" in message and said in message


def test_config_files_and_the_command_line():
    config = {
        "facets": ["g", "x"],
        "bands": {"x": [45, 55.5]},
        "label": "y",
        "positive": "n",
        "min_group": 5,
        "missing": [],
        "drop-incomplete": False,
        "method": "smote",
        "strata": None,
        "policy": {"rules": [RULE]},
    }
    Path("config.json").write_text("\ufeff" + json.dumps(config))
    data = table(PEOPLE, people(300))
    result = audit(data, "--positive y --config config.json --min-group 7")
    assert (
        result["label"]["positive"],
        result["options"]["min-group"],
        len(result["policy"]["rules"]),
    ) == (["y"], 7, 1)
    assert group(result, "45-<55.5")["n"] == sum(45 <= row[6] < 55.5 for row in people(300))


def test_a_report_records_enough_to_repeat_the_audit():
    data = table(PEOPLE, people(300))
    first = audit(data, f"{JOB} --facet x --bands x=50 --weight w --drop-incomplete --min-group 9")
    Path("config.json").write_text(json.dumps({**first["options"], "policy": first["policy"]}))
    second = audit(data, "--config config.json")
    assert {**second, "options": None} == {**first, "options": None}


@pytest.mark.parametrize(
    "config, said",
    [
        ({"facte": "g"}, "did you mean --facet"),
        ({"facet": [[]]}, "takes text"),
        ({"config": "x"}, "cannot name another"),
        ({"label": ["a", "b"]}, "twice"),
    ],
)
def test_a_mistyped_config_is_an_error(config, said):
    Path("config.json").write_text(json.dumps(config))
    message = refusal("audit - --config config.json", labelled(a="y"))
    assert "config.json" in message and said in message


def test_what_an_earlier_release_stored_still_opens():
    stored = ROOT / "tests" / "stored"
    result = report(
        f"audit - --config {stored}/config-1.json --policy {stored}/policy-1.json",
        "g,y,p,x\na,1,1,0\na,0,1,2\nb,1,0,5\n",
    )
    assert (
        result["policy"]["context"] == json.loads((stored / "policy-1.json").read_text())["context"]
    )
    saved = json.loads((stored / "report-1.json").read_text())
    changes = report(f"compare {stored}/report-1.json {stored}/report-1.json")["changes"]
    assert {c["measure"]: c["before"] for c in changes if c["values"] == ["a"]} == group(
        saved, "a"
    )["measures"]
