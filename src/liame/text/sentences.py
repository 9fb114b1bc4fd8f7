"""Split one paragraph into sentences: sentencex, corrected where real texts defeat it."""

import re
from itertools import pairwise

import sentencex

from liame.text.rules import ABBREVIATIONS, SENTENCE_STARTERS, TITLES
from liame.text.tidy import HIDDEN, tidy_with_origins

_STOP_THEN_WORD = re.compile(r"[\w.]\w\.\)? (?=(\w+)\b[^.])")
# Splitters keep whole what stands in quotes or brackets. But a quotation has sentences of its own,
# and the marks of "x < 2" and ":(" enclose nothing.
_QUOTES = re.compile(r"[\"<>]|(?<!\w)'|'(?!\w)|(?<=[:;=])[()]")
_NEXT_WORD = re.compile(r"[^\W_]")
_CLOSERS = re.compile(r"[.!?\"')\]]*(?: [.!?]+)*")
_CONTEXT = 40


def split_sentences(paragraph: str, lang: str) -> list[tuple[int, int]]:
    """Return the sentences' offsets. Together they cover all but the outer whitespace."""
    plain, origins = tidy_with_origins(paragraph)
    cuts = [0, *(back_over_markup(paragraph, origins[start]) for start in _starts(plain, lang))]
    spans = (trim(paragraph, start, end) for start, end in pairwise([*cuts, len(paragraph)]))
    return [(start, end) for start, end in spans if start < end]


def trim(text: str, start: int, end: int) -> tuple[int, int]:
    """Narrow a span to leave out the whitespace at its ends."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())


def _starts(plain: str, lang: str) -> list[int]:
    """Where the second and later sentences start."""
    found = sentencex.get_sentence_boundaries(lang, _QUOTES.sub(" ", plain))
    ends = {each["start_index"] + len(each["text"].rstrip()) for each in found}
    ends |= {m.end() - 1 for m in _STOP_THEN_WORD.finditer(plain) if m[1] in SENTENCE_STARTERS}
    starts: list[int] = []
    opening = _NEXT_WORD.search(plain)
    following = None
    for end in sorted(ends):
        if opening is None or end <= opening.start():
            continue
        if following is None or following.start() < end:
            following = _NEXT_WORD.search(plain, end)
        if following is None:
            break
        before = plain[max(0, end - _CONTEXT) : end]
        if not _continues(before, following[0], cased=opening[0].isupper()):
            closers = _CLOSERS.match(plain, end)
            start = closers.end() if closers else end
            starts.append(start + (plain[start] == " "))
            opening = following
    return starts


def _continues(before: str, next_letter: str, *, cased: bool) -> bool:
    last_word = before.rpartition(" ")[2].lstrip("([\"'").lower()
    if last_word.endswith(".") and (
        last_word[:-1] in (TITLES if next_letter.isupper() else ABBREVIATIONS)
        or last_word.endswith(("º.", "ª."))
    ):
        return True
    if not next_letter.islower():
        return False
    # As in `"Vem?" perguntou ele`. One who writes in lower case means a new sentence.
    return before.endswith("..") or (cased and not before.endswith("."))


def back_over_markup(text: str, cut: int) -> int:
    """Move a cut back over the markup that opens a sentence or an EDU."""
    while cut and text[cut - 1] == HIDDEN:
        cut -= 1
    return cut
