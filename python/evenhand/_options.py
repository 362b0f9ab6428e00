"""Keywords as the name and value pairs that the library's table of options checks."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

Options = list[tuple[str, bytes]]
_COLUMN_OPTIONS = ("label", "prediction", "score", "strata", "weight", "count")


def spell(value: Any) -> str:
    """A value as a CSV would hold it."""
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if type(value).__name__ in ("bool", "bool_"):  # Python's or NumPy's
        return str(value).lower()
    return str(value)


def _each(value: Any) -> list[str]:
    is_many = isinstance(value, Iterable) and not isinstance(value, str)
    return [spell(item) for item in value] if is_many else [spell(value)]


def _values(name: str, value: Any) -> list[str]:
    """The values that the command would be given for this keyword."""
    if isinstance(value, Mapping):
        if name in ("policy", "config", "clarify"):
            return [json.dumps(value)]
        return [f"{key}={text}" for key, item in value.items() for text in _values(name, item)]
    if name in _COLUMN_OPTIONS and len(getattr(value, "shape", ())) == 1:
        raise ValueError(f"{name} takes the name of a column of the data, not its values")
    if name in ("bands", "columns"):
        return [",".join(_each(value))]

    values = _each(value)
    if name == "missing" and not values:
        return [""]  # replaces the default spellings with none
    return values


def flatten(keywords: Mapping[str, Any]) -> Options:
    """One pair for each value of each keyword that is not None."""
    return [
        (name, text.encode(errors="surrogateescape"))
        for name, value in keywords.items()
        if value is not None
        for text in _values(name, value)
    ]
