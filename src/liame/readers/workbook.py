"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from liame.readers.grid import ROWS_FOR_HEADER, Cells, header_fit, named_rows
from liame.readers.options import ReadOptions
from liame.readers.rows import Row, cell_text
from liame.readers.source import MB, Source, UnreadableError, check_unpacked_size, damage_as

_LARGEST = 512 * MB
_MOST_CELLS = 50_000_000
_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,7})"')


def read_workbook(source: Source, options: ReadOptions) -> Iterator[Row]:
    """The rows of every visible sheet that names a column of texts, or else of the longest."""
    content = source.read(_LARGEST)
    with damage_as("a workbook"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_unpacked_size(archive, _LARGEST)
            _check_extent(archive)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        longest: list[Cells] = []
        found = False
        for sheet in workbook.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python()
                grid: list[Cells] = [list(map(cell_text, row)) for row in cells]
                if any(header_fit(row, options)[0] for row in grid[:ROWS_FOR_HEADER]):
                    found = True
                    yield from named_rows(grid, options)
                else:
                    longest = max(longest, grid, key=len)
        if not found:
            yield from named_rows(longest, options)


def _check_extent(archive: zipfile.ZipFile) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell far away would fill the memory."""
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            height, letters = 0, set()
            for cell in _CELL.finditer(archive.read(name)):
                height = max(height, int(cell[2]))
                letters.add(cell[1])
            width = max(map(_column_number, letters), default=0)
            if height * width > _MOST_CELLS:
                raise UnreadableError(
                    f"A sheet spans more than {_MOST_CELLS:,} cells. "
                    "Delete any stray cells far from the table, or save it as CSV."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
