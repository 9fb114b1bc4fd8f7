"""What scoring a text returns."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Literal, NamedTuple

from liame.text.document import Span, Status

COHERENT_FROM = 0.5
RELEVANT_FROM = 0.5

_LEFT_OUT_IF_NULL = ("message", "text", "classes")

Verdict = Literal["coherent", "incoherent"]
BreakKind = Literal[
    "transition",
    "off_topic",
    "repetition",
    "contradiction",
    "connective",
    "reference",
    "run_on",
    "off_prompt",
]


@dataclass(frozen=True, slots=True)
class Break:
    """A sentence that does not follow. `related` is the earlier sentence involved, if any."""

    sentence: int
    start: int
    end: int
    kind: BreakKind
    probability: float
    related: int | None
    focus: Span | None = None
    """The words at fault, where they are known: a connective, or a phrase that refers back."""


class Assessment(NamedTuple):
    score: float | None
    """None for a text that turns out to have nothing to compare."""
    breaks: tuple[Break, ...] | None
    classes: tuple[float, ...] | None = None
    relevance: float | None = None
    links: tuple[float | None, ...] | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    id: str
    lang: str | None
    status: Status
    score: float | None = None
    verdict: Verdict | None = None
    relevance: float | None = None
    """From 0 to 1, and under 0.5 if the text does not answer its context. None without one."""
    sentences: tuple[Span, ...] = ()
    breaks: tuple[Break, ...] | None = None
    """None where breaks were not assessed: an unscored text, or a whole-text classifier."""
    links: tuple[float | None, ...] | None = None
    """For each sentence, from 0 to 1, how well it holds to the text. None if it is not compared."""
    signature: str
    message: str | None = None
    text: str | None = None
    """The extracted plain text that the offsets count in, for HTML and office files."""
    classes: tuple[float, ...] | None = None
    """From a classifier of more than two classes, the probability of each, lowest first."""
    source: str = field(default="", repr=False, compare=False)
    """The text that the offsets count in, so that a notebook can show it. It is in no record."""

    def _repr_html_(self) -> str:
        # By name, since the reports are built on this module.
        html: str = import_module("liame.reports.marked_text").marked_html(self.source, self)
        return html

    def to_record(self) -> dict[str, Any]:
        """The JSON Lines record."""
        return {
            name: list(map(_plain, value)) if isinstance(value, tuple) else value
            for name, value in _fields(self).items()
            if name != "source" and (value is not None or name not in _LEFT_OUT_IF_NULL)
        }


def _fields(value: Result | Break | Span) -> dict[str, Any]:
    """`asdict` would copy every value deeply, at a twentieth of the fast scorer's time."""
    return {name: getattr(value, name) for name in value.__dataclass_fields__}


def _plain(value: object) -> object:
    if isinstance(value, Break | Span):
        return {name: _plain(each) for name, each in _fields(value).items()}
    return value
