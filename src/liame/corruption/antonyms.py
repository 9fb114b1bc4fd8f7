"""Lists of opposites: the shipped ones, and a user's own."""

import csv
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from liame.errors import LiameError
from liame.readers.source import Source
from liame.text.tidy import tidy

_SHIPPED = Path(__file__).parent / "lexicons"
_OPPOSING = ("/r/Antonym", "/r/NotDesires", "/r/NotCapableOf", "/r/NotHasProperty")
_HEADINGS = ("word", "palavra")
_CONCEPTNET_POS = {"v": "VERB", "a": "ADJ", "r": "ADV", "n": "NOUN"}


class Opposition(NamedTuple):
    """An empty language or part of speech stands for any."""

    lang: str
    pos: str
    word: str
    opposite: str


class Antonyms:
    def __init__(self, own: Iterable[Opposition] = ()) -> None:
        self._own, self._shipped = _indexed(own), _indexed(_shipped())

    def own(self, lemma: str, pos: str, lang: str) -> list[str]:
        keys = ((each, part, lemma.lower()) for each in (lang, "") for part in (pos, ""))
        return next(filter(None, map(self._own.get, keys)), [])

    def shipped(self, lemma: str, pos: str, lang: str) -> list[str]:
        return self._shipped.get((lang, pos, lemma.lower()), [])


def read_antonyms(path: Path) -> list[Opposition]:
    """JSON Lines, a table of a word and its opposites on each line, or ConceptNet's assertions."""
    try:
        with Source.on_disk(path).open_text() as lines:
            found = [each for line in lines if line.strip() for each in _oppositions(line.strip())]
    except (ValueError, LookupError, TypeError, AttributeError, csv.Error) as error:
        raise LiameError(
            f"{path} is not a list of antonyms ({error}). Write a word and its opposites on each "
            "line, parted by tabs or commas."
        ) from error
    if not found:
        raise LiameError(f"{path} has no antonyms. Write a word and its opposites on each line.")
    return found


def _oppositions(line: str) -> Iterator[Opposition]:
    if line.startswith("/a/"):
        relation, start, end = line.split("\t")[1:4]
        if relation in _OPPOSING:
            (lang, word, *pos), (other, opposite, *_) = start.split("/")[2:], end.split("/")[2:]
            if lang == other and lang in ("pt", "en"):
                yield Opposition(
                    lang, _CONCEPTNET_POS.get(pos[0], "") if pos else "", word, opposite
                )
    elif line.startswith("{"):
        row = json.loads(line)
        opposites = [row["antonyms"]] if isinstance(row["antonyms"], str) else row["antonyms"]
        for word in row.get("words") or [row["word"]]:
            for opposite in opposites:
                yield Opposition(
                    row.get("lang") or "", row.get("pos") or "", word.strip(), opposite.strip()
                )
    else:
        word, *opposites = next(csv.reader([line.replace("\t", ",").replace(";", ",")]))
        if word.strip().lower() not in _HEADINGS:
            yield from (Opposition("", "", word, each) for each in opposites if each.strip())


def _shipped() -> Iterator[Opposition]:
    for lang in ("en", "pt"):
        for line in (_SHIPPED / f"antonyms-{lang}.txt").read_text(encoding="utf-8").splitlines():
            pos, word, opposite = line.split()
            yield from (
                Opposition(lang, pos, word, opposite),
                Opposition(lang, pos, opposite, word),
            )


def _indexed(oppositions: Iterable[Opposition]) -> dict[tuple[str, str, str], list[str]]:
    index: dict[tuple[str, str, str], list[str]] = {}
    for lang, pos, *typed in oppositions:
        word, opposite = (tidy(each).lower() for each in typed)
        # Only single words can be inflected.
        if opposite.isalpha() and opposite != word:
            index.setdefault((lang, pos, word), []).append(opposite)
    return index
