"""Judge a text: gather the evidence, weigh it, and turn what stands out into marks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from typing import SupportsFloat

import numpy as np

from liame.concurrency import turns
from liame.encoders.encoder import Stream
from liame.encoders.layers import Floats, Layers, with_prefix
from liame.modelstore.folder import ModelFolder
from liame.scoring.contextual import decision
from liame.scoring.contextual.close_reader import CloseReading
from liame.scoring.contextual.decision import Thresholds, as_rows
from liame.scoring.contextual.focus import focus_of
from liame.scoring.contextual.networks import Findings, Networks
from liame.scoring.contextual.parts import Part, compared_parts, cut_run_ons, paragraph_ranges
from liame.scoring.contextual.reader_heads import FAULTS
from liame.scoring.contextual.run_ons import find_run_ons, may_run_on
from liame.scoring.odds import sigmoid
from liame.scoring.repetition import looping
from liame.scoring.result import COHERENT_FROM, RELEVANT_FROM, Assessment, Break, BreakKind
from liame.text.document import Prose

_REFERENCE = FAULTS.index("reference")
# In characters.
_LONGEST_IN_TURN = 2000


class ContextualJudge:
    least_sentences = 1

    def __init__(self, model: ModelFolder, *, threads: int, device: str) -> None:
        weights = model.weights()
        self._networks = Networks(model.description, weights, threads=threads, device=device)
        self._layers = Layers(with_prefix(weights, "decision"))
        self._thresholds = Thresholds(**model.description.settings["thresholds"])
        self.signature = f"runtime:{self._networks.encoder.runtime}"
        self.texts_at_once = threads

    def begin(self) -> Callable[[Prose], Assessment]:
        return partial(self._in_turn, self._networks.encoder.stream(remember=True))

    def _in_turn(self, stream: Stream, prose: Prose) -> Assessment:
        """Many callers at once slow each other down. A long text takes no turn, and blocks none."""
        is_short = len(prose.text) <= _LONGEST_IN_TURN
        with turns("judging", self.texts_at_once) if is_short else nullcontext():
            return self._assess(stream, prose)

    def _assess(self, stream: Stream, prose: Prose) -> Assessment:
        parts, reading, breaks = self._read(prose)
        relevance = None
        if prose.context:
            signals, faults = self._networks.compare(stream, prose.context, parts)
            relevance = _rounded(sigmoid(decision.relevance_logit(self._layers, as_rows(signals))))
            if relevance < RELEVANT_FROM:
                breaks.append(_mark(prose, parts[0].sentence, "off_prompt", 1 - relevance))
            if reading and faults is not None:
                _resolve_references(reading, faults)
        if len(parts) == 1 and not looping(parts[0].text):
            return Assessment(None, tuple(breaks) if prose.context else None, relevance=relevance)

        findings = self._networks.examine(stream, parts, prose.lang or "", reading)
        logits = decision.fault_logits(self._layers, as_rows(findings.evidence.sentences))
        odds, count = decision.fault_odds(self._layers, logits).sum(), np.array(len(parts))
        text = as_rows(findings.evidence.text)
        incoherence = decision.incoherence(self._layers, odds, count, text)
        score = _rounded(sigmoid(decision.score_logit(self._layers, incoherence, text)))

        candidates = list(self._candidates(prose, parts, logits, findings))
        shown = [each for each in candidates if each.probability >= self._thresholds.mark]
        if score < COHERENT_FROM and not shown:
            # A writer who is told that a text is incoherent needs somewhere to look.
            shown = [max(candidates, key=lambda each: each.probability)]
        holds = {each.sentence: round(1 - each.probability, 3) for each in candidates}
        links = tuple(map(holds.get, range(len(prose.sentences))))
        breaks = sorted([*breaks, *shown], key=lambda each: each.sentence)
        return Assessment(score, tuple(breaks), relevance=relevance, links=links)

    def _read(self, prose: Prose) -> tuple[list[Part], CloseReading | None, list[Break]]:
        """The parts, their close reading, and a mark on each sentence that had to be cut."""
        parts = compared_parts(prose.sentences)
        if len(parts) == 1 and not may_run_on(parts[0]) and not looping(parts[0].text):
            return parts, None, []
        reading = self._networks.read_closely(parts)
        if reading is None or self._thresholds.run_on is None:
            return parts, reading, []
        run_ons = find_run_ons(parts, reading.openings, self._thresholds.run_on)
        if not run_ons:
            return parts, reading, []
        slope, intercept = self._thresholds.run_on_line
        marks = [
            _mark(prose, parts[at].sentence, "run_on", sigmoid(slope * each.logit + intercept))
            for at, each in run_ons.items()
        ]
        parts = cut_run_ons(parts, {at: each.cuts for at, each in run_ons.items()})
        return parts, self._networks.read_closely(parts), marks

    def _candidates(
        self, prose: Prose, parts: Sequence[Part], logits: Floats, findings: Findings
    ) -> Iterator[Break]:
        """The likeliest fault of each compared sentence, in the text's order."""
        probabilities = sigmoid(np.logaddexp.reduce(logits, axis=1))
        unnamed = [kind not in self._thresholds.shown[prose.lang or ""] for kind in FAULTS]
        kinds = np.where(unnamed, -np.inf, logits).argmax(axis=1)
        worst = {parts[at].sentence: at for at in np.argsort(probabilities, kind="stable")}
        starts = [each.start for each in paragraph_ranges(parts)]
        paragraph_before = dict(zip(starts[1:], starts, strict=False))
        for sentence, at in sorted(worst.items()):
            kind = FAULTS[kinds[at]]
            related = _related(kind, at, parts, findings, paragraph_before.get(at))
            related = None if related == sentence else related
            yield _mark(prose, sentence, kind, probabilities[at], related)


def _related(
    kind: BreakKind, at: int, parts: Sequence[Part], findings: Findings, paragraph: int | None
) -> int | None:
    """`paragraph` is where the paragraph before starts, if this part opens one."""
    signals = findings.evidence.sentences
    if kind == "repetition" and signals["loop"][at]:
        return None
    if kind == "repetition" and parts[at].repeats is not None:
        return parts[at].repeats
    if kind in ("contradiction", "repetition"):
        return parts[findings.antecedents[at]].sentence
    is_of_paragraph = kind == "transition" or (
        kind == "off_topic" and signals["paragraph: stray"][at] > 1
    )
    if paragraph is not None and is_of_paragraph:
        return parts[paragraph].sentence
    return parts[at - 1].sentence if at and kind in ("transition", "connective") else None


def _resolve_references(reading: CloseReading, after_context: Floats) -> None:
    """What seemed to point at nothing may point at the context."""
    for at, faults in enumerate(after_context):
        if reading.faults[at, _REFERENCE] > max(0, faults[_REFERENCE]):
            reading.faults[at] = np.minimum(reading.faults[at], faults)


def _mark(
    prose: Prose, index: int, kind: BreakKind, probability: float, related: int | None = None
) -> Break:
    sentence = prose.sentences[index]
    focus = focus_of(kind, index, prose)
    return Break(index, sentence.start, sentence.end, kind, _rounded(probability), related, focus)


def _rounded(probability: SupportsFloat) -> float:
    return round(float(probability), 4)
