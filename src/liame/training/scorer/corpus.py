"""A recipe's texts as lists of sentences, split by group and cleared of reserved texts."""

import gzip
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from liame.evaluation.splits import split_of
from liame.readers.labels import Split
from liame.text.document import Document
from liame.text.layout import is_finished
from liame.text.prose import read_prose
from liame.training.scorer.recipe import Recipe, Source

Row = dict[str, Any]

_MOST_SENTENCES = 100
_SHORTEST_TELLING_SENTENCE = 30


@dataclass(frozen=True, slots=True)
class Passage:
    group: str
    lang: str
    text: str
    """As it was given, with the headings, fragments and refrains that `sentences` leaves out."""
    sentences: tuple[str, ...]
    opens: bool
    """Whether the first sentence is known to be a text's beginning."""
    rivals: tuple[tuple[str, ...], ...] = ()
    """Versions that start alike and then go wrong."""
    restatements: tuple[str, ...] = ()
    contradictions: tuple[str, ...] = ()
    """One of each for each of the first two sentences, where the corpus has them."""


def load_passages(data: Path, recipe: Recipe, split: Split) -> dict[str, list[Passage]]:
    """The passages of each source in one split."""
    rows = {source.name: _rows_of(data, source) for source in recipe.sources}
    barred: set[str] = set()
    if split != "test":
        held = [row for name in recipe.reserved for row in corpus_rows(data, name)]
        held += [
            row
            for source in recipe.sources
            for row in rows[source.name]
            if (own := split_of_row(row)) == "test"
            or (own == "validation" and split == "train" and is_wanted(row, source))
        ]
        barred = {key for row in held for key in _sentence_keys(row["text"])}
    return {
        source.name: [
            passage
            for row in rows[source.name]
            if split_of_row(row) == split
            and is_wanted(row, source)
            and barred.isdisjoint(_sentence_keys(row["text"]))
            and len((passage := _passage(row, source)).sentences) >= 3
        ]
        for source in recipe.sources
    }


def _rows_of(data: Path, source: Source) -> list[Row]:
    rows = list(corpus_rows(data, source.file or source.name))
    if not source.has_rivals:
        return rows
    # Such a corpus is made for testing, so its dev split is parted anew by group.
    sound: dict[str, Row] = {
        row["id"]: row | {"rivals": [], "split": "test" if split_of_row(row) == "test" else None}
        for row in rows
        if row["label"]
    }
    for row in rows:
        if not row["label"]:
            sound[row["source_id"]]["rivals"].append(row)
    return list(sound.values())


def corpus_file(data: Path, name: str) -> Path:
    return Path(name) if name.endswith(".jsonl") else data / f"{name}.jsonl.gz"


def corpus_rows(data: Path, name: str) -> Iterator[Row]:
    file = corpus_file(data, name)
    with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as lines:
        yield from map(json.loads, lines)


def split_of_row(row: Row) -> Split:
    given = row.get("split")
    if given is None:
        return split_of(row["group"])
    if given.startswith("test"):
        return "test"
    return "validation" if given in ("dev", "val", "validation") else "train"


def is_wanted(row: Row, source: Source) -> bool:
    kept = all(re.search(pattern, row[name]) for name, pattern in source.keep.items())
    return kept and not any(re.search(pattern, row[name]) for name, pattern in source.drop.items())


def _sentence_keys(text: str) -> Iterator[str]:
    keys = (re.sub(r"\W+", "", part) for part in re.split(r"[.!?]", text.lower()))
    return (key for key in keys if len(key) >= _SHORTEST_TELLING_SENTENCE)


def _passage(row: Row, source: Source) -> Passage:
    # Gold sentences part the headlines that run into the body of a treebank's text.
    text = "\n\n".join(row["sentences"]) if "sentences" in row else row["text"]
    skipped = re.match(source.skip, text)
    text = text[skipped.end() if skipped else 0 :]
    prose = read_prose(Document(text, lang=row["lang"], markup="plain"))
    sentences = [s.text for s in prose.sentences if s.role == "prose" and is_finished(s.text)]
    return Passage(
        row["group"],
        row["lang"],
        row["text"],
        tuple(dict.fromkeys(sentences))[:_MOST_SENTENCES],
        opens=bool(re.search(source.opens, row["id"])),
        rivals=tuple(_passage(rival, source).sentences for rival in row.get("rivals", ())),
        restatements=tuple(row.get("restatements", ())),
        contradictions=tuple(row.get("contradictions", ())),
    )
