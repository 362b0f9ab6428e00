"""JSON Lines, or a JSON list of objects, as a table whose cells keep the spelling of the file."""

import io
import itertools
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any, TypeAlias, TypeVar

from ._tables import ArrowFrame, Frame, Table

BATCH_ROWS = 2048

Item = TypeVar("Item")
Record: TypeAlias = dict[str, Any]
# For each key, the Python types of its values, apart from null.
Kinds: TypeAlias = dict[str, set[type]]


class _Number(str):
    """A number as it was written."""

    __slots__ = ()


_DECODER = json.JSONDecoder(parse_int=_Number, parse_float=_Number, parse_constant=_Number)


def _as_text_file(binary: Any) -> io.TextIOWrapper:
    return io.TextIOWrapper(binary, encoding="utf-8-sig")


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    rest = iter(items)
    while batch := list(itertools.islice(rest, BATCH_ROWS)):
        yield batch


def _as_json(value: Any) -> str:
    """Without spaces, and with each number as it was written."""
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


def _kinds_of(cells: list[Any]) -> set[type]:
    return set(map(type, cells)) - {type(None)}


def _keys_of(records: list[Record]) -> list[str]:
    """In the order in which they first appear."""
    return list(dict.fromkeys(itertools.chain.from_iterable(records)))


class JsonTable(Table):
    """Every column is read as text, just as in a CSV. A key that an object lacks is missing."""

    def __init__(self, table: Any, kinds: Kinds) -> None:
        self.names = table.column_names
        self._table = table
        self._kinds = kinds

    def select(self, positions: list[int]) -> Any:
        return self._table.select(positions)

    def _typed(self, position: int) -> Any:
        texts = self.select([position]).column(0)
        kinds = self._kinds[self.names[position]]
        if kinds == {_Number}:
            return _as_numbers(texts)
        if kinds == {bool}:
            return texts.cast("bool")
        return texts

    def in_memory(self) -> Frame:
        """With the types that a rebalanced file should have."""
        import pyarrow as pa

        return ArrowFrame(pa.table({name: self._typed(i) for i, name in enumerate(self.names)}))


def _as_texts(cells: list[Any], kinds: set[type]) -> Any:
    import pyarrow as pa

    if kinds - {str, _Number}:
        cells = [cell if isinstance(cell, str | None) else _as_json(cell) for cell in cells]
    return pa.array(cells, pa.large_string())


def _table_of(records: Iterable[Record]) -> JsonTable:
    """Converts a batch at a time, since Python's objects take far more memory than Arrow's."""
    import pyarrow as pa

    kinds: Kinds = defaultdict(set)
    tables = []
    for batch in _batches(records):
        columns = {}
        for name in _keys_of(batch):
            cells = [record.get(name) for record in batch]
            kinds[name] |= _kinds_of(cells)
            columns[name] = _as_texts(cells, kinds[name])
        # A batch of empty objects needs some column to keep its length.
        tables.append(pa.table(columns or {"": pa.nulls(len(batch), pa.large_string())}))
    if not kinds:
        raise ValueError("it has no rows")

    table = pa.concat_tables(tables, promote_options="default")
    return JsonTable(table.select(list(kinds)), kinds)


class FlatLines(JsonTable):
    """JSON Lines that pyarrow parsed. It drops the spelling of numbers, so when a column of them
    is first wanted, that is looked up in the file's bytes."""

    def __init__(self, table: Any, kinds: Kinds, data: bytes) -> None:
        super().__init__(table, kinds)
        self._data = data

    def _spellings(self, name: str, numbers: Any) -> Any:
        import pyarrow as pa
        import pyarrow.compute as pc

        key = re.escape(_as_json(name).encode())
        matches = re.findall(key + rb"\s*:\s*(-?[0-9][-+.0-9eE]*)", self._data)
        found = pa.array(matches, pa.large_string())
        if found.cast(pa.float64()).equals(numbers.drop_null()):
            blank = pa.nulls(len(numbers), pa.large_string())
            return pc.replace_with_mask(blank, numbers.is_valid(), found)

        # The key is written with other escapes, or some number is not finite.
        records = _objects_of_lines(_as_text_file(io.BytesIO(self._data)))
        return _as_texts([record.get(name) for record in records], {_Number})

    def select(self, positions: list[int]) -> Any:
        import pyarrow as pa

        for position in positions:
            name, column = self.names[position], self._table.column(position)
            if column.type == pa.float64():
                column = self._spellings(name, column.combine_chunks())
            self._table = self._table.set_column(position, name, column.cast(pa.large_string()))
        return super().select(positions)


def _read_flat_lines(path: str, sample: list[Record]) -> FlatLines | None:
    """The quick way, for a file whose keys all appear in the sample and each hold one plain kind
    of value. None for any other file, and for one with a mistake."""
    import pyarrow as pa
    import pyarrow.json

    kinds = {name: _kinds_of([record.get(name) for record in sample]) for name in _keys_of(sample)}
    types = {str: pa.large_string(), _Number: pa.float64(), bool: pa.bool_()}
    if not kinds or any(len(found) > 1 or found - types.keys() for found in kinds.values()):
        return None
    schema = pa.schema({name: types[next(iter(found), str)] for name, found in kinds.items()})

    with pa.input_stream(path) as file:
        data = file.read()
    line_count = data.count(b"\n") + (not data.endswith(b"\n"))
    if data.count(b"\n{") != line_count - 1:
        return None

    options = pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="error")
    try:
        table = pyarrow.json.read_json(pa.BufferReader(data), parse_options=options)
        table.validate(full=True)  # the parser lets bad UTF-8 through
    except pa.ArrowInvalid:
        return None
    return FlatLines(table, kinds, data) if table.num_rows == line_count else None


def _decode(text: str, first_line: int) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, character {error.colno}"
        raise ValueError(f"{place}: this is not valid JSON ({error.msg}); correct it") from error


def _objects_one_by_one(lines: list[str], first_line: int) -> Iterator[Record]:
    for number, line in enumerate(lines, first_line):
        if line.isspace():
            continue
        record = _decode(line.rstrip(), number)
        if not isinstance(record, dict):
            raise ValueError(f"line {number} is not an object; each line must be one row")
        yield record


def _objects_at_once(lines: list[str]) -> list[Record] | None:
    """Faster than line by line, but None if some line is blank or wrong."""
    try:
        records = _DECODER.decode("[" + ",".join(lines) + "]")
    except json.JSONDecodeError:
        return None
    return records if len(records) == len(lines) and set(map(type, records)) == {dict} else None


def _objects_of_lines(lines: Iterator[str]) -> Iterator[Record]:
    first_line = 1
    for batch in _batches(lines):
        yield from _objects_at_once(batch) or _objects_one_by_one(batch, first_line)
        first_line += len(batch)


def _objects_of_list(text: str) -> list[Record]:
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


def _read_lines(path: str, lines: Iterator[str]) -> JsonTable:
    records = _objects_of_lines(lines)
    sample = list(itertools.islice(records, BATCH_ROWS))
    flat = _read_flat_lines(path, sample) if len(sample) == BATCH_ROWS else None
    return flat or _table_of(itertools.chain(sample, records))


def read_json(path: str, is_lines: bool) -> JsonTable | None:
    """None for a .json file that holds no rows, which may be a saved report."""
    import pyarrow as pa

    with _as_text_file(pa.input_stream(path)) as file:
        head = []  # up to the first line that is not blank
        for line in file:
            head.append(line)
            if not line.isspace():
                break

        opening = "".join(head)
        if opening.lstrip().startswith("["):
            return _table_of(_objects_of_list(opening + file.read()))
        if is_lines or _is_row(opening):
            return _read_lines(path, itertools.chain(head, file))
    return None
