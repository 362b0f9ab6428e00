"""Folders, and the file formats that the library leaves to this package."""

import os
import tempfile
import zipfile
from pathlib import Path
from typing import Any, TypeAlias

from . import _native
from ._json import read_json
from ._parquet import Parquet
from ._tables import ArrowFrame, Table, without_views
from ._workbook import workbook_as_text

PARQUET = (".parquet", ".pq", ".parq")
IPC = (".arrow", ".arrows", ".feather", ".ipc")
JSON_LINES = (".jsonl", ".ndjson")
JSON = (*JSON_LINES, ".json")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
COMPRESSED = (".gz", ".zst")
DELIMITERS = {".tsv": "\t", ".tab": "\t", ".psv": "|"}
LARGEST_UNZIPPED = 2 << 30
PARQUET_START = b"PAR1\x15"  # the magic bytes, and the first byte of a page's header
IPC_FILE_START = b"ARROW1"  # a stream has no magic bytes

# What the extension reads: a table, delimited text, a folder's files, or None for the path itself.
Payload: TypeAlias = "Table | bytes | list[Input] | None"
Input: TypeAlias = "tuple[bytes, Payload]"


def extension(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def inner_extension(path: str) -> str:
    """The extension before that of any compression."""
    if extension(path) in COMPRESSED:
        path = os.path.splitext(path)[0]
    return extension(path)


def _starts_with(path: str, magic: bytes) -> bool:
    with open(path, "rb") as file:
        return file.read(len(magic)) == magic


def _read_ipc(path: str) -> Any:
    import pyarrow as pa

    opener = pa.ipc.open_file if _starts_with(path, IPC_FILE_START) else pa.ipc.open_stream
    return opener(pa.memory_map(path)).read_all()


def _only_table(folder: str) -> str:
    try:
        (table,) = _native.list_folder(os.fsencode(folder))
    except ValueError as error:
        raise ValueError(
            "it does not hold just one table; unpack it, and name the files that are the data"
        ) from error
    return os.fsdecode(table)


def _read_zip(path: str, sheet: str | None) -> Payload:
    """Unpacks it, so that READMEs and hidden files are told from data as in any folder."""
    with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as scratch:
        if sum(member.file_size for member in archive.infolist()) > LARGEST_UNZIPPED:
            raise ValueError("it unpacks to more than the limit of 2 GiB; unpack it first")
        archive.extractall(scratch)

        table = _only_table(scratch)
        opened = None if extension(table) == ".zip" else _open(table, sheet)

        # The folder is about to go, so nothing may be left to read from it later.
        if opened is None:
            return Path(table).read_bytes()
        if isinstance(opened, Parquet):
            return opened.in_memory()
        return opened


def _open(path: str, sheet: str | None) -> Payload:
    """The file's rows, or None if it is for the library to read."""
    kind = extension(path)
    if kind in WORKBOOKS:
        return workbook_as_text(path, sheet)
    if kind == ".zip":
        return _read_zip(path, sheet)
    if kind in IPC:
        return ArrowFrame(_read_ipc(path))
    if inner_extension(path) in JSON:
        return read_json(path, is_lines=inner_extension(path) in JSON_LINES)
    if kind in PARQUET or _starts_with(path, PARQUET_START):  # Hive gives its files no extension
        return Parquet(path)
    return None


def open_path(path: str, sheet: str | None) -> Payload:
    """None leaves the path to the library, which reads delimited text and reports a missing file."""
    if path != "-" and os.path.isdir(path):
        parts = _native.list_folder(os.fsencode(path))
        return [(part, open_path(os.fsdecode(part), sheet)) for part in parts]
    if path == "-" or not os.path.isfile(path) or not os.access(path, os.R_OK):
        return None

    try:
        return _open(path, sheet)
    except (MemoryError, ImportError):
        raise
    except UnicodeDecodeError as error:
        raise ValueError(f"cannot read {path!r}: it is not UTF-8 text; save it as that") from error
    except Exception as error:  # each library has its own kinds
        cause = str(error).partition("\n")[0]
        raise ValueError(f"cannot read {path!r}: {cause}") from error


def loaded(payload: Payload, kind: type[Table]) -> Payload:
    """With its tables of this kind in memory, for a job that reads them again."""
    if isinstance(payload, list):
        return [(name, loaded(part, kind)) for name, part in payload]
    return payload.in_memory() if isinstance(payload, kind) else payload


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

            options = pyarrow.csv.WriteOptions(delimiter=DELIMITERS.get(inner_extension(path), ","))
            plain = pyarrow.table(list(map(without_views, table.columns)), table.column_names)
            pyarrow.csv.write_csv(plain, file, options)
