"""The file formats that need an Arrow library, known by their extension."""

import os
from typing import Any

from ._tables import ArrowDataset, ArrowFrame, Frame, Table

PARQUET = (".parquet", ".pq", ".parq")
IPC = (".arrow", ".arrows", ".feather", ".ipc")
JSON_LINES = (".jsonl", ".ndjson")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def extension(path: str) -> str:
    return os.path.splitext(path)[1].lower()


class Parquet(ArrowDataset):
    """A file, or a folder of them with partitions such as ``year=2026/``."""

    def __init__(self, path: str) -> None:
        import pyarrow.dataset as ds

        self._plain = ds.dataset(path, format="parquet", partitioning="hive")
        # Text that stays in Parquet's dictionaries is never decoded row by row.
        texts = {field.name for field in self._plain.schema if "string" in str(field.type)}
        coded = ds.ParquetFileFormat(dictionary_columns=texts - self._delta_encoded())
        super().__init__(ds.dataset(path, format=coded, partitioning="hive"))

    def _delta_encoded(self) -> set[str]:
        """The columns that pyarrow cannot read as dictionaries."""
        footers = [file.metadata for file in self._plain.get_fragments()]
        groups = [footer.row_group(i) for footer in footers for i in range(footer.num_row_groups)]
        chunks = (group.column(i) for group in groups for i in range(group.num_columns))
        return {chunk.path_in_schema for chunk in chunks if "DELTA" in "".join(chunk.encodings)}

    def in_memory(self) -> Frame:
        return ArrowFrame(self._plain.to_table())


def _holds_parquet(folder: str) -> bool:
    return any(extension(name) in PARQUET for _, _, names in os.walk(folder) for name in names)


def _read_ipc(path: str) -> Any:
    import pyarrow as pa

    with open(path, "rb") as file:
        is_stream = file.read(6) != b"ARROW1"
    return (pa.ipc.open_stream if is_stream else pa.ipc.open_file)(pa.memory_map(path)).read_all()


def _workbook_as_text(path: str) -> bytes:
    """The sheet as delimited text, so that titles and totals are found as in any other file."""
    import fastexcel
    import pyarrow as pa
    import pyarrow.csv

    workbook = fastexcel.read_excel(path)
    sheets = {
        name: workbook.load_sheet(name, header_row=None, dtypes="string")
        for name in workbook.sheet_names
    }
    filled = [name for name, sheet in sheets.items() if sheet.height and sheet.visible == "visible"]
    if len(filled) > 1:
        raise ValueError(
            f"it has data on several sheets, {filled}; save the one you want by itself"
        )
    sink = pa.BufferOutputStream()
    for name in filled:
        pyarrow.csv.write_csv(
            sheets[name].to_arrow(), sink, pyarrow.csv.WriteOptions(include_header=False)
        )
    return bytes(sink.getvalue())


def _open(path: str, kind: str) -> Table | bytes:
    if kind in WORKBOOKS:
        return _workbook_as_text(path)
    if kind in IPC:
        return ArrowFrame(_read_ipc(path))
    if kind in JSON_LINES:
        import pyarrow.json

        return ArrowFrame(pyarrow.json.read_json(path))
    return Parquet(path)


def open_file(path: str) -> Table | bytes | None:
    """None leaves the path to the library, which reads delimited text and reports a missing file."""
    kind = extension(path)
    is_known = kind in PARQUET + IPC + JSON_LINES + WORKBOOKS and os.path.exists(path)
    if not (_holds_parquet(path) if os.path.isdir(path) else is_known):
        return None
    try:
        return _open(path, kind)
    except (MemoryError, ImportError):
        raise
    except Exception as error:  # each library has its own kinds
        raise ValueError(f"cannot read {path!r}: {str(error).splitlines()[0]}") from error


def write_file(table: Any, path: str, descriptor: int) -> None:
    """Writes in the format of the path's extension. The library compresses text itself."""
    with open(descriptor, "wb", closefd=False) as file:
        if extension(path) in PARQUET:
            import pyarrow.parquet

            pyarrow.parquet.write_table(table, file)
        elif extension(path) in IPC:
            import pyarrow as pa

            with pa.ipc.new_file(file, table.schema) as writer:
                writer.write_table(table.unify_dictionaries())
        else:
            import pyarrow.csv

            pyarrow.csv.write_csv(
                table,
                file,
                pyarrow.csv.WriteOptions(delimiter="\t" if extension(path) == ".tsv" else ","),
            )
