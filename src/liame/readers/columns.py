"""Find a table's columns by name, however the names were typed."""

import unicodedata
from collections.abc import Iterable, Sequence

from liame.readers.options import ReadOptions
from liame.readers.source import UnreadableError

_TEXT_NAMES = frozenset(
    """answer body comment content essay message post response story text
    comentario conteudo mensagem postagem redacao resposta texto""".split()
)


class MissingColumnError(UnreadableError):
    """The user named a column that is not there. This stops a run, wherever the table lies."""


def plain_name(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(filter(str.isalnum, letters))


def find_column(columns: Iterable[str], *names: str) -> str | None:
    """The first of `names` that the table has, as the table spells it."""
    spellings: dict[str, str] = {}
    for column in columns:
        spellings[column] = column
        spellings.setdefault(plain_name(column) or column, column)
    found = (spellings.get(name) or spellings.get(plain_name(name)) for name in names)
    return next(filter(None, found), None)


def require_column(columns: Sequence[str], name: str) -> str:
    if column := find_column(columns, name):
        return column
    raise MissingColumnError(f"It has no column '{name}'. Name one of: {_listed(columns)}.")


def names_the_text(cell: str, options: ReadOptions) -> bool:
    wanted = options.text_column or options.sentences_column
    return plain_name(cell) in ({plain_name(wanted)} if wanted else _TEXT_NAMES)


def text_column(columns: Sequence[str], options: ReadOptions) -> str | None:
    """The column of texts. None means that the given sentences make up the text."""
    if options.text_column:
        return require_column(columns, options.text_column)
    likely = [column for column in columns if plain_name(column) in _TEXT_NAMES]
    likely = [column for column in likely if plain_name(column) in ("text", "texto")] or likely
    if len(likely) == 1:
        return likely[0]
    if options.sentences_column:
        return None
    if len(columns) == 1 and len(columns[0].split()) <= 3 and columns[0][-1].isalnum():
        return columns[0]
    raise UnreadableError(
        f"It is not clear which column holds the text. Its header has: {_listed(columns)}. "
        "Name one with --text-column."
    )


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(repr(column[:40]) for column in columns[:40])
