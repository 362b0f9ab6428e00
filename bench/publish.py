"""Writes the results into docs/performance.md, with one chart."""

import os
import re
import statistics
import subprocess
from importlib.metadata import version

from data import ROOT
from timing import TABLE_HEAD, Result, table_row

PAGE = ROOT / "docs" / "performance.md"
PEERS = (
    "polars",
    "polars-ds",
    "duckdb",
    "pandas",
    "pyarrow",
    "scikit-learn",
    "smclarify",
    "fairlearn",
    "imbalanced-learn",
)
AUDITS = ("main", "dialects", "models", "shapes")


def _machine() -> str:
    described = dict(
        line.split(":", 1) for line in subprocess.check_output("lscpu", text=True).splitlines()
    )
    versions = ", ".join(f"{name} {version(name)}" for name in PEERS)
    processor = f"{described['Model name'].strip()} (family {described['CPU family'].strip()})"
    return f"Measured on {os.cpu_count()} cores of an {processor}, with {versions}."


def _geometric_means(results: list[Result]) -> str:
    lines = ["| Rows | Interface | Worst shape | Geometric mean |", "|--:|---|--:|--:|"]
    for rows in sorted({result.rows for result in results}):
        for interface in ("command", "C", "Python"):
            ratios = [result.ratio(interface) for result in results if result.rows == rows]
            lines.append(
                f"| {rows:,} | {interface} | {min(ratios):.1f}× | {statistics.geometric_mean(ratios):.1f}× |"
            )
    return "\n".join(lines)


def _chart(results: list[Result]) -> str:
    bars = sorted(((result.ratio("command"), result.case) for result in results), reverse=True)
    left, step, scale = 190, 22, 480 / bars[0][0]
    height = 44 + step * len(bars)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="730" height="{height}" font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<text x="{left}" y="20" font-weight="bold">Times faster than the faster of Polars and DuckDB, 10 million rows</text>',
    ]
    for i, (ratio, name) in enumerate(bars):
        y = 34 + step * i
        parts += [
            f'<text x="{left - 8}" y="{y + 13}" text-anchor="end">{name}</text>',
            f'<rect x="{left}" y="{y}" width="{ratio * scale:.0f}" height="16" fill="#1f5f8b"/>',
            f'<text x="{left + ratio * scale + 6:.0f}" y="{y + 13}">{ratio:.1f}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])


def publish(results: list[Result], sentences: dict[str, str]) -> None:
    blocks = {
        **sentences,
        "machine": _machine(),
        "means": _geometric_means([r for r in results if r.suite == "shapes"]),
    }
    for suite in {result.suite for result in results}:
        blocks[suite] = "\n".join(
            [TABLE_HEAD, *(table_row(r) for r in results if r.suite == suite)]
        )
    page = PAGE.read_text()
    for name, block in blocks.items():
        page = re.sub(
            f"(<!-- {name} -->).*?(<!-- end -->)", rf"\1\n{block}\n\2", page, count=1, flags=re.S
        )
    PAGE.write_text(page)
    largest = [result for result in results if result.suite in AUDITS and result.rows == 10_000_000]
    PAGE.with_suffix(".svg").write_text(_chart(largest))
