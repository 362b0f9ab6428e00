"""One Parquet file, with a column for each folder on its path that is named like ``year=2026``."""

import contextlib
import os
import re
from pathlib import PurePath
from typing import Any
from urllib.parse import unquote

from ._tables import ArrowDataset, Frame, Table

NO_PARTITION_VALUE = "__HIVE_DEFAULT_PARTITION__"
PLAIN_INTEGER = re.compile("0|-?[1-9][0-9]{0,17}")
FEW_ROWS = 65_536  # for so few, setting up a dataset costs more than reading them


def _partitions(path: str) -> dict[str, Any]:
    """Arrow scalars. Only what prints as it was written is a number, so 02134 keeps its zero."""
    import pyarrow as pa

    found = {}
    for folder in PurePath(os.path.normpath(path)).parent.parts:
        key, sign, text = map(unquote, folder.partition("="))
        if not key or not sign:
            continue
        if text == NO_PARTITION_VALUE:
            found[key] = pa.scalar(None)
        elif PLAIN_INTEGER.fullmatch(text):
            found[key] = pa.scalar(int(text))
        else:
            found[key] = pa.scalar(text)
    return found


def _delta_encoded(footer: Any) -> set[str]:
    """The columns that pyarrow cannot read as dictionaries."""
    groups = (footer.row_group(i) for i in range(footer.num_row_groups))
    chunks = (group.column(i) for group in groups for i in range(group.num_columns))
    return {chunk.path_in_schema for chunk in chunks if "DELTA" in "".join(chunk.encodings)}


class Parquet(Table):
    """The file is open only while it is read, since a folder may hold thousands."""

    def __init__(self, path: str) -> None:
        self._path = os.path.abspath(path)
        with self._open() as file:
            self._footer = file.metadata
            self._schema = file.schema_arrow

        stored = {name.casefold() for name in self._schema.names}
        self._partitions = {
            key: value for key, value in _partitions(path).items() if key.casefold() not in stored
        }
        self.names = [*self._schema.names, *self._partitions]

    def _open(self, **options: Any) -> Any:
        """With the types that a dataset gives."""
        import pyarrow.parquet as pq

        return pq.ParquetFile(
            self._path, pre_buffer=False, arrow_extensions_enabled=False, **options
        )

    def _read_at_once(self, names: list[str], dictionaries: set[str]) -> Any:
        import pyarrow as pa

        with self._open(metadata=self._footer, read_dictionary=dictionaries) as file:
            table = file.read(names, use_threads=False)

        for key, value in self._partitions.items():
            table = table.append_column(key, pa.repeat(value, table.num_rows))
        return table.select(names)

    def _as_dataset(self, dictionaries: set[str]) -> ArrowDataset:
        """For reading in batches, ahead and on other threads."""
        import pyarrow as pa
        import pyarrow.dataset as ds
        import pyarrow.fs

        partition = ds.scalar(True)
        for key, value in self._partitions.items():
            if value.is_valid:
                partition &= ds.field(key) == value

        parquet = ds.ParquetFileFormat(dictionary_columns=dictionaries)
        files = pyarrow.fs.LocalFileSystem()
        fragment = parquet.make_fragment(self._path, files, partition)

        schema = fragment.physical_schema
        for key, value in self._partitions.items():
            schema = schema.append(pa.field(key, value.type))
        return ArrowDataset(ds.FileSystemDataset([fragment], schema, parquet, files))

    def select(self, positions: list[int]) -> Any:
        # Text that stays in Parquet's dictionaries is never decoded row by row.
        texts = {field.name for field in self._schema if "string" in str(field.type)}
        dictionaries = texts - _delta_encoded(self._footer)

        if self._footer.num_rows <= FEW_ROWS:
            # What fails here is left to the dataset, whose errors the library puts into words.
            with contextlib.suppress(Exception):
                return self._read_at_once([self.names[i] for i in positions], dictionaries)
        return self._as_dataset(dictionaries).select(positions)

    def in_memory(self) -> Frame:
        return self._as_dataset(dictionaries=set()).in_memory()
