"""Turn the rows of any table into documents."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from liame.readers import moodle
from liame.readers.columns import find_column, require_column, text_column
from liame.readers.options import ReadOptions
from liame.readers.source import UnreadableError
from liame.text.document import Document, Status, as_document

_ROWS_FOR_COLUMNS = 50
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True, slots=True)
class BadRow:
    reason: str
    status: Status = "invalid"


Row = dict[str, Any] | BadRow


def documents_of(rows: Iterable[Row], options: ReadOptions, prefix: str = "") -> Iterator[Document]:
    """One document a row. A row without an id gets `prefix` and its number."""
    rows = iter(rows)
    head = list(islice(rows, _ROWS_FOR_COLUMNS))
    if not head:
        return
    columns = list(dict.fromkeys(name for row in head if isinstance(row, dict) for name in row))
    faults = [row.reason for row in head if isinstance(row, BadRow) and row.status == "invalid"]
    if not columns and len(faults) == _ROWS_FOR_COLUMNS:
        raise UnreadableError(f"None of its first rows can be read. {faults[0]}")
    layout = _Layout(columns, options) if columns else None
    for number, row in enumerate(chain(head, rows), 1):
        if isinstance(row, BadRow):
            yield Document("", f"{prefix}{number}", status=row.status, message=row.reason)
        else:
            layout = layout or _Layout(list(row), options)
            yield layout.document(row, f"{prefix}{number}")


class _Layout:
    def __init__(self, columns: Sequence[str], options: ReadOptions) -> None:
        self.options = options
        self.text = text_column(columns, options)
        self.id = find_column(columns, "id", "text_id")
        if options.id_column:
            self.id = require_column(columns, options.id_column)
        self.sentences = options.sentences_column and require_column(
            columns, options.sentences_column
        )
        self.required = {name: require_column(columns, name) for name in options.required}
        self.is_moodle = moodle.is_forum(columns)

    def document(self, row: dict[str, Any], numbered: str) -> Document:
        given = row.get(self.id) if self.id else None
        id = numbered if given in (None, "") else cell_text(given).strip()
        document = self._read(row, id)
        if self.is_moodle:
            document = moodle.as_post(document, row)
        if document.status == "skipped":
            row = {**row, self.text or "": None}
        fields = row | {name: row.get(column) for name, column in self.required.items()}
        return replace(document, fields=fields)

    def _read(self, row: dict[str, Any], id: str) -> Document:
        def invalid(reason: str) -> Document:
            return Document("", id, status="invalid", message=reason)

        for column in filter(None, (self.text, self.sentences)):
            if column not in row:
                return invalid(f"The row has no '{column}'.")
        sentences = list_of_texts(row[self.sentences]) if self.sentences else None
        if self.sentences and sentences is None:
            return invalid(f"'{self.sentences}' is not a list of texts.")
        text = row[self.text] if self.text else " ".join(sentences or ())
        if isinstance(text, str) and _UNDECODED.search(text):
            return invalid("The row is not in the file's encoding. Save the file as UTF-8.")
        document = as_document(text, id, self.options.lang, self.options.markup)
        return replace(document, sentences=sentences, extracted=self.text is None)


def list_of_texts(cell: object) -> tuple[str, ...] | None:
    if isinstance(cell, str):
        with suppress(ValueError, RecursionError):
            cell = json.loads(cell or "[]")
    if cell is None:
        return ()
    if isinstance(cell, list) and all(isinstance(each, str) for each in cell):
        return tuple(cell)
    return None


def cell_text(cell: object) -> str:
    """Spreadsheets and data frames hold the id 7 as 7.0."""
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
