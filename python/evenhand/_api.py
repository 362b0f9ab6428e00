"""The jobs. Each hands its data and options to the library."""

import json
import os
import re
from collections.abc import Iterable
from typing import Any

from . import _native, _spark
from ._files import Input, loaded, open_path
from ._options import Options, flatten
from ._recipe import builder_for
from ._report import Report
from ._tables import OneShot, Table, as_table, in_kind_of, library_of


def _input(data: Any, sheet: str | None) -> Input:
    if isinstance(data, str | os.PathLike):
        return os.fsencode(data), open_path(os.fsdecode(data), sheet)
    if isinstance(data, Report):
        return b"", data.render("json").encode()
    if isinstance(data, dict) and "schema" in data:
        return b"", json.dumps(data).encode()
    return b"", as_table(data)


def _inputs(data: Any, options: Options, held: type[Table] | None) -> list[Input]:
    """Tables of the `held` kind are loaded into memory, for a job that reads them again."""
    sheet = _native.option(options, "sheet")  # which a config file may name
    parts = data if isinstance(data, list | tuple) else [data]
    inputs = [_input(part, sheet) for part in parts]
    if held is None:
        return inputs
    return [(name, loaded(payload, held)) for name, payload in inputs]


def _may_read_again(options: dict[str, Any]) -> type[Table] | None:
    """The kind of table to hold in memory, if these options may take a second pass."""
    triggers = ("flip_test", "clarify_flip_test", "config", "clarify")
    cuts = f"{options.get('label_cut')} {options.get('prediction_cut')}"
    cuts_by_rank = re.search("median|top|bottom", cuts, re.IGNORECASE)
    return OneShot if cuts_by_rank or any(options.get(name) for name in triggers) else None


def _report(handle: object, options: dict[str, Any]) -> Report:
    report = Report(handle)
    if options.get("output"):
        report.save(options["output"], options.get("format"))
    return report


def audit(
    data: Any,
    facets: str | Iterable[str] | None = None,
    label: str | None = None,
    positive: Any = None,
    **options: Any,
) -> Report:
    """Measures every group of each facet and of their crosses, and judges them by the policy.

    >>> audit(frame, facets=["sex", "race"], label="income", positive=[">50K"]).verdict
    """
    flat = flatten({"facets": facets, "label": label, "positive": positive, **options})
    if library_of(data) == "pyspark":
        return _report(_spark.audit(data, flat), options)

    inputs = _inputs(data, flat, _may_read_again(options))
    return _report(_native.run("audit", inputs, flat), options)


def scan(data: Any, **options: Any) -> Report:
    """Profiles every column, and names the likely sensitive ones and their proxies."""
    flat = flatten(options)
    return _report(_native.run("scan", _inputs(data, flat, OneShot), flat), options)


def compare(before: Any, after: Any, **options: Any) -> Report:
    """Says what changed between two datasets, reports or saved JSON reports."""
    flat = flatten(options)
    inputs = _inputs([before, after], flat, _may_read_again(options))
    return _report(_native.run("compare", inputs, flat), options)


def load(path: str | os.PathLike[str]) -> Report:
    """Opens a JSON report that any job saved, in this release or an earlier one."""
    return Report(_native.run("load", [(os.fsencode(path), None)], []))


class Rebalanced(Report):
    """The before-and-after report, with the new data and both audits."""

    def __init__(self, handle: object, data: Any, is_dry_run: bool) -> None:
        super().__init__(handle)
        self.data = data
        """A frame of the kind that was given; for files, the output's path. None in a dry run."""
        self.before = Report(handle, "before")
        self.after = None if is_dry_run else Report(handle, "after")


def rebalance(
    data: Any,
    facets: str | Iterable[str] | None = None,
    label: str | None = None,
    positive: Any = None,
    *,
    output: str | os.PathLike[str] | None = None,
    dry_run: bool | None = None,
    **options: Any,
) -> Rebalanced:
    """Rebalances the data, and audits it before and after. Delimited text needs an `output` path.

    >>> rebalance(frame, facets=["sex"], label="income", positive=[">50K"], method="smote").data
    """
    named = {"facets": facets, "label": label, "positive": positive}
    flat = flatten({**named, "output": output, "dry_run": dry_run, **options})
    inputs = _inputs(data, flat, Table)
    builder = builder_for([payload for _, payload in inputs], output)
    handle = _native.run("rebalance", inputs, flat, builder)

    goes_from_file_to_file = bool(output and inputs[0][0])  # only a file has a name
    if builder and builder.result and not goes_from_file_to_file:
        return Rebalanced(handle, in_kind_of(data, builder.result.data), is_dry_run=False)
    if dry_run or not output:
        return Rebalanced(handle, None, is_dry_run=True)
    return Rebalanced(handle, output, is_dry_run=False)
