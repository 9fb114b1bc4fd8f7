"""JSON Lines, and JSON that holds a list of rows."""

import io
import json
import re
from collections.abc import Iterator
from typing import IO, Any

from liame.readers.options import ReadOptions
from liame.readers.rows import BadRow, Row
from liame.readers.source import MB, Source, UnreadableError, refuse_binary

_LONGEST_LINE = 32 * MB
_LARGEST_JSON = 256 * MB
_OPENS_A_LIST = re.compile(r"\s*\[\s*(?:[{\[]|$)")


def read_json_lines(source: Source, options: ReadOptions) -> Iterator[Row]:
    with source.open_text() as lines:
        yield from _rows_of(lines, options)


def _rows_of(lines: IO[str], options: ReadOptions) -> Iterator[Row]:
    for number, line in enumerate(iter(lambda: lines.readline(_LONGEST_LINE), ""), 1):
        if number == 1:
            refuse_binary(line)
            if _OPENS_A_LIST.match(line):
                raise UnreadableError("It holds a JSON list, not JSON Lines. Name it .json.")
        if len(line) == _LONGEST_LINE:
            while line and line[-1] not in "\r\n":
                line = lines.readline(_LONGEST_LINE)
            yield BadRow(f"Line {number} is over {_LONGEST_LINE // MB} MB.", "too_long")
        elif line := line.strip().removeprefix("\ufeff"):
            try:
                yield _as_row(json.loads(line), options)
            except (ValueError, RecursionError) as error:
                yield BadRow(f"Line {number} is not JSON ({getattr(error, 'msg', error)}).")


def read_json(source: Source, options: ReadOptions) -> Iterator[Row]:
    with source.open_text() as stream:
        text = stream.read(_LARGEST_JSON + 1)
    if len(text) > _LARGEST_JSON:
        raise UnreadableError(f"It is over {_LARGEST_JSON // MB} MB. Save it as JSON Lines.")
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        if getattr(error, "msg", "") != "Extra data":
            raise UnreadableError(f"It is not JSON ({error}). Export it again.") from error
        yield from _rows_of(io.StringIO(text, newline=""), options)
        return
    if isinstance(content, dict):
        content = _rows_within(content)
    for item in content if isinstance(content, list) else [content]:
        # Moodle's export is a list of sheets.
        for row in item if isinstance(item, list) else [item]:
            yield _as_row(row, options)


def _rows_within(wrapper: dict[str, Any]) -> list[Any]:
    if "errorcode" in wrapper and "exception" in wrapper:
        raise UnreadableError(f"It is an error from Moodle: {wrapper.get('message')}")
    if isinstance(wrapper.get("posts"), list):
        return list(wrapper["posts"])
    tables = [v for v in wrapper.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    return tables[0] if len(tables) == 1 and "text" not in wrapper else [wrapper]


def _as_row(value: object, options: ReadOptions) -> Row:
    if isinstance(value, dict):
        return value
    if value is None or isinstance(value, str):
        return {options.text_column or "text": value}
    return BadRow(f"The row is of type {type(value).__name__}, not an object.")
