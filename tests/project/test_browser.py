"""The HTML report in real Chromium."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright
from support import (
    JOB,
    PEOPLE,
    output,
    people,
    table,
)


def test_pages_are_quiet_self_contained_and_fit_a_phone():
    names = {
        "a": "<script>console.error('ran')</script>",
        "b": "W" * 90,
        "c": '"><img src=x onerror=console.error(1)>',
    }
    Path("data.csv").write_text(table(PEOPLE, [(names[g], *rest) for g, *rest in people(3000)]))
    lines = [
        f"audit data.csv {JOB} --facet h --facet s --prediction p",
        "audit data.csv --facet g --label s --prediction s",
        "scan data.csv --facet g",
        f"compare data.csv data.csv {JOB}",
        f"rebalance data.csv {JOB} -o out.csv",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        for scheme, line in zip(["light", "dark"] * 3, lines, strict=False):
            Path("page.html").write_text(output(f"{line} --format html"))
            page, events = (
                browser.new_page(viewport={"width": 390, "height": 800}, color_scheme=scheme),
                [],
            )
            for kind in ("console", "pageerror", "request"):
                page.on(
                    kind, lambda event, events=events: events.append(getattr(event, "url", event))
                )
            page.goto(Path("page.html").resolve().as_uri())
            assert events == [page.url]
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
            assert line.startswith("scan") or names["a"] in page.inner_text("main")
