"""The package's functions, its reports and its command."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import threading
from pathlib import Path

import evenhand
import pandas as pd
import pyarrow as pa
import pyarrow.dataset
import pyarrow.feather
import pyarrow.parquet
import pytest
import xlsxwriter
from support import (
    JOB,
    PEOPLE,
    assert_close,
    audit,
    group,
    notes,
    output,
    people,
    report,
    sizes,
    table,
    values,
)

FRAME = pd.DataFrame(people(600), columns=PEOPLE.split(","))


def test_a_report_is_the_commands():
    FRAME.to_csv("data.csv", index=False)
    result = evenhand.audit(
        Path("data.csv"),
        facets=["g", "x"],
        label="y",
        positive=["y"],
        bands={"x": [45, 55]},
        pool={"g": ["a", "b"]},
        min_group=5,
    )
    line = f"audit data.csv {JOB} --facet x --bands x=45,55 --pool g=a --pool g=b --min-group 5"
    assert result.verdict == report(line)["verdict"]

    # Only the spelling of options differs, and showing a saved report spells them afresh.
    result.save("audit.json")
    assert json.loads(Path("audit.json").read_text()) == result.to_dict()
    assert report("show audit.json") == report(line) and output("show audit.json") == output(line)
    assert str(evenhand.load("audit.json")) == str(result)

    result.save("audit.html")
    assert Path("audit.html").read_text() == result.render("html")
    assert result._repr_html_().startswith("<iframe sandbox") and "<h1>" not in result._repr_html_()
    measures = result.to_pandas().set_index(["group", "measure"])
    assert measures.loc[("c", "dpl"), "value"].item() == values(group(result.to_dict(), "c"))["dpl"]


SPELLED = pd.DataFrame({"g": ["ann", "ann", "Ann", "bo"]})


def test_the_advice_of_a_note_works_as_written():
    merged = evenhand.audit(SPELLED, "g")
    merged.save("audit.html")
    for text in (str(merged), merged._repr_html_(), Path("audit.html").read_text()):
        assert "exact_values=" in text and "--exact-values" not in text

    (keyword,) = re.findall(r"Use (\w+)=", notes(merged.to_dict()))
    assert sizes(merged.to_dict()) == {"ann": 3, "bo": 1}
    apart = evenhand.audit(SPELLED, "g", **{keyword: True})
    assert sizes(apart.to_dict()) == {"ann": 2, "Ann": 1, "bo": 1}


def test_a_suggested_call_can_be_pasted():
    name = 'the applicant\'s "sex", as it was given, or else as it was guessed, on the form'
    data = pd.DataFrame({name: ["a"] * 400 + ["b"] * 400, "y": list("yyyn" * 100 + "ynnn" * 100)})
    audited = evenhand.audit(data, name, "y", "y")
    assert audited.verdict == "fail" and "```python\n" in audited.render("markdown")

    call = re.search(r"evenhand\.rebalance\(.*?\)$", str(audited), re.S | re.M)[0]
    balanced = eval(call, {"evenhand": evenhand, "data": data})
    assert "\n" in call and balanced.after.verdict != "fail"


def test_policies_booleans_and_comparisons():
    frame = FRAME.assign(y=FRAME["y"] == "y")
    lenient = evenhand.audit(
        frame, "g", "y", True, policy={"rules": [{"measure": "impact_ratio", "min": 0.1}]}
    )
    assert lenient.verdict == "pass" and lenient.to_dict()["counts"]["positive"] == frame["y"].sum()
    lenient.save("saved.json")
    for before, after in [(lenient, "saved.json"), (lenient.to_dict(), frame)]:
        assert set(
            evenhand.compare(before, after, facets="g", label="y", positive=True).to_pandas()[
                "change.value"
            ]
        ) == {0}
    plan = evenhand.rebalance(frame, "g", "y", dry_run=True)
    assert (plan.data, plan.after, len(plan.to_pandas())) == (None, None, 6)


@pytest.mark.parametrize(
    "call, kind, said",
    [
        (lambda: evenhand.audit(FRAME, "gg"), ValueError, "no column 'gg'"),
        (lambda: evenhand.audit(FRAME, "g", lable="y"), ValueError, "did you mean --label"),
        (lambda: evenhand.audit("absent.parquet", "g"), FileNotFoundError, "absent.parquet"),
        (lambda: evenhand.load("absent.json"), FileNotFoundError, "absent.json"),
        (lambda: evenhand.load(__file__), ValueError, "not a saved report"),
        (lambda: evenhand.audit(42, "g"), TypeError, "not int"),
        (lambda: evenhand.audit(FRAME["g"], "g"), TypeError, "not Series"),
        (lambda: evenhand.audit(FRAME, "g").render("pdf"), ValueError, "choices"),
        (lambda: evenhand.rebalance(FRAME, "g", "y", output="out.xlsx"), ValueError, ".parquet"),
    ],
)
def test_ordinary_exceptions(call, kind, said):
    with pytest.raises(kind, match=said):
        call()


def test_the_gil_is_released():
    os.mkfifo("pipe")
    writer = threading.Thread(target=Path("pipe").write_text, args=[table(PEOPLE, people(50_000))])
    writer.start()
    assert evenhand.audit("pipe", "g").to_dict()["rows"]["used"] == 50_000
    writer.join()


@pytest.fixture
def interruptible():
    """A shell has its background jobs ignore SIGINT, and Python then leaves it ignored."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


# A limit that works by signal could not stop a call that is deaf to signals.
@pytest.mark.timeout(60, method="thread")
def test_ctrl_c(interruptible):
    with subprocess.Popen(["yes", "g"], stdout=subprocess.PIPE) as endless:
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            evenhand.audit(f"/dev/fd/{endless.stdout.fileno()}", "g")
        endless.kill()


def command(line):
    return subprocess.run(
        [sys.executable, "-m", "evenhand", *shlex.split(line)], capture_output=True, text=True
    )


def test_the_command_speaks_in_flags_and_shows_saved_reports():
    SPELLED.to_csv("data.csv", index=False)
    live = command("audit data.csv --facet g").stdout
    assert "--exact-values" in live

    evenhand.audit("data.csv", "g", output="audit.json")
    assert command("show audit.json").stdout == live
    evenhand.scan("data.csv", output="scan.json")
    assert command("show scan.json").stdout == output("scan data.csv")


def write_workbook(path, sheets):
    with xlsxwriter.Workbook(path) as workbook:
        for rows in sheets:
            sheet = workbook.add_worksheet()
            for i, row in enumerate(rows):
                sheet.write_row(i, 0, row)


def write_ipc_stream(arrow, path):
    with pa.ipc.new_stream(path, arrow.schema) as writer:
        writer.write_table(arrow)


WRITERS = {
    "data.parquet": pyarrow.parquet.write_table,
    "folder": lambda arrow, path: pyarrow.dataset.write_dataset(
        arrow, path, format="parquet", partitioning=["g"], partitioning_flavor="hive"
    ),
    "data.feather": pyarrow.feather.write_feather,
    "data.arrows": write_ipc_stream,
    "data.jsonl": lambda arrow, path: FRAME.to_json(path, orient="records", lines=True),
    "data.xlsx": lambda arrow, path: write_workbook(
        path, [[["A title"], [], PEOPLE.split(","), *people(600)], []]
    ),
}


@pytest.mark.parametrize("path", WRITERS)
def test_the_command_opens_other_formats(path):
    WRITERS[path](pa.table(FRAME), path)
    options = f"{JOB} --facet x --bands x=50.5 --weight w"
    assert_close(
        json.loads(command(f"audit {path} {options} --format json").stdout)["facets"],
        audit(table(PEOPLE, people(600)), options)["facets"],
    )


@pytest.mark.parametrize(
    "source, target",
    [
        ("data.parquet", "out.parquet"),
        ("data.csv", "out.parquet"),
        ("data.parquet", "out.csv.gz"),
        ("data.parquet", "out.arrow"),
    ],
)
def test_the_command_rebalances_between_formats(source, target):
    FRAME.to_parquet("data.parquet")
    FRAME.to_csv("data.csv", index=False)
    assert command(f"rebalance {source} {JOB} --method smote -o {target}").returncode == 0
    written = {"parquet": pd.read_parquet, "gz": pd.read_csv, "arrow": pd.read_feather}[
        target.rsplit(".")[-1]
    ](target)
    pd.testing.assert_frame_equal(written, evenhand.rebalance(FRAME, "g", "y", method="smote").data)


def test_the_commands_errors():
    Path("broken.parquet").write_text("not Parquet")
    write_workbook("two.xlsx", [[["g"], ["a"]]] * 2)
    for path, said in [
        ("broken.parquet", "cannot read 'broken.parquet'"),
        ("two.xlsx", "several sheets"),
    ]:
        done = command(f"audit {path} --facet g")
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (
            2,
            "",
            1,
        ) and said in done.stderr


def test_the_output_keyword_saves_the_report():
    result = evenhand.audit(pd.DataFrame({"g": list("aab")}), facets="g", output="out.json")
    assert json.loads(Path("out.json").read_text()) == result.to_dict()


def test_pandas_intervals_are_groups_and_timestamps_are_not_miscounted():
    frame = pd.DataFrame(
        {"age": pd.cut([1, 2, 7], [0, 5, 9]), "at": pd.date_range("2020", periods=3, freq="h")}
    )
    groups = evenhand.audit(frame, facets="age").to_dict()["facets"][0]["groups"]
    assert [(group["values"], group["n"]) for group in groups] == [(["(0, 5]"], 2), (["(5, 9]"], 1)]
    assert evenhand.scan(frame).to_dict()["columns"][1]["distinct"] is None


def test_values_in_place_of_a_column_name_are_refused():
    frame = pd.DataFrame({"g": list("ab"), "y": [0, 1]})
    with pytest.raises(ValueError, match="name of a column"):
        evenhand.audit(frame, facets="g", label="y", prediction=frame.y)
