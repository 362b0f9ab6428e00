"""Help, and errors in the command line itself."""

import os
import pty
import subprocess
import time
from pathlib import Path

import pytest
from support import (
    COMMAND,
    JOB,
    PEOPLE,
    labelled,
    output,
    people,
    refusal,
    report,
    run,
    table,
)


@pytest.mark.parametrize(
    "line, said",
    [
        ("adit -", "did you mean 'audit'"),
        ("data.csv", "--help"),
        ("audit -", "--facet"),
        ("audit --facet g", "no data"),
        ("audit - --facte g", "did you mean --facet"),
        ("audit - --zzzzzz", "--help"),
        ("audit - --facet", "needs a value"),
        ("audit - --facet --label y", "needs a value"),
        ("audit - --facet g --label ''", "needs a value"),
        ("audit - --facet gendr", "did you mean 'gender'"),
        ("audit - --facet zzzzzz", "the columns are 'g', 'y' and 'gender'"),
        ("audit - --facet g --facet G", "use it once"),
        ("audit - --facet g --label g", "use it once"),
        ("audit - --facet g --label y --label g", "twice"),
        ("audit - --facet g --positive y", "--label"),
        ("audit - --facet g --label y --strata gender", "--positive"),
        (f"audit - {JOB} --label-cut '>1'", "not both"),
        (f"audit - {JOB} --prediction y --prediction-cut '>1' --prediction-positive y", "not both"),
        (f"audit - {JOB} --flip-test", "--prediction"),
        (f"audit - {JOB} --regression", "quantities"),
        ("audit - --facet g --label y --label-cut 10", "such as '>=10'"),
        ("audit - --facet g --label y --label-cut '>=ten'", "such as '>=10'"),
        ("audit - --facet g --bands g=5,4", "rising"),
        ("audit - --facet g --bands g=1 --bands g=2", "twice"),
        ("audit - --facet g --bands 5", "COLUMN=VALUE"),
        ("audit - --facet g --pool gendr=a", "did you mean 'gender'"),
        ("audit - --facet g --reference gender=f", "not a facet"),
        ("audit - --facet g --min-group 2.5", "whole number"),
        ("audit - --facet g --threads 0", "from 1 to"),
        ("audit - --facet g --delimiter ab", "one punctuation character"),
        ("audit - --facet g --thousands , --decimal-comma", "decimal mark"),
        ("audit - --facet g --format jsno", "did you mean 'json'"),
        ("audit - --facet g --format clarify", "--positive"),
        ("audit - --facet g --method smote", "does not apply"),
        ("audit - " + "--facet g " * 33, "at most 32"),
        ("compare -", "two files"),
        ("show", "one saved report"),
        ("show a.json b.json", "one saved report"),
        ("show -", "not a saved report"),
        ("show .", "not a saved report"),
        ("show absent.json", "absent.json"),
        ("show - --min-group 5", "only --format and -o"),
        ("explain dlp", "did you mean 'dpl'"),
        ("explain a b", "one measure"),
        ("explain --format csv", "text"),
    ],
)
def test_mistake(line, said):
    assert said in refusal(line, "g,y,gender\na,y,f\n")


def test_help_and_version():
    assert output("--version").startswith("evenhand 0.")
    assert "Examples:" in output("--help")
    assert "--strata" in output("check -h")
    assert "--method" in output("help rebalance") and "--method" not in output("audit --help")
    assert "--format" in output("show --help") and "--facet" not in output("show --help")
    assert "\\-\\-min\\-group" in output("help man")
    for command in ("", "scan", "audit", "check", "rebalance", "compare", "show", "explain"):
        assert max(map(len, output(f"{command} --help").splitlines())) <= 100


def test_other_ways_to_write_options():
    output("audit --facet=g --min_group 1 -oreport.md -- -", labelled(a="y"))
    assert Path("report.md").read_text().startswith("# Bias audit")
    assert "Bias audit" in output("audit - --facet g -o -", labelled(a="y"))


def test_explain_knows_every_measure():
    described = report("explain")["measures"]
    assert all(all(measure.values()) for measure in described) and len(described) > 50
    assert "four-fifths" in output("explain IMPACT_RATIO") and "mae_ratio" in output("explain")
    assert all(f"{measure['id']}: " in output("explain all") for measure in described[::20])


def test_show_reads_a_file_or_standard_input_and_is_no_gate():
    data = labelled(a="y y y n " * 100, b="y n n n " * 100)
    assert run(f"check - {JOB} -o saved.json", data).returncode == 1

    shown = run("show saved.json")
    assert shown.returncode == 0 and "FAIL" in shown.stdout
    assert output("show -", Path("saved.json").read_text()) == shown.stdout
    assert output("show saved.json -o page.html") == ""
    assert Path("page.html").read_text().startswith("<!doctype")


def test_show_never_writes_over_its_input():
    output("explain dpl -o saved.json")
    saved = Path("saved.json").read_text()
    assert "is an input" in refusal("show saved.json --format text -o ./saved.json")

    with open("saved.json") as file:
        line = [*COMMAND, "show", "-", "--format", "text", "-o", "saved.json"]
        assert subprocess.run(line, stdin=file, capture_output=True).returncode == 2
    assert Path("saved.json").read_text() == saved


def on_terminal(environment, pause=0):
    screen, terminal = pty.openpty()
    data = table(PEOPLE, people(2000) * 30).encode()
    line = [*COMMAND, "check", "-", *JOB.split(), "--threads", "1"]
    with subprocess.Popen(
        line,
        stdin=subprocess.PIPE,
        stdout=terminal,
        stderr=terminal,
        env={"TERM": "xterm", **environment},
    ) as process:
        process.stdin.write(data[:-100])
        time.sleep(pause)
        process.stdin.write(data[-100:])
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen)
    os.close(terminal)
    return shown


def test_colour_and_progress_only_on_a_terminal():
    assert "\x1b[1;31mFAIL" in on_terminal({})
    assert "31m" not in on_terminal({"NO_COLOR": "1"})
    assert "\r[" in on_terminal({}, pause=0.7)


def test_a_report_is_not_saved_under_the_extension_of_another_format():
    assert "use .html" in refusal(f"audit - {JOB} -o report.pdf", labelled(a="y n", b="y n"))
    assert not Path("report.pdf").exists()


@pytest.mark.parametrize("job", ["audit", "scan", "compare absent.csv"])
def test_an_extension_that_cannot_be_written_is_refused_before_the_data_is_opened(job):
    assert "cannot be saved as .xml" in refusal(f"{job} absent.csv --facet g -o report.xml")


@pytest.mark.parametrize("target", ["a.xml --format text", "a.txt", "a.2026", "a"])
def test_names_that_a_text_report_may_have(target):
    output(f"audit - --facet g -o {target}", labelled(a="y"))
    assert "Bias audit" in Path(target.split()[0]).read_text()


def test_a_very_long_name_is_shown_whole_in_a_command():
    name = "sex of the " + "very " * 150 + "first applicant"
    assert name in output("scan - --format markdown", table(name, ["F", "M"] * 20))
