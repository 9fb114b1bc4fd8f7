"""The close reader's training tasks. Each draws a few texts that differ in one thing."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby
from random import Random

from liame.corruption.informal import make_informal
from liame.text.document import Document, Language
from liame.text.prose import read_prose
from liame.training.scorer.corpus import Corpus, Passage, Row, rows_of
from liame.training.scorer.examples import (
    SOUND,
    UNKNOWN,
    Example,
    crossed_texts,
    disorder,
    edited_text,
    opening_connective,
    with_run_on,
)

# In characters. Most excerpts are short, since a short one teaches as much for less.
_EXCERPT_SIZES = (220, 300, 380, 460, 560, 850)
_LONGEST_SENTENCE = 420
_SHORTEST_STRAY = 35
_INFORMAL_SHARE = 0.12
_INFERENCE_KINDS = {
    "contradiction": frozenset({"contradiction"}),
    "entailment": frozenset({"repetition"}),
    "neutral": UNKNOWN - {"contradiction", "repetition"},
    "not_contradiction": UNKNOWN - {"contradiction"},
}


class Tasks:
    def __init__(self, corpora: list[Corpus]) -> None:
        self._running = [c for c in corpora if c.passages and not c.source.for_order]
        self._everyday = [corpus for corpus in self._running if corpus.source.is_everyday]
        self._crossed, self._edited = rows_of(corpora, "crossed"), rows_of(corpora, "edited")
        replies = groupby(rows_of(corpora, "replies"), lambda row: row["group"])
        threads = (list(rows) for _, rows in replies)
        self._replies = [rows for rows in threads if len({row["relevant"] for row in rows}) == 2]
        self._inference = [c.rows for c in corpora if c.source.form == "inference" and c.rows]
        self._marked = [c.rows for c in corpora if c.source.form == "marked" and c.rows]
        stories = rows_of(corpora, "adversarial")
        originals = {row["id"]: row for row in stories if row["label"]}
        self._adversarial = [
            (originals[row["source_id"]], row)
            for row in stories
            if not row["label"] and row["source_id"] in originals
        ]
        answers = ([p for p in corpus.passages if p.context] for corpus in self._running)
        self._answers = [each for each in answers if len({p.context for p in each}) > 1]
        self._connectives: dict[tuple[Language, str], list[tuple[list[str], str]]] = defaultdict(
            list
        )
        for passage in (passage for corpus in self._running for passage in corpus.passages):
            for at, sentence in enumerate(passage.sentences[1:], 1):
                excerpt = _fitting(passage.sentences[at::-1], 380)[::-1]
                if len(excerpt) > 1 and (found := opening_connective(sentence, passage.lang)):
                    self._connectives[passage.lang, found[0]].append((excerpt, found[1]))

    def draw(self, task: str, random: Random) -> list[Example]:
        make: Callable[[Random], list[Example]] = getattr(self, task)
        examples = make(random)
        if random.random() > _INFORMAL_SHARE:
            return examples
        habits = random.random()
        return [_informal(example, Random(habits)) for example in examples]

    def crossed(self, random: Random) -> list[Example]:
        return crossed_texts(random.choice(self._crossed))

    def edited(self, random: Random) -> list[Example]:
        row = random.choice(self._edited)
        edits = random.sample(row["edits"], min(2, len(row["edits"])))
        return [Example.sound(row["lang"], row["sentences"]), *(edited_text(row, e) for e in edits)]

    def order(self, random: Random) -> list[Example]:
        sound = self.excerpt(random, least=random.choice((2, 3, 3, 4)))[-1]
        shuffled = sound.reordered(disorder(len(sound.sentences), random))
        return [sound, shuffled]

    def jump(self, random: Random) -> list[Example]:
        """A text's own next sentences, and some from elsewhere in it, as a moved paragraph has."""
        while True:
            _, passage, at, before = self._paragraph_break(random)
            starts = passage.paragraph_starts
            elsewhere = [each for each in starts if not at - len(before) - 2 < each < at + 2]
            if elsewhere:
                break
        examples = []
        for start in (at, random.choice(elsewhere)):
            after = _fitting(passage.sentences[start : start + 2], 260)
            places = [*range(at - len(before), at), *range(start, start + len(after))]
            example = Example.unlabelled(passage.lang, [*before, *after])
            examples.append(replace(example, order=tuple(each - places[0] for each in places)))
        return examples

    def intruder(self, random: Random) -> list[Example]:
        """One sentence of another text, in any place, or several in a row."""
        corpus, passage, host = self.excerpt(random)
        foreign = self.foreign(corpus, passage, random, near=0.65)
        start = random.randrange(len(foreign.sentences))
        count = 1 if random.random() < 0.8 else 3
        block = _fitting(foreign.sentences[start : start + count], 300)
        at = random.randint(len(block) > 1, len(host.sentences))
        sentences = (*host.sentences[:at], *block, *host.sentences[at:])
        example = Example.faulty(host.lang, sentences, at, "off_topic")
        unsure = range(at + 1, at + len(block) + 1) if block[1:] else ()
        kinds = tuple(UNKNOWN if n in unsure else each for n, each in enumerate(example.kinds))
        return [replace(example, kinds=kinds)]

    def stray(self, random: Random) -> list[Example]:
        """A short everyday text with a sentence of another, which any reader would notice."""
        [corpus] = random.choices(self._everyday, [len(c.passages) for c in self._everyday])
        passage, sentence = random.choice(corpus.passages), ""
        host = _fitting(passage.sentences, random.choice(_EXCERPT_SIZES[:3]))
        while not _SHORTEST_STRAY <= len(sentence) <= _LONGEST_SENTENCE:
            sentence = random.choice(self.foreign(corpus, passage, random, near=0.8).sentences)
        at = random.randint(len(host) < 2, len(host))
        return [Example.faulty(passage.lang, (*host[:at], sentence, *host[at:]), at, "off_topic")]

    def digression(self, random: Random) -> list[Example]:
        """A text goes on with its own next paragraph, and with one of another text."""
        corpus, passage, at, before = self._paragraph_break(random)
        foreign = self.foreign(corpus, passage, random, near=0.8)
        start = random.choice(foreign.paragraph_starts)
        own = _fitting(passage.sentences[at : at + 2], 260)
        other = foreign.sentences[start : start + len(own)]
        faulty = Example.faulty(passage.lang, [*before, *other], len(before), "off_topic")
        return [Example.sound(passage.lang, [*before, *own]), faulty]

    def repeat(self, random: Random) -> list[Example]:
        host = self.excerpt(random)[-1]
        source = random.randrange(len(host.sentences))
        at = random.randint(source + 1, len(host.sentences))
        sentences = (*host.sentences[:at], host.sentences[source], *host.sentences[at:])
        return [Example.faulty(host.lang, sentences, at, "repetition", source)]

    def run_on(self, random: Random) -> list[Example]:
        return [with_run_on(self.excerpt(random)[-1], random)]

    def connective(self, random: Random) -> list[Example]:
        """Both relations are swapped equally often, so that neither becomes a fault by itself."""
        lang = random.choice(sorted({lang for lang, _ in self._connectives}))
        examples = []
        relations = ("cause", "contrast")
        drawn = [random.choice(self._connectives[lang, relation]) for relation in relations]
        for (sentences, own), (_, other) in zip(drawn, reversed(drawn), strict=True):
            swapped = [*sentences[:-1], other + sentences[-1].removeprefix(own)]
            examples.append(Example.sound(lang, sentences))
            examples.append(Example.faulty(lang, swapped, len(swapped) - 1, "connective"))
        return examples

    def inference(self, random: Random) -> list[Example]:
        row = random.choice(random.choice(self._inference))
        pair = Example.unlabelled(row["lang"], (row["premise"], row["hypothesis"]))
        return [replace(pair, kinds=(SOUND, _INFERENCE_KINDS[row["label"]]))]

    def marked(self, random: Random) -> list[Example]:
        """The sentences up to one that people read, with their marks."""
        row = random.choice(random.choice(self._marked))
        flawed = [2 * votes > row["n_annotators"] for votes in row["break_votes"]]
        [last] = random.choices(range(len(flawed)), [1 + 4 * each for each in flawed])
        count = len(_fitting(row["sentences"][last::-1], 700))
        span = slice(last + 1 - count, last + 1)
        example = Example.unlabelled(row["lang"], row["sentences"][span])
        return [replace(example, flawed=tuple(flawed[span]))]

    def adversarial(self, random: Random) -> list[Example]:
        """A story, and a version that was generated from a broken plot."""
        original, generated = map(_sentences, random.choice(self._adversarial))
        sound, broken = Example.sound("en", original), Example.unlabelled("en", generated)
        changed = tuple(sentence not in original for sentence in generated)
        return [replace(sound, flawed=(False,) * len(original)), replace(broken, flawed=changed)]

    def relevance(self, random: Random) -> list[Example]:
        """An answer to its own question and to another of its field, or the question copied."""
        passage, other = self.answer_and_rival(random)
        own = _fitting(passage.sentences, 320) if random.random() < 0.85 else passage.sentences[:1]
        answer = replace(Example.sound(passage.lang, own), context=passage.context, relevant=True)
        wrong = replace(Example.unlabelled(passage.lang, own), context=other.context)
        if random.random() < 0.1:
            copied = _sentences({"text": passage.context})
            wrong = Example.unlabelled(passage.lang, _fitting(copied, 320))
            wrong = replace(wrong, context=passage.context)
        return [answer, replace(wrong, relevant=False)]

    def brief_relevance(self, random: Random) -> list[Example]:
        """One or two sentences under their own question, and under one of any field."""
        passage = other = random.choice(random.choice(self._answers))
        while other.context == passage.context or other.lang != passage.lang:
            other = random.choice(random.choice(self._answers))
        answer = Example.unlabelled(passage.lang, _fitting(passage.sentences[:2], 200))
        return [replace(answer, context=e.context, relevant=e is passage) for e in (passage, other)]

    def reply(self, random: Random) -> list[Example]:
        """A reply that answers its context, and one that does not."""
        rows = random.choice(self._replies)
        drawn = [
            random.choice([r for r in rows if r["relevant"] is each]) for each in (True, False)
        ]
        return [
            replace(
                Example.unlabelled(row["lang"], _sentences(row)),
                context=row["prompt"],
                relevant=row["relevant"],
            )
            for row in drawn
        ]

    def answer_and_rival(self, random: Random) -> tuple[Passage, Passage]:
        """Two texts of one corpus that answer different questions."""
        answers = random.choice(self._answers)
        passage = other = random.choice(answers)
        while other.context == passage.context:
            other = random.choice(answers)
        return passage, other

    def excerpt(self, random: Random, least: int = 2) -> tuple[Corpus, Passage, Example]:
        """Some sentences in a row, often a text's first."""
        while True:
            [corpus] = random.choices(self._running, [c.source.share for c in self._running])
            passage = random.choice(corpus.passages)
            start = 0 if random.random() < 0.55 else random.randrange(len(passage.sentences))
            sentences = _fitting(passage.sentences[start:], random.choice(_EXCERPT_SIZES))
            if len(sentences) >= least and max(map(len, sentences)) <= _LONGEST_SENTENCE:
                return corpus, passage, Example.sound(passage.lang, sentences)

    def foreign(self, corpus: Corpus, host: Passage, random: Random, near: float) -> Passage:
        """Another text in the host's language, from its own corpus in a share `near` of draws."""
        while True:
            source = corpus if random.random() < near else random.choice(self._running)
            passage = random.choice(source.passages)
            if passage.lang == host.lang and passage.group != host.group:
                return passage

    def _paragraph_break(self, random: Random) -> tuple[Corpus, Passage, int, list[str]]:
        """Where a later paragraph starts, and the sentences that lead up to it."""
        while True:
            corpus, passage, _ = self.excerpt(random)
            if starts := passage.paragraph_starts[1:]:
                at = random.choice(starts)
                return corpus, passage, at, _fitting(passage.sentences[:at][::-1], 300)[::-1]


def _fitting(sentences: tuple[str, ...], characters: int) -> list[str]:
    """The first sentence, and as many more as fit."""
    taken: list[str] = []
    for sentence in sentences:
        characters -= len(sentence)
        if characters < 0 and taken:
            break
        taken.append(sentence)
    return taken


def _sentences(row: Row) -> tuple[str, ...]:
    prose = read_prose(Document(row["text"], lang=row.get("lang", "en")), min_sentences=1)
    return tuple(sentence.text for sentence in prose.sentences) or (row["text"],)


def _informal(example: Example, random: Random) -> Example:
    if example.openings:
        # Respelling would move the offsets.
        return replace(example, sentences=tuple(map(str.lower, example.sentences)))
    return replace(example, sentences=tuple(make_informal(example.sentences, example.lang, random)))
