"""Applies the library's recipe for a rebalanced dataset to a frame."""

import os
from collections.abc import Sequence
from typing import Any

from ._files import IPC, PARQUET, Payload, extension, write_file
from ._stack import stack
from ._tables import ArrowFrame, Frame, Table

Change = tuple[int, memoryview | None, memoryview | None]
TextColumn = tuple[str, memoryview, list[str | None], memoryview | None]


def _array(view: memoryview, kind: str) -> Any:
    """A copy, since the library's memory lasts only for the call."""
    import pyarrow as pa

    arrow_type = pa.type_for_alias(kind)
    return pa.Array.from_buffers(
        arrow_type, len(view) // arrow_type.byte_width, [None, pa.py_buffer(bytes(view))]
    )


def _without_nan(numbers: Any) -> Any:
    import pyarrow.compute as pc

    return pc.if_else(pc.is_nan(numbers), None, numbers)


def _from_text(columns: Sequence[TextColumn]) -> Frame:
    import pyarrow as pa
    import pyarrow.compute as pc

    def values(texts: list[str | None], view: memoryview | None) -> Any:
        if view is None:
            return pa.array(texts, pa.large_string())
        numbers = _without_nan(_array(view, "float64"))
        is_whole = pc.all(pc.equal(numbers, pc.floor(numbers))).as_py()
        return numbers.cast("int64") if is_whole else numbers

    arrays = [
        values(texts, numbers).take(_array(codes, "uint32")) for _, codes, texts, numbers in columns
    ]
    return ArrowFrame(pa.Table.from_arrays(arrays, [column[0] for column in columns]))


def _changed(column: Any, rows: Any, originals: int, change: Change) -> Any:
    import pyarrow as pa
    import pyarrow.compute as pc

    _, numbers, donors = change
    if donors is not None:
        return column.take(pa.concat_arrays([rows[:originals], _array(donors, "int64")]))
    assert numbers is not None
    if pa.types.is_dictionary(column.type):  # a new number would not be one of its categories
        return column.take(rows)
    new = pa.concat_arrays(
        [pa.nulls(originals, "float64"), _without_nan(_array(numbers, "float64"))]
    )
    return pc.coalesce(new.cast(column.type, safe=False), column.take(rows))


class Builder:
    """What the extension calls to make the result, and to write it."""

    def __init__(self, sources: Sequence[Frame], output: str | None) -> None:
        self._sources, self._output = sources, output
        self.result: Frame | None = None

    def _source(self, text_columns: Sequence[TextColumn]) -> Frame:
        if text_columns:
            return _from_text(text_columns)
        if len(self._sources) == 1:
            return self._sources[0]
        tables = [Table.in_memory(source).data for source in self._sources]
        return ArrowFrame(stack(tables))

    def build(
        self,
        row_view: memoryview,
        originals: int,
        parents: memoryview | None,
        weights: memoryview | None,
        changes: Sequence[Change],
        text_columns: Sequence[TextColumn],
    ) -> Frame:
        source, rows = self._source(text_columns), _array(row_view, "int64")
        changed = {
            change[0]: _changed(source.column(change[0]), rows, originals, change)
            for change in changes
        }
        added = {} if parents is None else {"evenhand_parent": _array(parents, "int64")}
        added |= {} if weights is None else {"evenhand_weight": _array(weights, "float64")}
        self.result = source.rebuilt(rows, changed, added)
        return self.result

    def write(self, descriptor: int) -> None:
        assert self.result and self._output
        write_file(Table.in_memory(self.result).data, self._output, descriptor)


def _files_of(payloads: Sequence[Payload]) -> list[Payload]:
    files: list[Payload] = []
    for payload in payloads:
        files += [part for _, part in payload] if isinstance(payload, list) else [payload]
    return files


def builder_for(
    payloads: Sequence[Payload], output: str | os.PathLike[str] | None
) -> Builder | None:
    """None where delimited text becomes delimited text, which the library does by itself."""
    path = None if output is None else os.fspath(output)
    files = _files_of(payloads)
    frames = [payload for payload in files if isinstance(payload, Frame)]
    if frames and len(frames) < len(files):
        raise ValueError("delimited text and other formats cannot be rebalanced together")
    if not frames and not (path and extension(path) in PARQUET + IPC):
        return None
    return Builder(frames, path)
