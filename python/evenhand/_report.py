"""A finished report, and views of it."""

import json
import os
from collections.abc import Iterator
from typing import Any

from . import _native


class Report:
    """The result of an audit, a scan, a comparison or a rebalancing. Print it to read it.

    Its advice spells options as keywords, and suggests calls in Python.
    """

    def __init__(self, handle: object, part: str = "") -> None:
        self._key = (handle, part)

    @property
    def verdict(self) -> str:
        """``"pass"``, ``"inconclusive"`` or ``"fail"``."""
        return _native.verdict(self._key)

    def render(self, format: str = "text") -> str:
        """The report as text, json, html, markdown, csv or clarify."""
        return _native.render(self._key, format)

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Writes the file whole or not at all. The format defaults from its extension."""
        _native.render(self._key, format, os.fsencode(path))

    def to_dict(self) -> dict[str, Any]:
        """The JSON report."""
        return json.loads(self.render("json"))

    def to_pandas(self) -> Any:
        """One row per measure of an audit, column of a scan, change, or planned cell."""
        import pandas as pd

        report = self.to_dict()
        for key in ("columns", "changes", "plan"):
            if key in report:
                return pd.json_normalize(report[key])

        numbers = ["value", "low", "high", "p_value"]
        columns = ["facet", "group", "class", "measure", *numbers, "n", "reason"]
        frame = pd.DataFrame(_measure_rows(report), columns=columns)
        return frame.astype(dict.fromkeys(numbers, float))

    def __repr__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        from html import escape

        # A frame keeps the page's styles out of the notebook.
        page = escape(self.render("html"))
        return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:48rem;border:0"></iframe>'


def _measure_rows(report: dict[str, Any]) -> Iterator[dict[str, Any]]:
    def rows(owner: dict[str, Any], place: dict[str, Any]) -> Iterator[dict[str, Any]]:
        for measure, entry in owner["measures"].items():
            yield {**place, "measure": measure, **entry}
        for one in owner.get("classes", []):
            yield from rows(one, {**place, "class": one["value"]})

    yield from rows(report, {"n": report["rows"]["used"]})
    for facet in report["facets"]:
        name = " × ".join(facet["columns"])
        yield from rows(facet, {"facet": name})
        for group in facet["groups"]:
            place = {"facet": name, "group": " × ".join(group["values"]), "n": group["n"]}
            yield from rows(group, place)
