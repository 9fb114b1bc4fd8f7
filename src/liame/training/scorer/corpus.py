"""A recipe's texts, split by group and cleared of the texts that are reserved for testing."""

import gzip
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from liame.evaluation.splits import split_of
from liame.readers.labels import Split
from liame.scoring.repetition import find_repeats
from liame.text.document import Document, Language
from liame.text.layout import is_finished
from liame.text.prose import read_prose
from liame.training.scorer.recipe import Form, Recipe, Source

Row = dict[str, Any]
Entry = TypeVar("Entry")

_MOST_SENTENCES = 100
# In letters. Shorter sentences recur by chance.
_SHORTEST_DISTINCTIVE_SENTENCE = 30


@dataclass(frozen=True, slots=True)
class Passage:
    """A running text's whole sentences, without its headings, fragments and refrains."""

    id: str
    group: str
    lang: Language
    text: str
    sentences: tuple[str, ...]
    paragraphs: tuple[int, ...]
    context: str | None
    repeats_itself: bool
    """A scraped article may hold its lead twice, and is then no sound text."""

    @property
    def paragraph_starts(self) -> list[int]:
        numbers = self.paragraphs
        return [at for at in range(len(numbers)) if not at or numbers[at] != numbers[at - 1]]

    def by_paragraph(self, entries: Sequence[Entry]) -> list[list[Entry]]:
        """`entries` has one for each of its first sentences."""
        starts = [at for at in self.paragraph_starts if at < len(entries)]
        return [list(entries[start:end]) for start, end in pairwise([*starts, len(entries)])]

    def has_paragraphs(self, least: int, most_sentences: int) -> bool:
        """A line for each sentence makes no paragraphs."""
        count = len(self.paragraph_starts)
        return count >= least and 1.8 * count <= len(self.sentences) <= most_sentences


@dataclass(frozen=True, slots=True)
class Corpus:
    source: Source
    rows: list[Row] = field(default_factory=list)
    """Of every form but running text."""
    passages: list[Passage] = field(default_factory=list)
    """Of running text, and the sound versions of edited and crossed texts."""


def load_corpora(data: Path, recipe: Recipe, *splits: Split) -> list[list[Corpus]]:
    """For each split, each source's part of it."""
    rows = [list(read_rows(recipe.file(data, source.name))) for source in recipe.sources]
    held: dict[Split, set[str]] = {"test": set(), "validation": set()}
    for name in recipe.reserved:
        held["test"].update(*map(_sentence_keys, read_rows(recipe.file(data, name))))
    for source, own in zip(recipe.sources, rows, strict=True):
        for row in own:
            split = split_of_row(row, source.split)
            if split == "test" or (split == "validation" and is_wanted(row, source)):
                held[split] |= _sentence_keys(row)
    barred = {"test": set(), "validation": held["test"], "train": set().union(*held.values())}
    return [
        [_corpus(*each, split, barred[split]) for each in zip(recipe.sources, rows, strict=True)]
        for split in splits
    ]


def rows_of(corpora: list[Corpus], form: Form) -> list[Row]:
    return [row for corpus in corpora if corpus.source.form == form for row in corpus.rows]


def extract(entries: Sequence[Entry], later: int, random: Random) -> list[Entry]:
    """A text's first sentence and so many `later` ones, in order, as a summary might take them."""
    return [entries[at] for at in (0, *sorted(random.sample(range(1, len(entries)), later)))]


def read_rows(file: Path) -> Iterator[Row]:
    with gzip.open(file) as lines:
        yield from map(json.loads, lines)


def split_of_row(row: Row, forced: Split | None = None) -> Split:
    """`forced` is the split of every row that is not for testing."""
    given = row.get("split") or ""
    if given.startswith("test"):
        return "test"
    if forced:
        return forced
    if not given:
        return split_of(row["group"])
    return "validation" if given in ("dev", "val", "validation") else "train"


def is_wanted(row: Row, source: Source) -> bool:
    kept = all(re.search(pattern, row[name]) for name, pattern in source.keep.items())
    return kept and not any(re.search(pattern, row[name]) for name, pattern in source.drop.items())


def _corpus(source: Source, rows: list[Row], split: Split, barred: set[str]) -> Corpus:
    rows = [
        row for row in rows if split_of_row(row, source.split) == split and is_wanted(row, source)
    ]
    most = source.most_texts if split == "train" else source.most_texts // 10
    if len(rows) > most:
        rows = Random(source.name).sample(rows, most)
    rows = [row for row in rows if barred.isdisjoint(_sentence_keys(row))]
    if source.form != "running" and not source.is_everyday:
        return Corpus(source, rows)
    passages = [each for row in rows if len((each := passage_of(row, source)).sentences) > 1]
    return Corpus(source, rows if source.is_everyday else [], passages)


def _sentence_keys(row: Row) -> set[str]:
    text = row.get("text") or row.get("premise") or " ".join(row["before"][0])
    keys = (re.sub(r"\W+", "", part) for part in re.split(r"[.!?]", text.lower()))
    return {key for key in keys if len(key) >= _SHORTEST_DISTINCTIVE_SENTENCE}


def passage_of(row: Row, source: Source) -> Passage:
    if source.form == "crossed":
        sentences = [*row["before"][0], row["sentence"][0], *row["after"]]
        row = row | {"text": " ".join(sentences), "sentences": sentences}
    text = re.sub(rf"(?s)\A(?:{source.skip})", "", row["text"]) if source.skip else row["text"]
    given = tuple(row["sentences"]) if "sentences" in row else None
    prose = read_prose(Document(text, lang=row["lang"], sentences=given))
    whole = {
        sentence.text: sentence.paragraph
        for sentence in prose.sentences
        if sentence.role == "prose" and (source.is_everyday or is_finished(sentence.text))
    }
    return Passage(
        row["id"],
        row["group"],
        row["lang"],
        text,
        tuple(whole)[:_MOST_SENTENCES],
        tuple(whole.values())[:_MOST_SENTENCES],
        context=row.get("prompt"),
        repeats_itself=bool(find_repeats(prose.sentences)),
    )
