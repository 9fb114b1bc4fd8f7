"""Filter a corpus: write the input rows that score well enough."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

from liame.readers import moodle
from liame.reports.destination import Destination
from liame.reports.records import write_records
from liame.reports.scores import Scored, text_of


def write_passing(
    scored: Iterable[Scored], destination: Destination, keep: Sequence[str], min_score: float
) -> None:
    rows = (
        _row(each, keep)
        for each in scored
        if each[1].score is not None and each[1].score >= min_score
    )
    first = list(islice(rows, 1))
    write_records(chain(first, rows), destination, list(first[0]) if first else ["id", "score"])


def _row(scored: Scored, keep: Sequence[str]) -> dict[str, Any]:
    document, result = scored
    row = dict(document.fields)
    if row.keys() <= {"path"}:
        row = {"text": text_of(document, result)} | {name: row.get(name) for name in keep}
    elif moodle.is_forum(list(row)):
        row = {name: row[name] for name in row if name in keep or not moodle.names_a_person(name)}
    if "score" in row:
        row["input_score"] = row.pop("score")
    return {"id": document.id, **row, "score": result.score}
