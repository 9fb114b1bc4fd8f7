"""What the trained scorer reads in validation texts, sound and corrupted."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from liame.concurrency import available_cores, threaded_map
from liame.corruption.informal import make_informal
from liame.corruption.orderings import distinct_shuffles
from liame.reports.progress import with_progress
from liame.runtime import Runtime
from liame.scoring.calibration import Signals
from liame.scoring.pairs import Reading, read_links
from liame.text.document import Sentence
from liame.training.scorer.corpus import Passage
from liame.training.scorer.recipe import Recipe

_SIZES = {2: 8, 3: 12, 4: 14, 5: 16, 7: 14, 10: 13, 15: 10, 25: 8, 50: 4, 100: 1}
_EXCERPTS = 0.25
_INFORMAL = 0.15


@dataclass(frozen=True, slots=True)
class Trial:
    lang: str
    genre: str
    size: int
    sound: Signals
    shuffled: Signals
    intruded: Signals
    """With a sentence of another text put in."""
    spliced: Signals
    """Going on as another text from some point."""
    broken_link: int


def run_trials(recipe: Recipe, passages: dict[str, list[Passage]], runtime: Runtime) -> list[Trial]:
    def run(drawn: tuple[str, Passage, Passage, Random]) -> Trial | None:
        return _trial(runtime, *drawn)

    trials = threaded_map(run, _draw(recipe, passages), available_cores() + 1)
    return list(filter(None, with_progress(trials, "texts", recipe.calibration_texts)))


def _draw(
    recipe: Recipe, passages: dict[str, list[Passage]]
) -> Iterator[tuple[str, Passage, Passage, Random]]:
    sources = [each for each in recipe.sources if len({p.group for p in passages[each.name]}) > 1]
    for number in range(recipe.calibration_texts):
        random = Random(f"{recipe.seed}:calibration:{number}")
        # Flatter than in training, so that small genres are seen often enough.
        (source,) = random.choices(sources, [each.share**0.5 for each in sources])
        passage = random.choice(passages[source.name])
        others = [each for each in passages[source.name] if each.group != passage.group]
        others = [each for each in others if each.lang == passage.lang] or others
        yield source.genre, passage, random.choice(others), random


def _trial(
    runtime: Runtime, genre: str, passage: Passage, other: Passage, random: Random
) -> Trial | None:
    size = min(len(passage.sentences), *random.choices(list(_SIZES), list(_SIZES.values())))
    # A reply or an excerpt starts in the middle of things, and is no less sound.
    start = random.randint(0, len(passage.sentences) - size) * (random.random() < _EXCERPTS)
    own = list(passage.sentences[start : start + size])
    foreign = list(other.sentences[random.randrange(len(other.sentences) - 1) :][:3])
    if random.random() < _INFORMAL:
        typed = make_informal(own + foreign, passage.lang, random)
        own, foreign = typed[:size], typed[size:]
    stream = runtime.stream(remember=True)

    def read(texts: list[str]) -> Reading:
        return read_links([Sentence(0, 0, text) for text in texts], runtime.subwords, stream)

    at = random.randint(1, size)
    orders = distinct_shuffles(own, 1, random)
    if not orders:
        return None
    intruded = read([*own[:at], foreign[0], *own[at:]])
    return Trial(
        passage.lang,
        genre,
        size,
        sound=read(own).signals,
        shuffled=read([own[index] for index in orders[0]]).signals,
        intruded=intruded.signals,
        spliced=read(own[:at] + foreign).signals,
        broken_link=[link.later for link in intruded.links].index(at),
    )
