"""Charts in real Chromium, where text has its true size."""

import itertools
import random
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright
from support import JOB, output, people, table

BOXES = """charts => charts.map(chart => [chart, ...chart.querySelectorAll('svg text')]
    .map(part => part.getBoundingClientRect().toJSON()))"""


def overlap(a, b):
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
    return across > 1 and down > 1


def test_the_texts_of_charts_neither_overlap_nor_stick_out():
    rng = random.Random(0)
    models = ["forest", "<b>boosted</b>", "logistic_regression_with_a_very_long_name_v2", "tree"]
    rows = [
        (g, y, *(round(rng.gauss(y == "y", 1), 2) for _ in models))
        for g, _, _, y, *_ in people(2000)
    ]
    Path("data.csv").write_text(table(f"g,y,{','.join(models)}", rows))
    scores = " ".join(f"--score '{model}'" for model in models)
    output(f"audit data.csv {JOB} {scores} --prediction-cut 'top 40%' -o page.html")

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page()
        page.goto(Path("page.html").resolve().as_uri())
        page.eval_on_selector_all("details", "folds => folds.forEach(fold => fold.open = true)")
        labels = page.locator(".chart").first.locator(".label").all_text_contents()
        assert [label[:14] for label in labels] == [model[:14] for model in models]

        for width in (375, 1200):
            page.set_viewport_size({"width": width, "height": 800})
            for chart, *texts in page.eval_on_selector_all(".chart", BOXES):
                assert min(text["left"] for text in texts) >= chart["left"]
                assert max(text["right"] for text in texts) <= chart["right"]
                assert not any(itertools.starmap(overlap, itertools.combinations(texts, 2)))
