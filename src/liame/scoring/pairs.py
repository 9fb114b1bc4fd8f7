"""The default way to judge a text: by how well each sentence follows the one before it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from liame.runtime import Stream, load_runtime
from liame.runtime.folder import ModelFolder
from liame.runtime.subwords import Subwords
from liame.scoring.calibration import ORDER_OF_A_LIST, ORDER_OF_A_REPEAT, Calibration, Signals
from liame.scoring.chain import Link, build_chain
from liame.scoring.repetition import Repeat, find_repeats
from liame.scoring.result import COHERENT_FROM, Assessment, Break
from liame.text.document import Prose, Sentence


@dataclass(frozen=True, slots=True)
class Reading:
    links: list[Link]
    repeats: dict[int, Repeat]
    signals: Signals


def read_links(sentences: Sequence[Sentence], subwords: Subwords, stream: Stream) -> Reading:
    links = build_chain(sentences, subwords)
    repeats = find_repeats(sentences)
    order, topic, opening = np.vstack(list(stream(link.pair for link in links))).astype(float).T
    order[[link.bond != "running" for link in links]] = ORDER_OF_A_LIST
    order[[link.later in repeats for link in links]] = ORDER_OF_A_REPEAT
    return Reading(links, repeats, Signals(order, topic, opening[0]))


class PairJudge:
    def __init__(self, model: ModelFolder, *, threads: int, device: str) -> None:
        self._runtime = load_runtime(model, threads=threads, device=device)
        self._calibration = Calibration(**model.description.settings["calibration"])
        self.signature = f"runtime:{self._runtime.name}"
        self.texts_at_once = threads + 1

    def begin(self) -> Callable[[Prose], Assessment]:
        return partial(self._assess, self._runtime.stream(remember=True))

    def _assess(self, stream: Stream, prose: Prose) -> Assessment:
        reading = read_links(prose.sentences, self._runtime.subwords, stream)
        score = self._calibration.score(reading.signals)
        candidates = self._candidates(reading, prose.sentences)
        breaks = [
            each
            for each in candidates
            if each.kind == "repetition" or each.probability >= self._calibration.break_threshold
        ]
        if score < COHERENT_FROM and candidates and not breaks:
            # A writer who is told that a text is incoherent needs somewhere to look.
            breaks = [max(candidates, key=lambda each: each.probability)]
        return Assessment(score, tuple(breaks))

    def _candidates(self, reading: Reading, sentences: Sequence[Sentence]) -> list[Break]:
        """The likeliest fault of each sentence, in the text's order."""
        found: dict[int, Break] = {}
        probabilities = self._calibration.break_probabilities(reading.signals).tolist()
        for link, probability in zip(reading.links, probabilities, strict=True):
            index, sentence = link.later, sentences[link.later]
            best = found[index].probability if index in found else 0
            if link.bond != "distant" and probability > best:
                related = link.earlier if link.earlier != index else None
                found[index] = Break(
                    index, sentence.start, sentence.end, "transition", probability, related
                )
        for index, (earlier, overlap) in reading.repeats.items():
            sentence = sentences[index]
            found[index] = Break(
                index, sentence.start, sentence.end, "repetition", overlap, earlier
            )
        return [found[index] for index in sorted(found)]
