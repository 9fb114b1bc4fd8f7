"""Choose a file's reader by its suffix. Readers load on use, to keep the command quick to start."""

from collections.abc import Iterator
from dataclasses import replace
from pkgutil import resolve_name

from liame.readers.corpora import as_labelled
from liame.readers.options import ReadOptions
from liame.readers.rows import documents_of
from liame.readers.source import Source, UnreadableError, damage_as, refuse_binary
from liame.text.document import MAX_CHARACTERS, Document, Markup

TABLES = {
    ".csv": "delimited:read_delimited",
    ".tsv": "delimited:read_delimited",
    ".jsonl": "jsonfile:read_json_lines",
    ".ndjson": "jsonfile:read_json_lines",
    ".json": "jsonfile:read_json",
    ".xlsx": "workbook:read_workbook",
    ".ods": "workbook:read_workbook",
    ".parquet": "parquet:read_parquet",
}
_DOCUMENTS: dict[str, tuple[str, Markup]] = {
    ".docx": ("office:read_docx", "html"),
    ".odt": ("office:read_odt", "html"),
    ".pdf": ("pdf:read_pdf", "plain"),
}
_TEXTS: dict[str, Markup] = {
    ".txt": "auto",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
}
TREES = frozenset({".rs3", ".rs4", ".dis", ".brackets"})
READABLE = frozenset({*TABLES, *TREES, *_DOCUMENTS, *_TEXTS, ".zip"})
UNSUPPORTED = frozenset({".doc", ".pages", ".rtf", ".xls", ".rar", ".7z"})
"""Formats that hold people's texts, and that we do not read."""


def read_source(source: Source, options: ReadOptions, prefix: str = "") -> Iterator[Document]:
    """A file's documents. Under an unknown suffix it is read as plain text."""
    if source.suffix in UNSUPPORTED:
        raise unsupported(source)
    # A compressed file shows its damage only as it is read.
    with damage_as("what its name says"):
        if source.suffix in TABLES:
            rows = resolve_name(f"liame.readers.{TABLES[source.suffix]}")(source, options)
            yield from documents_of(as_labelled(rows, source, options), options, prefix)
        elif source.suffix in TREES:
            yield from resolve_name("liame.readers.trees:read_trees")(source, options)
        else:
            yield replace(_whole_document(source, options), fields={"path": source.path})


def unsupported(source: Source) -> UnreadableError:
    kind = f"{source.suffix} files" if source.suffix[1:].isalnum() else "files of this kind"
    return UnreadableError(f"liame does not read {kind}. Save it as docx, PDF, xlsx or text.")


def _whole_document(source: Source, options: ReadOptions) -> Document:
    if source.suffix in _DOCUMENTS:
        reader, markup = _DOCUMENTS[source.suffix]
        text = resolve_name(f"liame.readers.{reader}")(source)
        return Document(text, source.id, options.lang, markup, extracted=True)
    with source.open_text() as stream:
        text = stream.read(MAX_CHARACTERS + 1)
    refuse_binary(text)
    if any("\udc80" <= character <= "\udcff" for character in set(text)):
        raise UnreadableError("It is binary, or it mixes encodings. Save it as UTF-8 text.")
    markup = _TEXTS.get(source.suffix, "auto") if options.markup == "auto" else options.markup
    return Document(text, source.id, options.lang, markup)
