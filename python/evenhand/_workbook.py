"""One sheet of a workbook as CSV, so that titles and totals are found as in any other file.

Calamine lays out every cell between a sheet's corners, and aborts if it cannot. So this file runs
as a process of its own, with no more memory than the workbook's size can justify.
"""

import csv
import datetime
import os
import resource
import subprocess
import sys
import zipfile
from typing import Any

BASE_MEMORY = 150 << 20
MEMORY_PER_BYTE = 16  # of the workbook, once unzipped
LARGEST_EXACT_INTEGER = 2**53
EXIT_REFUSED = 3
TOO_SPARSE = (
    "its cells lie too far apart to be read; delete any stray cell far from the table (Ctrl+End "
    "finds it), or save the sheet as CSV"
)


def workbook_as_text(path: str, sheet: str | None) -> bytes:
    """The named sheet, or the only visible one with data. A line's number is its row's."""
    done = subprocess.run(
        [sys.executable, "-P", __file__, path, sheet or ""],
        capture_output=True,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
    )
    complaint = done.stderr.decode(errors="replace").strip()
    if "memory allocation" in complaint or "Cell limit exceeded" in complaint:
        raise ValueError(TOO_SPARSE)
    if done.returncode != 0:
        raise ValueError(complaint.rpartition("\n")[2] or "its reader was stopped")
    return done.stdout


def _limit_memory(path: str) -> None:
    size = os.path.getsize(path)
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())

    limit = BASE_MEMORY + MEMORY_PER_BYTE * size
    current, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if current == resource.RLIM_INFINITY or limit < current:
        resource.setrlimit(resource.RLIMIT_DATA, (limit, hard))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _choose_sheet(workbook: Any, name: str) -> Any:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    if name:
        matches = [known for known in workbook.sheet_names if known.casefold() == name.casefold()]
        if not matches:
            raise ValueError(f"it has no sheet {name!r}; the sheets are {workbook.sheet_names}")
        return workbook.get_sheet_by_name(matches[0])

    visible = (
        workbook.get_sheet_by_name(about.name)
        for about in workbook.sheets_metadata
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet
    )
    filled = [sheet for sheet in visible if sheet.height]
    if not filled:
        raise ValueError("no visible sheet has data; name a hidden one with --sheet")
    if len(filled) > 1:
        names = [sheet.name for sheet in filled]
        raise ValueError(f"it has data on several sheets, {names}; name one with --sheet")
    return filled[0]


def _spell(cell: Any) -> str:
    """The cell as a CSV would hold it. A workbook keeps even whole numbers as floats."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return "true" if cell else "false"
    if isinstance(cell, float) and cell.is_integer() and abs(cell) <= LARGEST_EXACT_INTEGER:
        return str(int(cell))
    if isinstance(cell, float | int | datetime.date | datetime.time | datetime.timedelta):
        return str(cell)
    return cell.value  # an error, such as #N/A


def _print_sheet(path: str, name: str) -> None:
    from python_calamine import CalamineWorkbook

    _limit_memory(path)
    sheet = _choose_sheet(CalamineWorkbook.from_path(path), name)
    if not sheet.height:
        raise ValueError(f"its sheet {sheet.name!r} is empty")

    with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as out:
        writer = csv.writer(out, quoting=csv.QUOTE_ALL, lineterminator="\n")
        for row in sheet.iter_rows(preserve_errors=True):
            is_blank = row.count("") == len(row)
            writer.writerow([] if is_blank else map(_spell, row))


if __name__ == "__main__":
    try:
        _print_sheet(*sys.argv[1:])
    except Exception as error:
        print(TOO_SPARSE if isinstance(error, MemoryError) else error, file=sys.stderr)
        sys.exit(EXIT_REFUSED)
