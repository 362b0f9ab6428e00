"""Several Arrow tables as one, without losing a column or changing a value."""

import unicodedata
from collections import Counter
from typing import Any


def _fold(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def _renamed(table: Any, known: list[str]) -> Any:
    """Names match as in the library: exactly, or in any case where neither side has a rival."""
    uses = Counter(map(_fold, known)) + Counter(map(_fold, table.column_names))
    once_on_each_side = 2
    spellings = {_fold(name): name for name in known if uses[_fold(name)] == once_on_each_side}
    return table.rename_columns([spellings.get(_fold(name), name) for name in table.column_names])


def _joined(name: str, pieces: list[Any]) -> Any:
    """In a type that holds every piece exactly, or else as text."""
    import pyarrow as pa

    try:
        tables = [pa.table({name: piece}) for piece in pieces]
        return pa.concat_tables(tables, promote_options="permissive").column(0)
    except (pa.ArrowTypeError, pa.ArrowInvalid, pa.ArrowNotImplementedError):
        pass

    try:
        texts = [piece.cast(pa.large_string()) for piece in pieces]
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
        kinds = " and ".join(sorted({str(piece.type) for piece in pieces}))
        raise ValueError(f"column {name!r} has the types {kinds}; give it one") from error
    return pa.chunked_array([chunk for text in texts for chunk in text.chunks], pa.large_string())


def stack(tables: list[Any]) -> Any:
    """The first table's columns come first. One that a table lacks is null in its rows."""
    import pyarrow as pa

    if all(table.schema == tables[0].schema for table in tables):
        return pa.concat_tables(tables)

    names: dict[str, None] = {}  # a set that keeps its order
    parts = []
    for table in tables:
        if len(set(table.column_names)) < table.num_columns:
            raise ValueError("an input has two columns of one name; rename one of them")
        parts.append(_renamed(table, list(names)))
        names |= dict.fromkeys(parts[-1].column_names)

    def piece(part: Any, name: str) -> Any:
        if name in part.column_names:
            return part.column(name)
        return pa.chunked_array([pa.nulls(part.num_rows)])

    return pa.table({name: _joined(name, [piece(part, name) for part in parts]) for name in names})
