"""Harmless edits: a text as it is typed in a hurry, no less coherent than before."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from random import Random

_SHORT_FORMS = {
    "pt": {
        "você": "vc", "vocês": "vcs", "que": "q", "porque": "pq", "também": "tb", "para": "pra",
        "está": "tá", "não": "n", "muito": "mto", "quando": "qdo", "hoje": "hj", "mesmo": "msm",
    },
    "en": {
        "you": "u", "your": "ur", "because": "bc", "don't": "dont", "didn't": "didnt",
        "it's": "its", "I'm": "im", "people": "ppl", "with": "w/", "though": "tho",
    },
}  # fmt: skip
_WORD = re.compile(r"[\w']+")


def make_informal(sentences: Sequence[str], lang: str, random: Random) -> list[str]:
    """Rewrite the sentences in one writer's careless habits."""
    lower, unaccented, shortened, typos = (random.random() < p for p in (0.7, 0.5, 0.4, 0.5))

    def respell(match: re.Match[str]) -> str:
        word = match[0]
        if shortened and word in _SHORT_FORMS[lang] and random.random() < 0.7:
            return _SHORT_FORMS[lang][word]
        if typos and len(word) > 4 and random.random() < 0.06:
            at = random.randrange(1, len(word) - 1)
            return word[:at] + random.choice(("", word[at + 1] + word[at])) + word[at + 2 :]
        return word

    edited = [_WORD.sub(respell, sentence) for sentence in sentences]
    if unaccented:
        edited = [re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", s)) for s in edited]
    # Some writers give a capital to a sentence's first word and to no name.
    recase = str.capitalize if random.random() < 0.35 else str.lower
    return list(map(recase, edited)) if lower else edited


def _with_a_typo(text: str, lang: str, random: Random) -> str:
    words = list(re.finditer(r"[^\W\d]{5,}", text))
    if not words:
        return text
    at = random.choice(words).start() + 2
    return text[:at] + text[at + 1] + text[at] + text[at + 2 :]


def _with_a_paragraph(text: str, lang: str, random: Random) -> str:
    gaps = list(re.finditer(r"(?<=[a-z]{4}\.) (?=[A-Z])", text))
    return (
        f"{text[:at]}\n\n{text[at + 1 :]}" if gaps and (at := random.choice(gaps).start()) else text
    )


HARMLESS_EDITS: dict[str, Callable[[str, str, Random], str]] = {
    "lower case": lambda text, lang, random: text.lower(),
    "spacing": lambda text, lang, random: text.replace(". ", ".  ").replace(", ", " , "),
    "quotes": lambda text, lang, random: re.sub(r'"([^"]*)"', r"“\1”", text).replace("'", "’"),
    "typo": _with_a_typo,
    "new paragraph": _with_a_paragraph,
    "informal spelling": lambda text, lang, random: make_informal([text], lang, random)[0],
}
