"""Say part of a sentence again, as it stands or turned into its contrary."""

import re
from collections.abc import Iterator
from functools import cache
from random import Random

from liame.corruption.antonyms import Antonyms
from liame.corruption.clauses import events_of
from liame.corruption.phrases import Phrase
from liame.discourse.syntax import DEFAULT_PIPELINES, load_pipeline

# Both kinds of sentence open alike, so that only their meaning tells them apart.
_OPENINGS = {
    "en": ("In fact,", "Also,", "However,", "Then", "And", "But", "Indeed,", "Of course,"),
    "pt": ("Na verdade,", "Além disso,", "No entanto,", "Então", "E", "Mas", "De fato,", "Assim,"),
}
_TURN = re.compile(r"^(?:but|or|so|however|mas|ou|porém)\b", re.IGNORECASE)
_SHORTEST, _LONGEST = 3, 24

_antonyms = cache(Antonyms)


def restatement(sentence: str, lang: str, random: Random) -> str | None:
    phrase = next(_claims(sentence, lang, random), None)
    return _as_sentence(phrase.parse.text, phrase, sentence, random) if phrase else None


def contradiction(sentence: str, lang: str, random: Random, *, negating: bool = True) -> str | None:
    """By an antonym, by another number, or by adding or removing a negation."""
    for phrase in _claims(sentence, lang, random):
        numbers = [token for token in phrase.parse if re.fullmatch(r"[1-9]\d{0,3}", token.text)]
        recounted = [
            phrase.replaced([n], str(int(n.text) + random.randint(2, 30))) for n in numbers
        ]
        denial = phrase.negated() if negating else None
        ways = [(phrase.opposites(_antonyms()), 4), (recounted, 1), ([denial or ""], 1)]
        if usable := [(options, weight) for options, weight in ways if any(options)]:
            (options,) = random.choices(*zip(*usable, strict=True))
            return _as_sentence(random.choice(options), phrase, sentence, random)
    return None


def _claims(sentence: str, lang: str, random: Random) -> Iterator[Phrase]:
    """The clauses of a statement that can stand alone, in a random order."""
    if re.search(r'[?"]|\b(?:[Ii]f|[Uu]nless|[Cc]aso)\b|^Se ', sentence):
        return
    pipeline = load_pipeline(DEFAULT_PIPELINES[lang], whole=True)
    events = [_TURN.sub("", each).strip(" .,;:!-") for each in events_of(pipeline(sentence))]
    for event in random.sample(events, len(events)):
        phrase = _shortened(Phrase(pipeline(event), lang), random) if event else None
        if phrase and phrase.subject and phrase.verb and _SHORTEST <= len(phrase.parse) <= _LONGEST:
            yield phrase


def _shortened(phrase: Phrase, random: Random) -> Phrase:
    """People seldom repeat every detail: the phrase may end before one of its prepositions."""
    parse = phrase.parse
    cuts = [t.i for t in parse if t.dep_ in ("prep", "case") and t.i > phrase.head.i + 2]
    if not cuts or (len(parse) <= _LONGEST and random.random() < 0.4):
        return phrase
    text = parse[: random.choice(cuts)].text.rstrip(" ,(-")
    return Phrase(load_pipeline(DEFAULT_PIPELINES[phrase.lang], whole=True)(text), phrase.lang)


def _as_sentence(text: str, phrase: Phrase, source: str, random: Random) -> str:
    if random.random() < 0.3:
        is_name = phrase.parse[0].pos_ == "PROPN" or phrase.parse[0].text == "I"
        text = text if is_name else text[0].lower() + text[1:]
        text = f"{random.choice(_OPENINGS[phrase.lang])} {text}"
    return f"{text.lower() if source.islower() else text[0].upper() + text[1:]}."
