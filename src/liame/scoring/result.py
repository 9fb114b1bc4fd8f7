"""What scoring a text returns."""

from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

from liame.text.document import Status

COHERENT_FROM = 0.5

Verdict = Literal["coherent", "incoherent"]
BreakKind = Literal["transition", "repetition"]


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Break:
    """A sentence that does not follow. `related` is the earlier sentence involved, if any."""

    sentence: int
    start: int
    end: int
    kind: BreakKind
    probability: float
    related: int | None


class Assessment(NamedTuple):
    score: float
    breaks: tuple[Break, ...] | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    id: str
    lang: str | None
    status: Status
    score: float | None = None
    verdict: Verdict | None = None
    sentences: tuple[Span, ...] = ()
    breaks: tuple[Break, ...] | None = None
    """None where breaks were not assessed: an unscored text, or a whole-text classifier."""
    signature: str
    message: str | None = None
    text: str | None = None
    """The extracted plain text that the offsets count in, for HTML and office files."""

    def to_record(self) -> dict[str, Any]:
        """The JSON Lines record."""
        record = asdict(self)
        for name in ("sentences", "breaks"):
            if record[name] is not None:
                record[name] = list(record[name])
        for name in ("message", "text"):
            if record[name] is None:
                del record[name]
        return record
