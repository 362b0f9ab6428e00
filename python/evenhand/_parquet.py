"""One Parquet file, with a column for each folder on its path that is named like ``year=2026``."""

import os
import re
from pathlib import PurePath
from typing import Any
from urllib.parse import unquote

from ._tables import ArrowDataset, ArrowFrame, Frame

NO_PARTITION_VALUE = "__HIVE_DEFAULT_PARTITION__"
PLAIN_INTEGER = re.compile("0|-?[1-9][0-9]{0,17}")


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


class Parquet(ArrowDataset):
    def __init__(self, path: str) -> None:
        self._path = path
        plain = self._fragment(set())
        stored = {name.casefold() for name in plain.physical_schema.names}
        self._partitions = {
            key: value for key, value in _partitions(path).items() if key.casefold() not in stored
        }

        # Text that stays in Parquet's dictionaries is never decoded row by row.
        texts = {field.name for field in plain.physical_schema if "string" in str(field.type)}
        super().__init__(self._as_dataset(texts - _delta_encoded(plain.metadata)))

    def _fragment(self, coded: set[str], partition: Any = None) -> Any:
        import pyarrow.dataset as ds
        import pyarrow.fs

        return ds.ParquetFileFormat(dictionary_columns=coded).make_fragment(
            os.path.abspath(self._path), pyarrow.fs.LocalFileSystem(), partition
        )

    def _as_dataset(self, coded: set[str]) -> Any:
        import pyarrow as pa
        import pyarrow.dataset as ds

        partition = ds.scalar(True)
        for key, value in self._partitions.items():
            if value.is_valid:
                partition &= ds.field(key) == value

        fragment = self._fragment(coded, partition)
        schema = fragment.physical_schema
        for key, value in self._partitions.items():
            schema = schema.append(pa.field(key, value.type))
        return ds.FileSystemDataset([fragment], schema, fragment.format, fragment.filesystem)

    def in_memory(self) -> Frame:
        return ArrowFrame(self._as_dataset(set()).to_table())
