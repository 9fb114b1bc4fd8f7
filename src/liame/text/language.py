"""Identify a text's language, leaning towards the two that we score."""

import re
from collections import Counter
from functools import cache, lru_cache
from typing import get_args

from liame.text.document import Language
from liame.text.lexicon import WORD, read_lists

_OURS: tuple[str, ...] = get_args(Language)
_SAMPLE_CHARACTERS = 3000
_MOST_REPEATS = 5
"""A word counts no more often than this, so that a loop cannot outweigh the rest."""
_FAMILIAR_SHARE = 0.3
# Log-likelihood by which another language must lead: hurried Portuguese passes for its neighbours.
_LEAD_NEEDED = {"gl": 40.0}
_USUAL_LEAD = 12.0

_ADDRESS = re.compile(r"(?<!\S)(?=\S*?(?:://|www\.|@|/\w+/|\w\.[a-z]{2,4}\b))\S+")
_QUOTATION = re.compile(r"\"[^\"]*\"|(?<!\w)'[^']*'(?!\w)")
_TITLE = re.compile(r"(?<=[a-zà-ÿ,:] )[A-Z][\w']*(?:(?: [a-z]{1,4}){0,2} [A-Z][\w']*)+")


def identify(plain: str) -> str:
    """The language of the writer's own words, apart from addresses, quotations and titles."""
    counts = Counter(_own_words(_sample(plain)))
    words = [word for word, count in counts.items() for _ in range(min(count, _MOST_REPEATS))]
    return _by_common_words(words) or _by_letters(list(counts))


def _sample(plain: str) -> str:
    """The start, the middle and the end of a long text."""
    if len(plain) <= _SAMPLE_CHARACTERS:
        return plain
    size = _SAMPLE_CHARACTERS // 3
    return " ".join(plain[at : at + size] for at in (0, len(plain) // 2, len(plain) - size))


def _own_words(plain: str) -> list[str]:
    plain = _ADDRESS.sub(" ", plain)
    for borrowed in (_QUOTATION, _TITLE):
        rest = borrowed.sub(" ", plain)
        # A text that opens with its quotation may have nothing else but the author's name.
        if len(WORD.findall(rest)) >= (5 if rest.startswith(" ") else 2):
            plain = rest
    return WORD.findall(plain.lower())


def _by_common_words(words: list[str]) -> str | None:
    """None unless one of our languages is plain to see."""
    own = {lang: [word for word in words if _is_own(word, lang)] for lang in _OURS}
    lang = max(own, key=lambda each: len(own[each]))
    against = sum(len(found) for other, found in own.items() if other != lang)
    against += sum(word in _listed("foreign") for word in words)
    familiar = len(own[lang]) + sum(word in _listed("shared", lang) for word in words)
    is_clear = len(set(own[lang])) >= 2 + 2 * against or (
        not against and len(own[lang]) * 3 >= len(words) > 0
    )
    return lang if is_clear and familiar >= _FAMILIAR_SHARE * len(words) else None


@lru_cache(maxsize=50_000)
def _is_own(word: str, lang: str) -> bool:
    return word in _listed("own", lang) or bool(_spelling(lang).search(word))


@cache
def _listed(name: str, lang: str | None = None) -> frozenset[str]:
    lists = read_lists("languages")
    return frozenset((lists[lang] if lang else lists)[name].split())


@cache
def _spelling(lang: str) -> re.Pattern[str]:
    return re.compile(read_lists("languages")[lang]["spelling"])


def _by_letters(words: list[str]) -> str:
    if not words:
        return _OURS[0]
    # Imported late, since few texts need it.
    from liame.text.letters import log_likelihoods

    likelihoods = log_likelihoods(" ".join(words))
    return max(likelihoods, key=lambda lang: likelihoods[lang] - _lead_needed(lang))


def _lead_needed(lang: str) -> float:
    return 0.0 if lang in _OURS else _LEAD_NEEDED.get(lang, _USUAL_LEAD)
