"""Select and normalise forum posts, as Braz Junior and Fileto (2021) did."""

import re
from dataclasses import dataclass, replace

from liame.text.document import Document
from liame.text.prose import read_prose

_URL = re.compile(r"\b(?:https?://|www\.)[^\s<>\"]*[^\s<>\".,;:!?)\]]", re.IGNORECASE)
_REPEATED = re.compile(r"([.,;:!? ])\1+")


@dataclass(frozen=True, slots=True)
class Selection:
    min_sentences: int | None = None
    max_sentences: int | None = None
    question: bool = False
    normalise: bool = False

    def apply(self, document: Document) -> Document:
        """A text that is not selected stays, with the status `skipped`."""
        if self == Selection():
            return document
        if self.normalise:
            sentences = document.sentences and tuple(map(_normalised, document.sentences))
            document = replace(document, text=_normalised(document.text), sentences=sentences)
        prose = read_prose(document, min_sentences=1)
        count = len(prose.sentences)
        if prose.status != "ok":
            return document
        if not (self.min_sentences or 0) <= count <= (self.max_sentences or count):
            return replace(document, status="skipped", message=f"It has {count} sentences.")
        if self.question and not any("?" in _URL.sub("", each.text) for each in prose.sentences):
            return replace(document, status="skipped", message="It asks no question.")
        return document


def _normalised(text: str) -> str:
    return _REPEATED.sub(r"\1", _URL.sub("URL", text))
