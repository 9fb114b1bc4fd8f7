"""A text as it arrives (`Document`) and as the models read it (`Prose`)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Language = Literal["pt", "en"]
Markup = Literal["auto", "plain", "markdown", "html"]
Status = Literal[
    "ok", "empty", "too_short", "too_long", "unsupported_language", "skipped", "invalid"
]
Role = Literal["prose", "heading", "item", "aside"]

MAX_CHARACTERS = 2_000_000


@dataclass(frozen=True, slots=True)
class Document:
    """One input text. A reader that cannot supply it sets `status` and says why in `message`."""

    text: str
    id: str = "1"
    lang: Language | None = None
    markup: Markup = "auto"
    sentences: tuple[str, ...] | None = None
    """Sentences to use as given, in place of our splitter's."""
    fields: Mapping[str, Any] = field(default_factory=dict)
    """The row's other columns."""
    extracted: bool = False
    """Whether `text` was taken out of an office file, so that the user has no copy of it."""
    status: Status = "ok"
    message: str | None = None


@dataclass(frozen=True, slots=True)
class Sentence:
    start: int
    end: int
    text: str
    """The tidy form that models read: no markup, one kind of space, composed accents."""
    paragraph: int = 0
    role: Role = "prose"
    """An `aside` is a greeting, a signature or an entry in a reference list."""


@dataclass(frozen=True, slots=True)
class Prose:
    """A document's sentences, with offsets into `text`."""

    text: str
    sentences: tuple[Sentence, ...] = ()
    lang: str | None = None
    extracted: bool = False
    """Whether `text` is plain text taken out of HTML or an office file."""
    status: Status = "ok"
    message: str | None = None
