"""The interface's words in Portuguese and English. The web pages read the same file."""

import json
import locale
import math
from functools import cache
from pathlib import Path

from liame.scoring.result import Break, Result
from liame.text.document import Language

ASSETS = Path(__file__).with_name("assets")


@cache
def all_words() -> dict[str, dict[str, str]]:
    words: dict[str, dict[str, str]] = json.loads((ASSETS / "words.json").read_bytes())
    return words


def words_in(lang: Language | None) -> dict[str, str]:
    """With no language given, the system's."""
    system = (locale.setlocale(locale.LC_CTYPE) or "").lower()
    return all_words()[lang or ("pt" if system.startswith(("pt", "portug")) else "en")]


def explain(found: Break, words: dict[str, str]) -> str:
    """People count sentences from 1."""
    if found.related is None and found.kind == "transition":
        return words["transition_within"].format(sentence=found.sentence + 1)
    return words[found.kind].format(sentence=found.sentence + 1, related=(found.related or 0) + 1)


def why_unscored(result: Result, words: dict[str, str]) -> str:
    detail = f" {result.message}" if result.status == "invalid" else ""
    return words[result.status] + detail


def shown_score(score: float) -> str:
    """Rounded down, so that 0.497 does not stand as 0.50 beside "incoherent"."""
    return f"{math.floor(score * 100) / 100:.2f}"
