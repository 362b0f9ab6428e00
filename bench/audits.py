"""Audits of delimited text, against the same aggregation in Polars and DuckDB.

The peers only group and count; they compute no measure, interval or report.
"""

import json
import math
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import data
import duckdb
import evenhand
import polars as pl
from timing import Result, call_from_c, compete, flags, peak_megabytes, race, run_command, show_time

MAIN_JOB: dict[str, Any] = {
    "facet": ["sex"],
    "label": "income",
    "positive": ">50K",
    "strata": "age",
}
NARROW_JOB = {**MAIN_JOB, "positive": "y"}
SIZES = (1000, 1_000_000, 10_000_000)


@dataclass
class Case:
    name: str
    paths: list[Path]
    options: dict[str, Any]
    keys: list[str] = field(default_factory=lambda: ["sex", "income", "age"])  # in SQL
    sums: list[str] = field(default_factory=list)
    is_piped: bool = False
    is_spaced: bool = False
    is_serial: bool = False  # DuckDB refuses to read it in parallel


def _piped(case: Case, work: Callable[[Any], Any]) -> Any:
    if not case.is_piped:
        return work(None)
    with subprocess.Popen(["cat", *case.paths], stdout=subprocess.PIPE) as cat:
        return work(cat.stdout)


def with_polars(case: Case, engine: Any) -> Any:
    def work(pipe: Any) -> Any:
        drops = "drop_incomplete" in case.options
        names = data.ADULT_COLUMNS.split(",") if case.is_spaced else None
        source = pipe.read() if pipe else case.paths
        frame = pl.scan_csv(source, null_values="?" if drops else None, new_columns=names)
        keys = [pl.sql_expr(key).alias(f"k{i}") for i, key in enumerate(case.keys)]
        sums = [pl.sql_expr(term).sum().alias(f"s{i}") for i, term in enumerate(case.sums)]
        return (
            (frame.drop_nulls() if drops else frame)
            .group_by(keys)
            .agg(pl.len(), *sums)
            .collect(engine=engine)
        )

    return _piped(case, work)


def with_duckdb(case: Case, connection: Any) -> Any:
    def work(pipe: Any) -> Any:
        paths = [f"/dev/fd/{pipe.fileno()}"] if pipe else [str(path) for path in case.paths]
        drops = "drop_incomplete" in case.options
        more = ", nullstr='?'" if drops else ", parallel=false" if case.is_serial else ""
        if pipe:  # it cannot be sniffed and then read again
            kinds = {
                name: "BIGINT" if name == "age" else "VARCHAR"
                for name in data.ADULT_COLUMNS.split(",")
            }
            more = f", auto_detect=false, columns={kinds}"
        source = f"read_csv({paths}, header=true, delim=','{more})"
        terms = ", ".join([*case.keys, "count(*)", *(f"sum({term})" for term in case.sums)])
        where = "WHERE COLUMNS(*) IS NOT NULL" if drops else ""
        return connection.sql(f"SELECT {terms} FROM {source} {where} GROUP BY ALL").to_arrow_table()

    return _piped(case, work)


def check_agreement(case: Case, report: dict[str, Any], table: Any) -> None:
    """Each group's size, and whichever of its positives, predictions or errors the job has."""
    width = len(case.keys)
    totals: Counter[tuple[str, str]] = Counter()
    for row in table.iter_rows():
        name, size = str(row[0]).strip(), row[width + 1] if "weight" in case.options else row[width]
        name = {"True": ">=0.5", "False": "<0.5"}.get(name, name)
        totals[name, "total"] += size
        totals[name, "positive"] += size * (str(row[1]).strip() == case.options.get("positive"))
        totals[name, "predicted_positive"] += size * (row[width - 1] is True)
        totals[name, "mae"] += row[-2] if "regression" in case.options else 0
    for group in report["facets"][0]["groups"]:
        ours = dict(group["counts"])
        if "regression" in case.options:
            ours["mae"] = group["measures"]["mae"]["value"] * group["n"]
        for what in ours.keys() & {"total", "positive", "predicted_positive", "mae"}:
            theirs = totals[group["values"][0], what]
            assert math.isclose(ours[what], theirs, rel_tol=1e-9), (
                case.name,
                what,
                ours[what],
                theirs,
            )


def run_case(suite: str, case: Case, rows: int) -> Result:
    words = [*(["-"] if case.is_piped else case.paths), *flags(case.options)]
    connection = duckdb.connect()
    connection.execute("SET enable_progress_bar = false")
    try:
        with_duckdb(case, connection)
    except duckdb.NotImplementedException:
        case.is_serial = True
    peers = {
        "Polars": lambda: with_polars(case, "streaming"),
        "Polars, in memory": lambda: with_polars(case, "in-memory"),
        "DuckDB": lambda: with_duckdb(case, connection),
    }
    report = json.loads(
        _piped(case, lambda pipe: run_command("audit", *words, "--format=json", stdin=pipe))
    )
    for peer in peers.values():
        check_agreement(case, report, pl.DataFrame(peer()))

    def from_python(pipe: Any) -> str:
        source = f"/dev/fd/{pipe.fileno()}" if pipe else case.paths
        return evenhand.audit(source, **case.options).render()

    ours = {
        "command": lambda: _piped(case, lambda pipe: run_command("audit", *words, stdin=pipe)),
        "C": lambda: _piped(case, lambda pipe: call_from_c("audit", *words, stdin=pipe)),
        "Python": lambda: _piped(case, from_python),
    }
    return compete(suite, case.name, rows, ours, peers)


def main_job() -> Iterator[Result]:
    for rows in SIZES:
        path = data.csv("adult", data.adult, rows)
        yield run_case("main", Case("Adult", [path], MAIN_JOB), rows)
    yield run_case(
        "main",
        Case("Adult, --drop-incomplete", [path], {**MAIN_JOB, "drop_incomplete": True}),
        rows,
    )


def memory() -> str:
    peaks = [
        peak_megabytes("audit", data.csv("adult", data.adult, rows), *flags(MAIN_JOB))
        for rows in SIZES
    ]
    listed = ", ".join(
        f"{peak:.1f} MB at {rows:,}" for peak, rows in zip(peaks, SIZES, strict=True)
    )
    return f"The command's peak memory is {listed} rows."


def start_up() -> str:
    seconds = race({"true": lambda: subprocess.run(["true"], stdout=subprocess.PIPE, check=True)})
    return f"Spawning a program that does nothing takes {show_time(seconds['true'])} here."


def dialects() -> Iterator[Result]:
    rows = SIZES[-1]
    plain = data.csv("adult", data.adult, rows)
    for name, path in [
        ("CRLF", data.csv("crlf", data.adult, rows, line_terminator="\r\n")),
        ("every field quoted", data.csv("quoted", data.adult, rows, quote_style="always")),
        ("comma and space", data.csv("spaced", data.adult, rows, spaced=True)),
        ("gzip", data.compressed(plain, "gz")),
        ("zstd", data.compressed(plain, "zst")),
    ]:
        yield run_case("dialects", Case(name, [path], MAIN_JOB, is_spaced="space" in name), rows)


def models() -> Iterator[Result]:
    rows = SIZES[-1]
    paths = [data.csv("scored", data.scored, rows)]
    scores = {**MAIN_JOB, "prediction": "score", "prediction_cut": ">=0.5"}
    del scores["strata"]
    yield run_case(
        "models", Case("17-digit scores", paths, scores, ["sex", "income", "score >= 0.5"]), rows
    )
    quantities = {"facet": ["sex"], "label": "amount", "prediction": "estimate", "regression": True}
    error = "(estimate - amount)"
    sums = ["amount", error, f"abs{error}", f"{error} * {error}"]
    yield run_case("models", Case("regression", paths, quantities, ["sex"], sums), rows)


def _shapes(rows: int) -> Iterator[Case]:
    for name, maker in [
        ("3 narrow columns", data.narrow),
        ("300 columns", data.wide),
        ("long quoted text", data.long_text),
        ("40-byte names", data.long_names),
        ("non-ASCII names", data.non_ascii),
        ("50,000 strata", data.many_strata),
    ]:
        yield Case(
            name, [data.csv(name.replace(" ", "-").replace(",", ""), maker, rows)], NARROW_JOB
        )
    adult, scored = [data.csv("adult", data.adult, rows)], [data.csv("scored", data.scored, rows)]
    labelled = {"label": "income", "positive": ">50K"}
    six = ["sex", "race", "workclass", "education", "marital_status", "relationship"]
    yield Case("six facets", adult, {"facet": six, **labelled}, ["sex", "income", *six[1:]])
    banded = {"facet": ["score"], "bands": "score=0.5", **labelled}
    yield Case("a banded float", scored, banded, ["score >= 0.5", "income"])
    yield Case(
        "weights", scored, {**MAIN_JOB, "weight": "weight"}, sums=["weight", "weight * weight"]
    )
    yield Case("1,000 files", data.small_files(rows), MAIN_JOB)
    yield Case("a pipe", adult, MAIN_JOB, is_piped=True)


def shapes(sizes: tuple[int, ...] = SIZES) -> Iterator[Result]:
    for rows in sizes:
        for case in _shapes(rows):
            yield run_case("shapes", case, rows)


def rival_models() -> str:
    """How much longer five models take than one, as labels and as scores with a cut."""
    rows = SIZES[-1]
    path = data.csv("rivals", data.rivals, rows)
    job = {"facet": ["sex", "race"], "label": "income", "positive": ">50K"}

    def five_over_one(option: str, **more: str) -> str:
        def audit(count: int) -> Callable[[], bytes]:
            columns = [f"{option}{i}" for i in range(count)]
            return lambda: run_command("audit", path, *flags({**job, option: columns, **more}))

        seconds = race({"one": audit(1), "five": audit(5)})
        one, five = seconds["one"], seconds["five"]
        return f"{five / one:.1f} times as long as one ({show_time(five)} against {show_time(one)})"

    predictions = five_over_one("prediction", prediction_positive="1")
    scores = five_over_one("score", prediction_cut=">=0.5")
    return f"At {rows:,} rows, five predictions take {predictions}. Five scores take {scores}."
