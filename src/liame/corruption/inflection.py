"""Put a lemma into the form of a word that it replaces."""

import re
from typing import Any

import lemminflect

# For each tense, the endings of -ar, -er and -ir verbs: I, he, we, they.
_ENDINGS = {
    "Pres": ("o a amos am", "o e emos em", "o e imos em"),
    "Past": ("ei ou amos aram", "i eu emos eram", "i iu imos iram"),
    "Imp": ("ava ava ávamos avam", "ia ia íamos iam", "ia ia íamos iam"),
    "Fut": ("arei ará aremos arão", "erei erá eremos erão", "irei irá iremos irão"),
    "Cnd": ("aria aria aríamos ariam", "eria eria eríamos eriam", "iria iria iríamos iriam"),
}
_IRREGULAR = re.compile(
    r"(?:ir|ser|dar|estar|haver|saber|poder|caber|trazer|querer|crer|ler|rir|sorrir"
    r"|(?:des|re|satis)?fazer|(?:contra|des)?dizer|(?:re|pre)?ver|(?:con|inter|pro)?vir"
    r"|(?:man|ob|con|de|re|abs|entre)?ter|.*[aou]ir(?<!guir))"
)
# Their stems change in the present alone.
_IRREGULAR_PRESENT = re.compile(r".*(?:ir|ear|erder|aler|odiar|oer)")
_IRREGULAR_PARTICIPLE = re.compile(r".*(?:abrir|cobrir|screver|ganhar|gastar|pagar|morrer)")
_SPELLING = (("c(?=ei$)", "qu"), ("g(?=ei$)", "gu"), ("ç(?=ei$)", "c"))
_IRREGULAR_ADJECTIVES = {"bom": "bom boa bons boas", "mau": "mau má maus más"}


def inflect(lemma: str, model: Any, lang: str) -> str | None:
    """`lemma` in the form of the spaCy token `model`. None where the form is not known."""
    if model.pos_ == "ADV" and lang == "pt":
        return lemma
    if lang == "en":
        return inflect_english(lemma, model.tag_)
    features = model.morph.to_dict()
    if model.pos_ in ("VERB", "AUX"):
        return conjugate(lemma, features)
    return agree(lemma, features)


def inflect_english(lemma: str, tag: str) -> str | None:
    if tag in ("JJ", "RB", "NN", "VB"):
        return lemma
    return next(iter(lemminflect.getInflection(lemma, tag, inflect_oov=tag[0] == "V")), None)


def english_verb(word: str) -> str | None:
    """The lemma, if the word can be a verb."""
    return next(iter(lemminflect.getAllLemmas(word.lower(), "VERB").get("VERB", ())), None)


def conjugate(verb: str, features: dict[str, str]) -> str | None:
    """Regular Portuguese verbs, in the indicative and the non-finite forms."""
    form = features.get("VerbForm")
    if not verb.endswith(("ar", "er", "ir")) or not verb.isalpha():
        return None
    stem, vowel = verb[:-2], verb[-2]
    if form in ("Inf", "Ger"):
        return verb if form == "Inf" else f"{stem}{vowel}ndo"
    if _IRREGULAR.fullmatch(verb):
        return None
    if form == "Part":
        participle = stem + ("ado" if vowel == "a" else "ido")
        return None if _IRREGULAR_PARTICIPLE.fullmatch(verb) else agree(participle, features)
    # spaCy gives no tense to forms in -aram, which are also pluperfect.
    tense = "Cnd" if features.get("Mood") == "Cnd" else features.get("Tense", "Past")
    person = (features.get("Person") != "1") + 2 * (features.get("Number") == "Plur")
    is_hard = _IRREGULAR_PRESENT.fullmatch(verb) or (vowel == "e" and person == 0)
    if tense not in _ENDINGS or features.get("Mood") == "Sub" or (tense == "Pres" and is_hard):
        return None
    word = stem + _ENDINGS[tense]["aei".index(vowel)].split()[person]
    for pattern, letters in _SPELLING:
        word = re.sub(pattern, letters, word)
    return word


def agree(adjective: str, features: dict[str, str]) -> str | None:
    """A Portuguese adjective in the gender and number of `features`."""
    feminine, plural = features.get("Gender") == "Fem", features.get("Number") == "Plur"
    if adjective in _IRREGULAR_ADJECTIVES:
        return _IRREGULAR_ADJECTIVES[adjective].split()[feminine + 2 * plural]
    if adjective.endswith(("ão", "ês", "eu")) and (feminine or plural):
        return None
    if feminine:
        adjective = re.sub("o$|(?<=[dt]or)$", "a", adjective, count=1)
    if not plural or adjective.endswith("s"):
        return adjective
    unstressed = "eis" if re.search("[áéíóúâêô]", adjective) else "is"
    rules = (("il$", unstressed), ("l$", "is"), ("m$", "ns"), ("(?<=[rz])$", "es"), ("$", "s"))
    pattern, ending = next(rule for rule in rules if re.search(rule[0], adjective))
    return re.sub(pattern, ending, adjective, count=1)
