"""Each kind of frame as a table whose columns can be streamed to the library, or rebuilt."""

from collections.abc import Sequence
from typing import Any

SCAN_ROWS = 1 << 20


def library_of(data: object) -> str:
    """The package that defines the object's type or one of its bases, without importing it."""
    modules = {kind.__module__.partition(".")[0].lstrip("_") for kind in type(data).__mro__}
    known = ("pandas", "polars", "pyspark", "duckdb", "pyarrow")
    return next((name for name in known if name in modules), "")


class Table:
    """Named columns that are fetched only when the library asks for them."""

    names: list[str]
    needs_calling_thread = False  # whether the library's other threads must not read it

    def select(self, positions: list[int]) -> Any:
        """Just these columns, as something with ``__arrow_c_stream__``."""
        raise NotImplementedError

    def stream(self, positions: Any) -> object:
        """What the extension calls, with a memoryview of C sizes."""
        return self.select(positions.cast("N").tolist()).__arrow_c_stream__()

    def in_memory(self) -> "Frame":
        import pyarrow as pa

        return ArrowFrame(pa.table(self.select(list(range(len(self.names))))))


class Frame(Table):
    """A table in memory."""

    data: Any

    def in_memory(self) -> "Frame":
        return self

    def column(self, position: int) -> Any:
        """As an Arrow array."""
        raise NotImplementedError

    def rebuilt(self, rows: Any, changed: dict[int, Any], added: dict[str, Any]) -> "Frame":
        """These rows, with some columns replaced and some added. All are Arrow arrays."""
        raise NotImplementedError


def without_views(column: Any) -> Any:
    """pyarrow can neither take rows from string views nor write them as CSV."""
    plain = {"string_view": "large_string", "binary_view": "large_binary"}.get(str(column.type))
    return column.cast(plain) if plain else column


class ArrowFrame(Frame):
    """A pyarrow table or record batch."""

    def __init__(self, table: Any) -> None:
        self.data = table
        self.names = table.schema.names

    def select(self, positions: list[int]) -> Any:
        return self.data.select(positions)

    def column(self, position: int) -> Any:
        return without_views(self.data.column(position))

    def rebuilt(self, rows: Any, changed: dict[int, Any], added: dict[str, Any]) -> Frame:
        import pyarrow as pa

        columns = []
        for position, field in enumerate(self.data.schema):
            values = changed[position] if position in changed else self.column(position).take(rows)
            columns.append(values.cast(field.type))

        table = pa.Table.from_arrays(columns, schema=self.data.schema)
        for name, values in added.items():
            table = table.append_column(name, values)
        return ArrowFrame(table)


def _as_text(series: Any) -> Any:
    import pyarrow as pa

    return pa.array(series.astype(object).map(str, na_action="ignore"), from_pandas=True)


def series_to_arrow(series: Any) -> Any:
    import pyarrow as pa

    try:
        return pa.array(series, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError, pa.ArrowNotImplementedError, OverflowError):
        # Mixed objects read as the text that to_csv would write.
        return _as_text(series)


class SeriesList(Table):
    """pandas columns that need not belong to one frame."""

    def __init__(self, names: list[str], series: Sequence[Any]) -> None:
        self.names = names
        self._series = series
        # By position: the columns already converted to Arrow, and those converted as text.
        self._converted: dict[int, Any] = {}
        self._printed: dict[int, Any] = {}

    def series(self, position: int) -> Any:
        return self._series[position]

    def column(self, position: int) -> Any:
        if position not in self._converted:
            self._converted[position] = series_to_arrow(self.series(position))
        return self._converted[position]

    def _readable(self, position: int) -> Any:
        """Periods, and the intervals that ``cut`` makes, are read by their printed names."""
        column = self.column(position)
        if position not in self._printed and "extension<pandas." in str(column.type):
            self._printed[position] = _as_text(self.series(position))
        return self._printed.get(position, column)

    def select(self, positions: list[int]) -> Any:
        import pyarrow as pa

        return pa.Table.from_arrays(
            [self._readable(i) for i in positions], [self.names[i] for i in positions]
        )


class PandasFrame(SeriesList, Frame):
    def __init__(self, frame: Any) -> None:
        super().__init__([str(name) for name in frame.columns.tolist()], [])
        self.data = frame

    def series(self, position: int) -> Any:
        return self.data.iloc[:, position]

    def rebuilt(self, rows: Any, changed: dict[int, Any], added: dict[str, Any]) -> Frame:
        import pandas as pd

        frame = self.data.take(rows.to_numpy())
        if isinstance(self.data.index, pd.RangeIndex):
            frame = frame.reset_index(drop=True)
        for position, values in changed.items():
            dtype = self.data.dtypes.iloc[position]
            series = values.to_pandas(integer_object_nulls=True).astype(dtype)
            frame.isetitem(position, series.set_axis(frame.index))
        return PandasFrame(
            frame.assign(**{name: values.to_numpy() for name, values in added.items()})
        )


class PolarsFrame(Frame):
    def __init__(self, frame: Any) -> None:
        self.data = frame
        self.names = frame.columns

    def select(self, positions: list[int]) -> Any:
        return type(self.data)([self.data.to_series(i) for i in positions])

    def column(self, position: int) -> Any:
        return self.data.to_series(position).to_arrow()

    def rebuilt(self, rows: Any, changed: dict[int, Any], added: dict[str, Any]) -> Frame:
        import polars as pl

        columns = [
            pl.Series(self.names[i], values).cast(self.data.dtypes[i])
            for i, values in changed.items()
        ]
        columns += [pl.Series(name, values) for name, values in added.items()]
        return PolarsFrame(self.data[pl.Series(rows)].with_columns(columns))


class PolarsQuery(Table):
    """A LazyFrame, which computes only the wanted columns."""

    def __init__(self, query: Any) -> None:
        self._query = query
        self.names = query.collect_schema().names()

    def select(self, positions: list[int]) -> Any:
        import polars as pl

        return self._query.select(pl.nth(positions)).collect()

    def in_memory(self) -> Frame:
        return PolarsFrame(self._query.collect())


class DuckRelation(Table):
    """A DuckDB query. Its columns are chosen by number, so that no name needs quoting."""

    def __init__(self, relation: Any) -> None:
        self._relation = relation
        self.names = relation.columns

    def select(self, positions: list[int]) -> Any:
        return self._relation.project(", ".join(f"#{i + 1}" for i in positions))


class ArrowDataset(Table):
    """A pyarrow dataset, which is scanned in batches."""

    def __init__(self, dataset: Any) -> None:
        self._dataset = dataset
        self.names = dataset.schema.names

    def select(self, positions: list[int]) -> Any:
        columns = [self.names[i] for i in positions]
        scanner = self._dataset.scanner(columns=columns, batch_size=SCAN_ROWS, batch_readahead=2)
        return scanner.to_reader()


class OneShot(Table):
    """A stream, which can be read once."""

    needs_calling_thread = True  # it may draw on a database cursor

    def __init__(self, source: Any) -> None:
        import pyarrow as pa

        self._reader = pa.RecordBatchReader.from_stream(source)
        self.names = self._reader.schema.names

    def select(self, positions: list[int]) -> Any:
        import pyarrow as pa

        schema = pa.schema([self._reader.schema.field(i) for i in positions])
        return pa.RecordBatchReader.from_batches(
            schema, (batch.select(positions) for batch in self._reader)
        )


def as_table(data: Any) -> Table:
    """Wraps any frame or stream that Evenhand takes, and raises TypeError for anything else."""
    library = library_of(data)
    kind = type(data).__name__
    if library == "pandas" and hasattr(data, "columns"):
        return PandasFrame(data)
    if library == "polars" and hasattr(data, "collect_schema"):
        return PolarsQuery(data) if kind == "LazyFrame" else PolarsFrame(data)
    if library == "duckdb" and hasattr(data, "project"):
        return DuckRelation(data)
    if library == "pyarrow" and kind in ("Table", "RecordBatch"):
        return ArrowFrame(data)
    if library == "pyarrow" and hasattr(data, "scanner"):
        return ArrowDataset(data)
    if library == "pyspark":
        raise TypeError("only audit takes a Spark frame; for this, pass a sample's .toArrow()")
    if hasattr(data, "__arrow_c_stream__") and kind not in ("Series", "ChunkedArray"):
        return OneShot(data)
    raise TypeError(f"data must be a path or a frame, not {kind}")


def in_kind_of(original: Any, data: Any) -> Any:
    """A rebuilt frame as the lazy or columnar kind that the original was."""
    kind = type(original).__name__
    if kind == "LazyFrame":
        return data.lazy()
    if kind == "RecordBatch":
        import pyarrow as pa

        return pa.RecordBatch.from_arrays(
            [c.combine_chunks() for c in data.columns], schema=data.schema
        )
    if library_of(original) == "duckdb":
        import duckdb

        return duckdb.from_arrow(data)
    return data
