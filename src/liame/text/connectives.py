"""Find the words that name a relation between sentences, from a word list."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

Relation = Literal["cause", "contrast", "addition", "conclusion", "time"]

_LEXICON = Path(__file__).parent / "lexicons" / "connectives.toml"


@dataclass(frozen=True, slots=True)
class Connective:
    start: int
    end: int
    word: str
    """As the word list spells it."""
    relation: Relation
    opens: bool
    """Whether it is the sentence's first word."""


def find_connectives(sentence: str, lang: str) -> list[Connective]:
    """In any case, and with or without accents. Offsets count in `sentence`."""
    first_word = _first_word(sentence)
    found = []
    for match in _lexicon(lang)[0].finditer(sentence):
        entry, relation = _entry(match, lang)
        opens = match.start() == first_word
        if opens or not entry.endswith(",") or sentence.startswith(",", match.end()):
            found.append(Connective(*match.span(), entry.rstrip(","), relation, opens))
    return found


def opening_relation(sentence: str, lang: str) -> Relation | None:
    match = _lexicon(lang)[0].match(sentence, _first_word(sentence))
    return _entry(match, lang)[1] if match else None


def _first_word(sentence: str) -> int:
    return next((at for at, letter in enumerate(sentence) if letter.isalnum()), 0)


def _entry(match: re.Match[str], lang: str) -> tuple[str, Relation]:
    return _lexicon(lang)[1][(match.lastindex or 0) - 1]


@cache
def _lexicon(lang: str) -> tuple[re.Pattern[str], list[tuple[str, Relation]]]:
    listed = tomllib.loads(_LEXICON.read_text(encoding="utf-8"))[lang]
    entries = [(entry, relation) for relation, words in listed.items() for entry in words]
    entries.sort(key=lambda each: -len(each[0]))
    choices = "|".join(f"({''.join(map(_spellings, entry.rstrip(',')))})" for entry, _ in entries)
    return re.compile(rf"(?<![^\W_])(?:{choices})(?![^\W_]|-)", re.IGNORECASE), entries


def _spellings(character: str) -> str:
    base_and_accent = unicodedata.normalize("NFD", character)
    if len(base_and_accent) > 1:
        return f"(?:{character}|{base_and_accent[:2]}?)"
    return {" ": r"\s+", "'": "['’]"}.get(character, character)
