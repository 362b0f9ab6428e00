"""JSON Lines, or a JSON list of objects, as a table whose cells keep the spelling of the file."""

import io
import itertools
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from ._tables import ArrowFrame, Frame, Table

BATCH_ROWS = 2048


class _Number(str):
    """A number as it was written."""

    __slots__ = ()


_DECODER = json.JSONDecoder(parse_int=_Number, parse_float=_Number, parse_constant=_Number)


def _as_json(value: Any) -> str:
    if isinstance(value, _Number):
        return value
    if isinstance(value, list):
        return "[" + ",".join(map(_as_json, value)) + "]"
    if isinstance(value, dict):
        members = (f"{_as_json(key)}:{_as_json(item)}" for key, item in value.items())
        return "{" + ",".join(members) + "}"
    return json.dumps(value, ensure_ascii=False)


def _as_numbers(texts: Any) -> Any:
    """As integers or floats if that changes no value, else as they are."""
    import pyarrow as pa

    try:
        return texts.cast(pa.int64())
    except pa.ArrowInvalid:
        distinct = texts.unique().drop_null().to_pylist()
    if all(Decimal(text) == Decimal(repr(float(text))) for text in distinct):
        return texts.cast(pa.float64())
    return texts


class Records(Table):
    """Every column is read as text, just as in a CSV. A key that an object lacks is missing."""

    def __init__(self, records: Iterable[dict[str, Any]]) -> None:
        import pyarrow as pa

        self._kinds: dict[str, set[type]] = defaultdict(set)
        rest = iter(records)
        batches = []
        while batch := list(itertools.islice(rest, BATCH_ROWS)):
            names = dict.fromkeys(itertools.chain.from_iterable(batch))
            columns = {name: self._texts(name, batch) for name in names}
            batches.append(pa.table(columns or {"": pa.nulls(len(batch), pa.large_string())}))
        if not self._kinds:
            raise ValueError("it has no rows")

        self.names = list(self._kinds)
        self._table = pa.concat_tables(batches, promote_options="default").select(self.names)

    def _texts(self, name: str, records: list[dict[str, Any]]) -> Any:
        import pyarrow as pa

        cells = [record.get(name) for record in records]
        kinds = set(map(type, cells)) - {type(None)}
        self._kinds[name] |= kinds
        if kinds - {str, _Number}:
            cells = [
                cell if cell is None or isinstance(cell, str) else _as_json(cell) for cell in cells
            ]
        return pa.array(cells, pa.large_string())

    def _typed(self, name: str) -> Any:
        texts = self._table.column(name)
        if self._kinds[name] == {_Number}:
            return _as_numbers(texts)
        if self._kinds[name] == {bool}:
            return texts.cast("bool")
        return texts

    def select(self, positions: list[int]) -> Any:
        return self._table.select(positions)

    def in_memory(self) -> Frame:
        """With the types that a rebalanced file should have."""
        import pyarrow as pa

        return ArrowFrame(pa.table({name: self._typed(name) for name in self.names}))


def _decode(text: str, first_line: int) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, character {error.colno}"
        raise ValueError(f"{place}: this is not valid JSON ({error.msg}); correct it") from error


def _objects_one_by_one(lines: list[str], first_line: int) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(lines, first_line):
        if line.isspace():
            continue
        record = _decode(line.rstrip(), number)
        if not isinstance(record, dict):
            raise ValueError(f"line {number} is not an object; each line must be one row")
        yield record


def _objects_at_once(lines: list[str]) -> list[dict[str, Any]] | None:
    """Faster than line by line, but None if some line is blank or wrong."""
    try:
        records = _DECODER.decode("[" + ",".join(lines) + "]")
    except json.JSONDecodeError:
        return None
    return records if len(records) == len(lines) and set(map(type, records)) == {dict} else None


def _objects_of_lines(lines: Iterator[str]) -> Iterator[dict[str, Any]]:
    first_line = 1
    while batch := list(itertools.islice(lines, BATCH_ROWS)):
        yield from _objects_at_once(batch) or _objects_one_by_one(batch, first_line)
        first_line += len(batch)


def _objects_of_list(text: str) -> list[dict[str, Any]]:
    records = _decode(text, 1)
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise ValueError(f"item {number} of its list is not an object; each must be one row")
    return records


def _is_row(line: str) -> bool:
    """Whether the line is a whole object, and not a saved report or a table by columns."""
    try:
        record = json.loads(line)
    except json.JSONDecodeError:
        return False
    if not isinstance(record, dict) or {"schema", "facets"} <= record.keys():
        return False
    return not all(isinstance(value, dict | list) for value in record.values())


def read_json(path: str, is_lines: bool) -> Records | None:
    """None for a .json file that holds no rows, which may be a saved report."""
    import pyarrow as pa

    with io.TextIOWrapper(pa.input_stream(path), encoding="utf-8-sig") as file:
        head = []
        for line in file:
            head.append(line)
            if not line.isspace():
                break

        opening = "".join(head)
        if opening.lstrip().startswith("["):
            return Records(_objects_of_list(opening + file.read()))
        if is_lines or _is_row(opening):
            return Records(_objects_of_lines(itertools.chain(head, file)))
    return None
