"""An audit of a Spark frame: each partition is tallied where it lies, and the tallies merge."""

from collections.abc import Iterator
from typing import Any

from . import _native
from ._options import Options
from ._tables import OneShot, Table


class _Probe(Table):
    """An empty table that records which columns the library asks for."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        self.wanted: list[int] = []

    def select(self, positions: list[int]) -> Any:
        import pyarrow as pa

        self.wanted = positions
        return pa.Table.from_arrays(
            [pa.nulls(0)] * len(positions), [self.names[i] for i in positions]
        )


class _Partition(Table):
    """Has all of the frame's names, but the data of only the columns that will be asked for."""

    def __init__(self, names: list[str], reader: Any) -> None:
        self.names = names
        self._stream = OneShot(reader)

    def select(self, positions: list[int]) -> Any:
        return self._stream.select(list(range(len(positions))))


def _portable(name: str, value: bytes) -> tuple[str, bytes]:
    """Executors may not have the driver's files."""
    if name == "config" and not value.startswith(b"{"):
        with open(value, encoding="utf-8-sig") as file:
            return name, file.read().strip().encode()
    return name, value


def audit(frame: Any, options: Options) -> object:
    """Returns the library's handle of the report."""
    names = list(frame.columns)
    probe = _Probe(names)
    empty = _native.run("tally", [(b"", probe)], options)

    remote = [_portable(*option) for option in options if option[0] != "threads"]
    remote.append(("threads", b"1"))  # Spark already gives each core a task

    def tally(batches: Iterator[Any]) -> Iterator[Any]:
        from itertools import chain

        import pyarrow as pa

        from evenhand import _native

        for first in batches:  # the reader takes the rest
            reader = pa.RecordBatchReader.from_batches(first.schema, chain([first], batches))
            counted = _native.run("tally", [(b"", _Partition(names, reader))], remote)
            yield pa.record_batch([pa.array([counted], pa.binary())], ["tally"])

    plain = frame.toDF(*(f"c{i}" for i in range(len(names))))  # so that no name needs quoting
    wanted = plain.select([f"c{i}" for i in probe.wanted])
    rows = wanted.mapInArrow(tally, "tally binary").collect()

    tallies = [empty, *(bytes(row.tally) for row in rows)]
    return _native.run("tallies", [(b"", counted) for counted in tallies], options)
