"""The validation texts that the decision layer is fitted on, and what the networks see in them."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray

from liame.concurrency import available_cores, threaded_map
from liame.encoders.blas import single_threaded_blas
from liame.reports.progress import with_progress
from liame.scoring.context import context_sentences
from liame.scoring.contextual.decision import SHORT_TEXT
from liame.scoring.contextual.evidence import Evidence
from liame.scoring.contextual.networks import Networks
from liame.scoring.contextual.parts import compared_parts
from liame.scoring.contextual.run_ons import possible_cuts
from liame.text.document import Document
from liame.text.prose import read_prose
from liame.training.scorer import trials
from liame.training.scorer.corpus import Corpus, Passage, extract, rows_of
from liame.training.scorer.examples import crossed_texts
from liame.training.scorer.tasks import Tasks
from liame.training.scorer.trials import Trial

# In sentences. Shuffles and intruders are made of the texts up to the first length.
_LONGEST_CORRUPTED = 12
_LONGEST_IN_PARAGRAPHS = 20
_LENGTHS = (2, 3, 4, 5, 6, 8, 8, 10, 12, 12, 20, 40)
_INFORMAL_SHARE = 0.12
_REORDERED_FOR_EACH_SHARE = 20
_LONG_FOR_EACH_SHARE = 3


@dataclass(frozen=True, slots=True)
class Case:
    """A trial, and its place in the calibration set."""

    trial: Trial
    origin: str
    """`written`, `crossed`, `running`, `rated`, `reordered`, `answer` or `reply`."""
    family: str
    """Versions of one text share it, and so do texts that were rated against each other."""
    rating: float | None = None

    @property
    def is_labelled(self) -> bool:
        """Whether it is known to be sound or faulty. The others are only ranked in their family."""
        return self.origin not in ("rated", "reordered")


@dataclass(frozen=True, slots=True)
class Reading:
    case: Case
    evidence: Evidence | None
    faulty: list[bool]
    """For each part."""
    run_on: float
    """The greatest logit of a missing full stop."""
    relevance: dict[str, float] | None = None


@dataclass(frozen=True, slots=True)
class Judged:
    """The decision layer's view of the calibration texts."""

    readings: list[Reading]
    incoherence: NDArray[np.float32]
    faults: list[NDArray[np.float32]]
    """For each text, its sentences' logits."""


def calibration_cases(corpora: list[Corpus], running_texts: int, seed: int) -> Iterator[Case]:
    random, tasks = Random(seed), Tasks(corpora)
    for row in rows_of(corpora, "edited"):
        hurry = random if random.random() < _INFORMAL_SHARE else None
        yield from (Case(each, "written", row["id"]) for each in trials.edited_trials(row, hurry))
    for row in rows_of(corpora, "crossed"):
        for example in crossed_texts(row)[:2]:
            yield Case(trials.trial_of(example), "crossed", row["id"])
    for row in rows_of(corpora, "rated"):
        family = row.get("set", "stories")
        yield Case(Trial("sound", row["lang"], row["text"]), "rated", family, row["coherence"])
    for row in rows_of(corpora, "replies"):
        trial = Trial("sound", row["lang"], row["text"], (), row["prompt"], row["relevant"])
        yield Case(trial, "reply", row["group"])
    yield from _running_cases(tasks, running_texts, random)
    yield from _paragraph_cases(corpora, tasks, running_texts // 5, random)
    yield from _answer_cases(tasks, running_texts // 4, random)
    yield from _plain_strays(corpora, tasks, random)
    yield from _long_cases(corpora)


def reordered_cases(corpora: list[Corpus], seed: int, shuffles: int) -> Iterator[Case]:
    """Many more texts, each with its shuffles. The labelled ones are too few to teach order."""
    random = Random(seed)
    for corpus in corpora:
        hosts = [p for p in corpus.passages if len(p.sentences) >= 4 and not p.repeats_itself]
        for passage in hosts[: int(_REORDERED_FOR_EACH_SHARE * corpus.source.share)]:
            for number, sentences in enumerate(_opening_and_extract(passage, random)):
                made = (trials.shuffled(passage.lang, [sentences], random) for _ in range(shuffles))
                for trial in (Trial.of("sound", passage.lang, [sentences]), *made):
                    yield Case(trial, "reordered", f"{passage.id} {number}")


def _opening_and_extract(passage: Passage, random: Random) -> Iterator[list[str]]:
    """In an extract, as in a summary, neighbours are linked less closely."""
    first, *rest = passage.sentences[:25]
    count = random.randint(3, 9)
    yield [first, *rest[:count]]
    if len(rest) >= 1.5 * count:
        yield extract([first, *rest], count, random)


def _long_cases(corpora: list[Corpus]) -> Iterator[Case]:
    """Long sound texts have the most chances of a false alarm, and few are drawn by chance."""
    for corpus in corpora:
        long = [
            p for p in corpus.passages if len(p.sentences) > SHORT_TEXT and not p.repeats_itself
        ]
        for passage in long[-int(1 + _LONG_FOR_EACH_SHARE * corpus.source.share) :]:
            yield Case(trials.as_written(passage, 2 * SHORT_TEXT), "running", f"long {passage.id}")


def _plain_strays(corpora: list[Corpus], tasks: Tasks, random: Random) -> Iterator[Case]:
    """Written strays stay near their subject. These come from another everyday text altogether."""
    for corpus in (each for each in corpora if each.source.form == "edited"):
        for passage in corpus.passages:
            foreign = tasks.foreign(corpus, passage, random, near=0.8)
            paragraphs = trials.paragraphs_of(passage, _LONGEST_CORRUPTED)
            trial = trials.with_intruder(passage.lang, paragraphs, foreign, random)
            yield Case(trial, "written", passage.id)


def _running_cases(tasks: Tasks, count: int, random: Random) -> Iterator[Case]:
    used = set()
    for number in range(count):
        corpus, passage, _ = tasks.excerpt(random)
        if passage.text in used or passage.repeats_itself:
            continue
        used.add(passage.text)
        origin = "written" if corpus.source.is_everyday else "running"
        foreign = tasks.foreign(corpus, passage, random, near=0.6)
        made = _corruptions(passage, foreign, random, is_new=origin == "running")
        yield from (Case(each, origin, f"{number}") for each in made)
    for number in range(count // 8):
        corpus, passage, _ = tasks.excerpt(random)
        others = (tasks.foreign(corpus, passage, random, 0.2) for _ in range(random.randint(2, 3)))
        yield Case(trials.unrelated([passage, *others], random), "running", f"unrelated {number}")


def _paragraph_cases(
    corpora: list[Corpus], tasks: Tasks, count: int, random: Random
) -> Iterator[Case]:
    """Whole texts: as written, with their paragraphs moved, and with one of another text."""
    hosts = [
        (corpus, passage)
        for corpus in corpora
        for passage in corpus.passages
        if passage.has_paragraphs(3, _LONGEST_IN_PARAGRAPHS) and not passage.repeats_itself
    ]
    random.shuffle(hosts)
    hosts.sort(key=lambda each: not each[0].source.for_paragraphs)
    for corpus, passage in hosts[:count]:
        lang, paragraphs = passage.lang, trials.paragraphs_of(passage, _LONGEST_IN_PARAGRAPHS)
        foreign = tasks.foreign(corpus, passage, random, near=0.8)
        for trial in (
            Trial.of("sound", lang, paragraphs),
            trials.paragraphs_shuffled(lang, paragraphs, random),
            trials.with_foreign_paragraph(lang, paragraphs, foreign, random),
        ):
            yield Case(trial, "running", f"paragraphs of {passage.id}")


def _answer_cases(tasks: Tasks, count: int, random: Random) -> Iterator[Case]:
    for number in range(count):
        made = trials.answers(*tasks.answer_and_rival(random))[: 2 + (number % 4 == 0)]
        yield from (Case(each, "answer", f"{number}") for each in made)
    # A wrong answer from its question's own field is the hard case, but not the usual one.
    for number in range(count):
        passage, far = (tasks.answer_and_rival(random)[0] for _ in range(2))
        if far.context != passage.context:
            true, wrong, _ = trials.answers(passage, far, most_sentences=random.randint(1, 3))
            kept = (wrong,) if number % 3 else (true, wrong)
            yield from (Case(each, "answer", f"far {number}") for each in kept)


def _corruptions(
    passage: Passage, foreign: Passage, random: Random, *, is_new: bool
) -> Iterator[Trial]:
    lang, length = passage.lang, random.choice(_LENGTHS)
    if is_new and (length > _LONGEST_CORRUPTED or random.random() < 0.12):
        yield trials.as_written(passage, length)
        return
    paragraphs = trials.paragraphs_of(passage, min(length, _LONGEST_CORRUPTED))
    yield Trial.of("sound", lang, paragraphs)
    yield trials.shuffled(lang, paragraphs, random)
    if (way := random.random()) < 0.55:
        yield trials.with_intruder(lang, paragraphs, foreign, random)
    elif way < 0.8:
        yield trials.with_repeat(lang, paragraphs, random)
    else:
        yield trials.fused(lang, [each for paragraph in paragraphs for each in paragraph], random)


def read_cases(cases: list[Case], networks: Networks) -> list[Reading]:
    stream = networks.encoder.stream(remember=True)

    @single_threaded_blas()
    def read(case: Case) -> Reading | None:
        trial = case.trial
        prose = read_prose(Document(trial.text, lang=trial.lang))
        if not prose.sentences:
            return None
        parts = compared_parts(prose.sentences)
        if trial.context:
            signals, _ = networks.compare(stream, context_sentences(trial.context), parts)
            return Reading(case, None, [], 0.0, signals)
        faulty = [trial.is_at(prose.sentences[part.sentence]) for part in parts]
        if (trial.faults and not any(faulty)) or (len(parts) < 2 and not trial.faults):
            return None
        close = networks.read_closely(parts)
        openings = map(possible_cuts, parts, close.openings) if close else ()
        run_on = max((logit for each in openings for logit in each.values()), default=-20.0)
        return Reading(
            case, networks.examine(stream, parts, trial.lang, close).evidence, faulty, run_on
        )

    readings = threaded_map(read, cases, available_cores() + 1)
    return list(filter(None, with_progress(readings, "texts", len(cases))))
