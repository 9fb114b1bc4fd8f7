"""Draw groups of sentence pairs in a stage's mix: one true pair, and false ones beside it."""

from dataclasses import replace
from itertools import count
from random import Random

from liame.corruption.informal import make_informal
from liame.training.scorer.corpus import Passage
from liame.training.scorer.examples import Example, Pairs
from liame.training.scorer.recipe import Stage

_SHORT, _ATTEMPTS = 110, 40


def draw_group(
    passages: list[Passage], corpora: list[list[Passage]], stage: Stage, random: Random
) -> list[Example]:
    """The true pair comes first, then one that does not follow, then at times others."""
    is_short = random.random() < stage.short
    for attempt in count():
        longest = _SHORT if is_short and attempt < _ATTEMPTS else stage.longest_sentence
        passage = random.choice(passages)
        pairs = Pairs(passage, stage, random)
        group = pairs.with_rivals() or pairs.with_wrong_order()
        if all(max(len(e.told[-1]), len(e.second)) <= longest for e in group):
            break
    # Short sentences say little of their topic, so they need more strangers to learn from.
    for _ in range(2 if is_short and not passage.rivals else random.random() < stage.strangers):
        is_far = random.random() < stage.far_strangers
        other = _alike(passage, corpora if is_far else [passages], random)
        group += pairs.stranger(other, longest)
    if passage.restatements:
        group += pairs.said_again_in_other_words()
    elif random.random() < stage.relations:
        group += pairs.said_again()
    if random.random() < stage.loops:
        group += pairs.going_round()
    if random.random() < stage.fusions:
        group += pairs.garbled()
    if random.random() < stage.informal:
        formal = list(dict.fromkeys(s for e in group for s in (*e.told, e.second)))
        typed = dict(zip(formal, make_informal(formal, passage.lang, random), strict=True))
        group = [
            replace(e, told=tuple(typed[s] for s in e.told), second=typed[e.second]) for e in group
        ]
    return group


def _alike(passage: Passage, corpora: list[list[Passage]], random: Random) -> Passage:
    """A passage alike in language and casing, so that neither gives it away."""

    def look(each: Passage) -> tuple[str, bool]:
        return each.lang, each.sentences[0].islower()

    draws = (random.choice(random.choice(corpora)) for _ in range(100))
    return next((other for other in draws if look(other) == look(passage)), passage)
