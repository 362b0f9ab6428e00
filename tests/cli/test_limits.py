"""Large and hostile input, and a failing machine."""

import json
import os
import random
import resource
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support import (
    COMMAND,
    JOB,
    PEOPLE,
    audit,
    facet,
    labelled,
    output,
    people,
    plain_build_only,
    refusal,
    run,
    sizes,
    table,
)


def capped(kind, size):
    return lambda: resource.setrlimit(kind, (size, size))


UNDER_256_MB = capped(resource.RLIMIT_AS, 256 << 20)


def test_a_row_of_16_mib():
    assert sizes(audit(f'g,text\na,"{"x" * (16 << 20)}"\nb,y\n', "--facet g")) == {"a": 1, "b": 1}


def test_50_000_columns():
    names = [f"c{i}" for i in range(50_000)]
    data = table(",".join(names), [[i % 2] * len(names) for i in range(6)])
    assert sizes(audit(data, "--facet c49999 --drop-incomplete")) == {"0": 3, "1": 3}
    assert "100,000" in refusal("audit - --facet g", "g" + ",c" * 100_000 + "\n")


@plain_build_only
def test_a_million_distinct_values():
    data = "g,s,y\n" + "".join(f"a,{i},{'yn'[i % 2]}\n" for i in range(1_000_000))
    assert audit(data, f"{JOB} --strata s")["rows"]["used"] == 1_000_000
    assert "more than 1,000,000" in refusal(f"audit - {JOB} --strata s", data + "a,more,y\n")


@plain_build_only
def test_an_endless_row_is_refused_in_bounded_memory():
    for start, filler, cause in [
        ('g,y\n"', "yes a,b", "line 2: unclosed quote"),
        ("g,y\n", "yes | tr -d '\\n'", "longer than the limit"),
    ]:
        script = f"(printf %s {shlex.quote(start)}; {filler}) | {COMMAND[0]} audit - --facet g --threads 2"
        done = subprocess.run(
            script, shell=True, capture_output=True, text=True, timeout=60, preexec_fn=UNDER_256_MB
        )
        assert done.returncode == 2 and cause in done.stderr


@plain_build_only
def test_every_command_runs_under_256_mb():
    Path("data.csv").write_text(table(PEOPLE, people(20_000) * 50))
    rebalancings = [
        f"rebalance data.csv {JOB} --method {method} -o out.csv"
        for method in ("bootstrap", "undersample", "reweigh")
    ]
    for line in [
        f"audit data.csv {JOB}",
        "scan data.csv",
        f"compare data.csv data.csv {JOB}",
        *rebalancings,
    ]:
        assert run(f"{line} --threads 2", preexec_fn=UNDER_256_MB).returncode == 0


@plain_build_only
def test_scan_of_ids_and_free_text_stays_small():
    data = "id,sex,note\n" + "".join(
        f"u{i},{'FM'[i % 2]},{i} {'words ' * 30}\n" for i in range(1_200_000)
    )
    result = json.loads(
        run("scan - --format json --threads 2", data, preexec_fn=UNDER_256_MB).stdout
    )
    assert (
        result["columns"][0]["distinct"] == pytest.approx(1_200_000, rel=0.05)
        and result["proxies"] == []
    )


def test_12_facets_of_10_values():
    rng = random.Random(0)
    names = [f"c{i}" for i in range(12)]
    rows = [rng.choices(range(10), k=12) for _ in range(20_000)]
    whole = facet(
        audit(table(",".join(names), rows), " ".join(f"--facet {n}" for n in names)), *names
    )
    assert (whole["groups_possible"], whole["groups_present"]) == (
        10**12,
        len(set(map(tuple, rows))),
    )


def test_5000_groups_make_a_small_page():
    rng = random.Random(0)
    data = table("g,y", [(f"group {i % 5000}", rng.choice("yn")) for i in range(50_000)])
    page = output(f"audit - {JOB} --format html", data)
    assert len(page) < 2_000_000 and "most notable of 5,000 groups" in page


def test_a_full_disk():
    data = table(PEOPLE, people(500))
    assert "No space left" in refusal(f"audit - {JOB} -o /dev/full", data)
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, "explain"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and "No space left" in done.stderr


@plain_build_only
def test_a_failed_write_leaves_the_old_file():
    Path("data.csv").write_text(table(PEOPLE, people(500)))
    Path("out.csv").write_text("precious")
    for command in ("audit", "rebalance"):
        assert (
            run(
                f"{command} data.csv {JOB} -o out.csv",
                preexec_fn=capped(resource.RLIMIT_FSIZE, 1000),
            ).returncode
            == 2
        )
        assert Path("out.csv").read_text() == "precious" and sorted(os.listdir()) == [
            "data.csv",
            "out.csv",
        ]


def test_output_never_replaces_an_input():
    Path("data.csv").write_text(labelled(a="y n"))
    os.symlink("data.csv", "link.csv")
    for command in ("audit", "rebalance"):
        assert "is an input" in refusal(f"{command} data.csv {JOB} -o link.csv")
    assert "is a directory" in refusal(f"audit data.csv {JOB} -o .")
    assert "cannot write" in refusal(f"audit data.csv {JOB} -o absent/report.json")
    assert Path("data.csv").read_text() == labelled(a="y n")


@pytest.mark.parametrize("target", ["/dev/stdout", "/dev/fd/1", "link"])
def test_output_to_a_descriptor_adds_to_a_log(target):
    os.symlink("/dev/stdout", "link")
    Path("data.csv").write_text(labelled(a="y n"))
    Path("log").write_text("earlier\n")
    with open("log", "a") as log:
        line = [*COMMAND, "audit", "data.csv", "--facet", "g", "-o", target]
        subprocess.run(line, stdout=log, check=True)
    assert Path("log").read_text() == "earlier\n" + output("audit data.csv --facet g")
    assert "not an open descriptor" in refusal("audit data.csv --facet g -o /dev/fd/99")


def test_output_keeps_a_link_and_its_permissions():
    Path("real.json").touch(0o600)
    os.symlink("real.json", "link.json")
    output(f"audit - {JOB} -o link.json", labelled(a="y n"))
    assert (
        json.loads(Path("real.json").read_text())["schema"] == 1
        and Path("real.json").stat().st_mode & 0o777 == 0o600
    )


def test_a_closed_pipe_ends_quietly_with_the_verdict():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*COMMAND, "check", "-", *JOB.split()],
        input=labelled(a="y " * 50, d="n " * 50).encode(),
        stdout=writer,
        stderr=subprocess.PIPE,
    )
    assert (done.returncode, done.stderr) == (1, b"")


def test_an_interrupt_leaves_nothing_behind():
    Path("first.csv").write_text(labelled(a="y n"))
    os.mkfifo("second.csv")
    with (
        subprocess.Popen(
            [*COMMAND, "rebalance", "first.csv", "second.csv", *JOB.split(), "-o", "out.csv"]
        ) as process,
        open("second.csv", "w"),
    ):
        process.send_signal(signal.SIGINT)  # the output is open by now
        process.wait()
    assert sorted(os.listdir()) == ["first.csv", "second.csv"]


def test_a_file_that_changes_between_passes():
    Path("first.csv").write_text(labelled(a="y n", b="y n n"))
    os.mkfifo("second.csv")
    line = [*COMMAND, "rebalance", "first.csv", "second.csv", *JOB.split(), "-o", "out.csv"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        with open("second.csv", "w") as pipe:
            time.sleep(0.1)
            Path("first.csv").write_text(labelled(a="y"))
            pipe.write(labelled(a="y"))
        assert "first.csv" in process.stderr.read() and process.wait() == 2
    assert not Path("out.csv").exists()
