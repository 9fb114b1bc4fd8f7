"""Whole texts with known faults, as users would bring them: for calibration and for testing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from liame.corruption.informal import make_informal
from liame.scoring.result import Break
from liame.text.document import Document, Language, Sentence
from liame.text.layout import is_finished
from liame.text.prose import read_prose
from liame.training.scorer.corpus import Passage, Row
from liame.training.scorer.examples import Example, disorder, with_run_on

Paragraphs = list[list[str]]


@dataclass(frozen=True, slots=True)
class Trial:
    kind: str
    """`sound`, a kind of break, `shuffle` or `paragraph_shuffle`."""
    lang: Language
    text: str
    faults: tuple[int, ...] = ()
    """The offsets at which the faulty sentences start."""
    context: str | None = None
    relevant: bool | None = None

    @classmethod
    def of(
        cls, kind: str, lang: Language, paragraphs: Paragraphs, faults: Sequence[int] = ()
    ) -> "Trial":
        """`faults` counts sentences. One with no final mark ends its line, as in a chat."""
        text, starts = "", []
        for paragraph in paragraphs:
            for sentence in paragraph:
                starts.append(len(text))
                text += sentence + (" " if is_finished(sentence) else "\n")
            text = text.rstrip() + "\n\n"
        return cls(kind, lang, text.rstrip(), tuple(starts[at] for at in faults))

    def is_at(self, sentence: Sentence | Break) -> bool:
        return any(sentence.start <= offset < sentence.end for offset in self.faults)


def edited_trials(row: Row, random: Random | None = None) -> Iterator[Trial]:
    """The sound text, and then each of its edits. With `random`, all are typed in a hurry."""
    habits = random and random.random()
    for edit in (None, *row["edits"]):
        paragraphs = _written_paragraphs(row)
        if edit:
            at, replaces = edit["sentence"], edit["operation"] == "replace"
            paragraphs = _spliced(paragraphs, at, [edit["text"]], replaces=replaces)
        if habits:
            paragraphs = [make_informal(each, row["lang"], Random(habits)) for each in paragraphs]
        if edit and edit["kind"] != "ok":
            yield Trial.of(edit["kind"], row["lang"], paragraphs, [edit["sentence"]])
        else:
            yield Trial.of("sound", row["lang"], paragraphs)


def trial_of(example: Example) -> Trial:
    if (at := example.fault) is None:
        return Trial.of("sound", example.lang, [list(example.sentences)])
    return Trial.of(min(example.kinds[at]), example.lang, [list(example.sentences)], [at])


def paragraphs_of(passage: Passage, most_sentences: int) -> Paragraphs:
    return passage.by_paragraph(passage.sentences[:most_sentences])


def as_written(passage: Passage, most_sentences: int) -> Trial:
    """Its start, with the headings, lists and markup that `Passage.sentences` leaves out."""
    prose = read_prose(Document(passage.text, lang=passage.lang))
    return Trial("sound", passage.lang, prose.text[: prose.sentences[:most_sentences][-1].end])


def shuffled(lang: Language, paragraphs: Paragraphs, random: Random) -> Trial:
    """Other sentences in the same layout."""
    sentences = [sentence for paragraph in paragraphs for sentence in paragraph]
    order = list(range(len(sentences)))
    while order == sorted(order):
        random.shuffle(order)
    moved = (sentences[at] for at in order)
    layout = [[next(moved) for _ in paragraph] for paragraph in paragraphs]
    return Trial.of("shuffle", lang, layout, _misplaced(order))


def paragraphs_shuffled(lang: Language, paragraphs: Paragraphs, random: Random) -> Trial:
    order = disorder(len(paragraphs), random)
    moved = [paragraphs[at] for at in order]
    starts = [sum(map(len, moved[:at])) for at in _misplaced(order)]
    return Trial.of("paragraph_shuffle", lang, moved, starts)


def with_intruder(
    lang: Language, paragraphs: Paragraphs, foreign: Passage, random: Random
) -> Trial:
    at, sentence = random.randint(0, sum(map(len, paragraphs))), random.choice(foreign.sentences)
    return Trial.of("off_topic", lang, _spliced(paragraphs, at, [sentence]), [at])


def unrelated(passages: Sequence[Passage], random: Random) -> Trial:
    """A short sentence from each text, so that none stands out from the others."""
    sentences = [min(random.choices(each.sentences, k=2), key=len) for each in passages]
    return Trial.of("off_topic", passages[0].lang, [sentences], range(1, len(sentences)))


def with_foreign_paragraph(
    lang: Language, paragraphs: Paragraphs, foreign: Passage, random: Random
) -> Trial:
    others = paragraphs_of(foreign, len(foreign.sentences))
    stray = random.choice([each for each in others if len(each) > 1] or [list(foreign.sentences)])
    at = random.randint(1, len(paragraphs))
    mixed = [*paragraphs[:at], stray[:5], *paragraphs[at:]]
    return Trial.of("off_topic", lang, mixed, [sum(map(len, paragraphs[:at]))])


def with_repeat(lang: Language, paragraphs: Paragraphs, random: Random) -> Trial:
    """A sentence said again word for word, once or many times, or stuck on its own last words."""
    sentences = [sentence for paragraph in paragraphs for sentence in paragraph]
    source = random.randrange(len(sentences))
    if random.random() < 0.4:
        words = re.findall(r"\S+", sentences[source].rstrip(".!?"))
        words = words[: random.randint(1, len(words))]
        stuck = " ".join(words + words[-random.randint(1, 4) :] * random.choice((12, 20, 40)))
        looped = _spliced(paragraphs, source, [f"{stuck}."], replaces=True)
        return Trial.of("repetition", lang, looped, [source])
    at, times = random.randint(source + 1, len(sentences)), random.choice((1, 1, 1, 2, 4))
    repeated = _spliced(paragraphs, at, [sentences[source]] * times)
    return Trial.of("repetition", lang, repeated, range(at, at + times))


def fused(
    lang: Language, sentences: Sequence[str], random: Random, count: int | None = None
) -> Trial:
    example = with_run_on(Example.sound(lang, sentences), random, count)
    return Trial.of("run_on", lang, [list(example.sentences)], list(example.openings or ()))


def answers(passage: Passage, other: Passage, most_sentences: int = 12) -> list[Trial]:
    """A text under its own context, under another's, and its context copied as the answer."""
    true = replace(as_written(passage, most_sentences), context=passage.context, relevant=True)
    wrong = replace(true, context=other.context, relevant=False)
    return [true, wrong, replace(true, text=passage.context or "", relevant=False)]


def _misplaced(order: Sequence[int]) -> list[int]:
    return [at for at in range(1, len(order)) if order[at] != order[at - 1] + 1]


def _written_paragraphs(row: Row) -> Paragraphs:
    paragraphs: Paragraphs = []
    reached = 0
    for sentence in row["sentences"]:
        start = max(reached, row["text"].find(sentence, reached))
        if not paragraphs or "\n\n" in row["text"][reached:start]:
            paragraphs.append([])
        paragraphs[-1].append(sentence)
        reached = start + len(sentence)
    return paragraphs


def _spliced(
    paragraphs: Paragraphs, at: int, sentences: list[str], *, replaces: bool = False
) -> Paragraphs:
    """`at` counts sentences. What is inserted between two paragraphs ends the first."""
    edited = [list(each) for each in paragraphs]
    for paragraph in edited:
        if at <= len(paragraph) - replaces:
            paragraph[at : at + replaces] = sentences
            break
        at -= len(paragraph)
    return edited
