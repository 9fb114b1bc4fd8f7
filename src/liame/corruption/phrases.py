"""Rewrite one event phrase, keeping it grammatical."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from liame.corruption.antonyms import Antonyms
from liame.corruption.inflection import conjugate, english_verb, inflect, inflect_english

NEGATIONS = frozenset(("not", "n't", "never", "não", "nunca", "jamais"))

_SUBJECTS = ("nsubj", "nsubjpass", "nsubj:pass")
_HELPERS = ("aux", "auxpass", "aux:pass", "cop")
_PREDICATIVE = ("acomp", "oprd", "xcomp", "advmod")
# A Portuguese noun's opposite may have another gender than its article.
_OPPOSABLE = {"en": ("VERB", "ADJ", "ADV", "NOUN"), "pt": ("VERB", "ADJ", "ADV")}
_LEADING = "he she it they i we to had have has need needs needed will would decided".split()
_CLITICS = frozenset("me te se nos lhe lhes o a os as".split())
_DO = {"VBD": "did", "VBZ": "does", "VBP": "do", "VB": "do"}
_CLIPPED = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
_PLACEHOLDER = re.compile(r"person ?[xyz]", re.IGNORECASE)


def subject_of(verb: Any) -> list[Any]:
    return _dependent(verb, _SUBJECTS)


def _dependent(head: Any, roles: Sequence[str]) -> list[Any]:
    return next((list(child.subtree) for child in head.children if child.dep_ in roles), [])


@dataclass(frozen=True, slots=True)
class Phrase:
    parse: Any
    lang: str

    @property
    def head(self) -> Any:
        return next(token for token in self.parse if token.head == token)

    @property
    def verb(self) -> Any:
        """The word that carries the tense, or None."""
        helpers = [child for child in self.head.children if child.dep_ in _HELPERS]
        verbs = [*helpers, *[self.head] * (self.head.pos_ in ("VERB", "AUX"))]
        return min(verbs, key=lambda token: token.i, default=None)

    @property
    def subject(self) -> list[Any]:
        return subject_of(self.head)

    @property
    def object(self) -> list[Any]:
        """Without pronouns, which would take another form or place elsewhere."""
        tokens = _dependent(self.head, ("dobj", "obj"))
        return [] if len(tokens) == 1 and tokens[0].pos_ == "PRON" else tokens

    def text_of(self, tokens: Sequence[Any]) -> str:
        return str(self.parse[tokens[0].i : tokens[-1].i + 1].text) if tokens else ""

    def replaced(self, tokens: Sequence[Any], words: str) -> str:
        before, after = self.parse[: tokens[0].i].text_with_ws, self.parse[tokens[-1].i + 1 :].text
        if self.lang == "en":
            article = "an " if re.match("(?!use|uni)[aeiou]|honest", words) else "a "
            before = re.sub(r"(?<= )an? $", article, before)
        return " ".join(f"{before}{words}{tokens[-1].whitespace_}{after}".split())

    def opposites(self, antonyms: Antonyms) -> list[str]:
        """The phrase with one word turned into its opposite."""
        if any(token.lower_ in NEGATIONS for token in self.parse):
            return []
        # Elsewhere our lists, which merge senses, would make "a soft time" of "a hard time".
        predicate = [self.head, *(c for c in self.head.children if c.dep_ in _PREDICATIVE)]
        return [
            self.replaced([token], word)
            for token in self.parse
            # The opposite of "fall" is not that of "fall out" or "fall asleep".
            if token.pos_ in _OPPOSABLE[self.lang] and not _dependent(token, ("prt", "acomp"))
            for opposite in antonyms.own(token.lemma_, token.pos_, self.lang)
            or antonyms.shipped(token.lemma_, token.pos_, self.lang) * (token in predicate)
            if (word := inflect(opposite, token, self.lang))
        ]

    def negated(self) -> str | None:
        verb = self.verb
        if verb is None:
            return None
        for token in self.head.children:
            if token.lower_ == "n't" and token.i:
                helper = token.nbor(-1)
                return self.replaced([helper, token], _CLIPPED.get(helper.lower_, helper.text))
            if token.lower_ in NEGATIONS:
                return self.replaced([token], "")
        if self.lang == "pt":
            start = verb.nbor(-1) if verb.i and verb.nbor(-1).lower_ in _CLITICS else verb
            return self.replaced([start], f"não {start.lower_}")
        if verb != self.head or verb.lemma_ == "be":
            return self.replaced([verb], f"{verb.text} not")
        helper = _DO.get(verb.tag_)
        return helper and self.replaced([verb], f"{helper} not {verb.lemma_}")

    def with_event(self, event: str) -> str | None:
        """This phrase's subject doing `event`, in this phrase's tense, if the verb is another."""
        subject = self.text_of(self.subject)
        words = event.strip().partition("\n")[0].strip(' .!"').split()
        # "She had to buy flour" would be in order wherever it stood, so it becomes "bought".
        leading = {*_LEADING, *subject.lower().split()}
        while words and (_PLACEHOLDER.fullmatch(words[0]) or words[0].lower() in leading):
            del words[0]
        if len(words) < 2 or self.verb is None or _PLACEHOLDER.search(" ".join(words)):
            return None
        if self.lang == "pt":
            lemma: str | None = words[0].lower()
            verb = conjugate(words[0].lower(), self.verb.morph.to_dict())
        else:
            lemma = english_verb(words[0])
            tag = self.verb.tag_ if self.verb.tag_ in ("VBZ", "VBP") else "VBD"
            verb = inflect_english(lemma, tag) if lemma not in (None, "be") and lemma else None
        if verb is None or lemma in (token.lemma_.lower() for token in self.parse):
            return None
        return " ".join([subject, verb, *words[1:]]).strip()
