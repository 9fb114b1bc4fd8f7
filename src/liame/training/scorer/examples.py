"""Draw groups of sentence pairs: one true pair, and false ones made from the same passage."""

from dataclasses import dataclass, replace
from random import Random

from liame.corruption.informal import make_informal
from liame.training.scorer.corpus import Passage
from liame.training.scorer.recipe import Stage

_EARLY = 6


@dataclass(frozen=True, slots=True)
class Example:
    """A pair and its labels. A label of None is unknown, and takes no part in the loss."""

    first: str
    second: str
    in_order: bool | None
    on_topic: bool | None
    first_opens: bool | None = None
    second_opens: bool | None = None


def draw_group(
    passages: list[Passage], corpora: list[list[Passage]], stage: Stage, random: Random
) -> list[Example]:
    """The true pair comes first, then one in the wrong order, then at times others."""
    while True:
        passage = random.choice(passages)
        group = _group_from(passage, passages, corpora, stage, random)
        if all(max(len(e.first), len(e.second)) <= stage.longest_sentence for e in group):
            break
    if random.random() < 0.12:
        formal = list(dict.fromkeys(s for e in group for s in (e.first, e.second)))
        typed = dict(zip(formal, make_informal(formal, passage.lang, random), strict=True))
        group = [replace(e, first=typed[e.first], second=typed[e.second]) for e in group]
    return group


def _group_from(
    passage: Passage,
    passages: list[Passage],
    corpora: list[list[Passage]],
    stage: Stage,
    random: Random,
) -> list[Example]:
    sentences = passage.sentences
    last = len(sentences) - 1

    def opens(index: int) -> bool | None:
        return (passage.opens or None) if index == 0 else False

    def pair(a: int, b: int, *, in_order: bool) -> Example:
        near = abs(a - b) <= 3
        return Example(sentences[a], sentences[b], in_order, near or None, opens(a), opens(b))

    # Most texts that people score are short, so beginnings are drawn more than their share.
    a = random.choices((0, random.randrange(min(_EARLY, last)), random.randrange(last)), (2, 4, 4))[
        0
    ]
    # A summary leaves sentences out and still holds together.
    b = min(last, a + random.choices((1, 2, 3), (86, 10, 4))[0])
    group = [pair(a, b, in_order=True)]

    later = range(b + 1, min(last, b + 8) + 1)
    earlier = range(max(0, a - 6), a)
    wrong_orders = [((b, a), 45)]
    if later:
        wrong_orders.append(((random.choice(later), b), 20))
        wrong_orders.append(((random.choice(later), a), 7))
    if earlier:
        wrong_orders.append(((a, random.choice(earlier)), 20))
    if len(later) > 2:
        wrong_orders.append(((a, random.choice(later[2:])), 12))
    choices, weights = zip(*wrong_orders, strict=True)
    group.append(pair(*random.choices(choices, weights)[0], in_order=False))

    other = random.choice(passages)
    if stage.far_strangers and random.random() < stage.far_strangers:
        other = _far_from(passage, corpora, random)
    extra = random.random()
    if extra < stage.strangers and other.group != passage.group and other.lang == passage.lang:
        stranger = random.choice(other.sentences)
        first, second = random.choice(((sentences[a], stranger), (stranger, sentences[b])))
        group.append(Example(first, second, None, False))
    elif extra > 0.95:
        echo = " ".join(word for word in sentences[a].split()[:-1] if random.random() > 0.1)
        group.append(Example(sentences[a], f"{echo} {sentences[a].split()[-1]}", False, True))
    return group


def _far_from(passage: Passage, corpora: list[list[Passage]], random: Random) -> Passage:
    """A passage of any corpus, alike in language and casing so that neither gives it away."""

    def look(each: Passage) -> tuple[str, bool]:
        return each.lang, each.sentences[0].islower()

    draws = (random.choice(random.choice(corpora)) for _ in range(100))
    return next((other for other in draws if look(other) == look(passage)), passage)
