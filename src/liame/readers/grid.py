"""From a grid of cells to named rows: find the header under any title, and pass over blanks."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from liame.readers.columns import names_the_text, text_column
from liame.readers.corpora import holds_pairs
from liame.readers.options import ReadOptions
from liame.readers.rows import BadRow, Row

Cells = Sequence[str]

ROWS_FOR_HEADER = 30


def header_fit(cells: Cells, options: ReadOptions) -> tuple[bool, int]:
    """How much a row looks like the header: whether it names the text, and its width."""
    named = any(names_the_text(cell, options) for cell in cells)
    holds_data = any(cell.isdigit() or cell.endswith(".") for cell in cells)
    wanted_by_name = bool(options.text_column or options.sentences_column)
    return named and (wanted_by_name or not holds_data), sum(map(bool, cells))


def named_rows(grid: Iterable[Cells | BadRow], options: ReadOptions) -> Iterator[Row]:
    grid = iter(grid)
    head = list(islice(grid, ROWS_FOR_HEADER))
    fits = [(False, 0) if isinstance(row, BadRow) else header_fit(row, options) for row in head]
    widest = max((width for _, width in fits), default=0)
    if not widest:
        yield from (row for row in head if isinstance(row, BadRow))
        return
    # A title is narrower than the table under it.
    at = next(
        chain(
            (index for index, (named, width) in enumerate(fits) if named and width > 1),
            (index for index, (named, _) in enumerate(fits) if named),
            (index for index, (_, width) in enumerate(fits) if width == widest),
        )
    )
    header = head[at]
    assert not isinstance(header, BadRow)
    columns = _distinct_names(header)
    if not holds_pairs(columns):
        text_column(list(filter(None, columns)), options)
    for cells in chain(head[at + 1 :], grid):
        if isinstance(cells, BadRow):
            yield cells
        elif any(cell.strip() for cell in cells[len(columns) :]):
            yield BadRow(
                f"The row has {len(cells)} cells and the header {len(columns)}. "
                "Put quotes around a text that holds the separator."
            )
        elif any(map(str.strip, cells)) or (cells and len(columns) == 1):
            yield {name: cell for name, cell in zip(columns, cells, strict=False) if name}


def _distinct_names(header: Cells) -> list[str]:
    names: dict[str, None] = {}
    columns = []
    for cell in header:
        name = cell.strip()
        while name and name in names:
            name += "_"
        names[name] = None
        columns.append(name)
    return columns
