"""Write scored texts in the format that the user chose."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import Any

from liame.reports.destination import Destination
from liame.reports.records import RECORD_FORMATS, write_records
from liame.reports.words import explain, why_unscored, words_in
from liame.scoring.result import Result
from liame.text.document import Document, Language

Scored = tuple[Document, Result]

SCORE_FORMATS = ("text", *RECORD_FORMATS, "html")

_RECORD_FIELDS = frozenset(field.name for field in fields(Result))
_TABLE_COLUMNS = (
    "id lang status score verdict sentences breaks explanation message signature".split()
)


def write_scores(
    scored: Iterable[Scored],
    destination: Destination,
    keep: Sequence[str] = (),
    ui_lang: Language | None = None,
) -> None:
    words = words_in(ui_lang)
    if destination.format == "text":
        from liame.reports.terminal import print_scores

        with destination.open() as out:
            print_scores(scored, out, keep, words)
    elif destination.format == "html":
        from liame.reports.pages import write_page

        rows = (page_row(document, result, keep) for document, result in scored)
        write_page("report", destination, rows=rows, lang=ui_lang)
    elif destination.format == "xlsx":
        _write_workbook(scored, destination, keep, words)
    elif destination.format in ("csv", "tsv"):
        names = {name: f"input_{name}" if name in _TABLE_COLUMNS else name for name in keep}
        rows = (
            _table_row(result, words) | {names[name]: document.fields.get(name) for name in keep}
            for document, result in scored
        )
        columns = [*_TABLE_COLUMNS, *names.values()]
        write_records(rows, destination, columns, decimal_comma=ui_lang == "pt")
    else:
        write_records((record(*each, keep) for each in scored), destination, ())


def record(document: Document, result: Result, keep: Sequence[str]) -> dict[str, Any]:
    """The result's record with the kept columns. One that would clash gets `input_` before it."""
    values = result.to_record()
    for name in keep:
        clashes = name in _RECORD_FIELDS and (name != "text" or result.text is not None)
        values[f"input_{name}" if clashes else name] = document.fields.get(name)
    return values


def text_of(document: Document, result: Result) -> str:
    """The text that the result's offsets count in."""
    if result.status in ("skipped", "too_long", "invalid"):
        return ""
    return document.text if result.text is None else result.text


def page_row(document: Document, result: Result, keep: Sequence[str] = ()) -> dict[str, Any]:
    """What a web page needs to show one text."""
    return result.to_record() | {
        "text": text_of(document, result),
        "kept": {name: document.fields.get(name) for name in keep},
    }


def _table_row(result: Result, words: dict[str, str]) -> dict[str, Any]:
    return result.to_record() | {
        "sentences": len(result.sentences),
        "breaks": None if result.breaks is None else len(result.breaks),
        "explanation": " ".join(explain(each, words) for each in result.breaks or ()),
    }


def _write_workbook(
    scored: Iterable[Scored], destination: Destination, keep: Sequence[str], words: dict[str, str]
) -> None:
    from liame.reports.workbook import open_workbook

    def headed(**widths: int) -> dict[str, int]:
        return {words[name]: width for name, width in widths.items()}

    own = headed(
        id=16, lang=11, status=12, score=12, verdict=12, breaks=10, explanation=50, text=90
    )
    others = {f"input_{name}" if name in own else name: 20 for name in keep}
    with open_workbook(destination) as add_sheet:
        texts = add_sheet(words["texts"], own | others)
        breaks = add_sheet(
            words["breaks"], headed(id=16, sentence=11, probability=14, explanation=50, text=90)
        )
        signatures: dict[str, None] = {}
        for document, result in scored:
            text, row = text_of(document, result), _table_row(result, words)
            explanation = row["explanation"] if result.verdict else why_unscored(result, words)
            verdict = words[result.verdict] if result.verdict else None
            outcome = [result.status, result.score, verdict, row["breaks"], explanation]
            extras = [document.fields.get(name) for name in keep]
            texts.append([result.id, result.lang, *outcome, text, *extras])
            for each in result.breaks or ():
                found = [each.sentence + 1, each.probability, explain(each, words)]
                breaks.append([result.id, *found, text[each.start : each.end]])
            signatures[result.signature] = None
        about = add_sheet(words["about"], headed(about=120))
        for line in (words["caution"], words["scale"], *signatures):
            about.append([line])
