"""A text's words, with their offsets and the encoder's vectors for them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from liame.encoders.encoder import Encoder
from liame.encoders.onnx import OnnxEncoder
from liame.encoders.subwords import Subwords
from liame.modelstore.folder import Description
from liame.text.document import Prose, Span
from liame.text.tidy import tidy_with_origins

Indices = NDArray[np.int64]

WITHIN_SENTENCE, SENTENCE, PARAGRAPH = range(3)

_WINDOW = 200


@dataclass(frozen=True, slots=True)
class Words:
    starts: Indices
    opens: Indices
    """What each word begins: nothing, a sentence or a paragraph."""
    detached: NDArray[np.bool_]
    """Whether a space or a dash comes before the word, so that an EDU may begin at it."""
    subwords: list[list[int]]
    is_portuguese: bool

    @classmethod
    def of(cls, prose: Prose, subwords: Subwords) -> "Words":
        rows: list[tuple[int, int, bool]] = []
        ids: list[list[int]] = []
        paragraph = None
        for sentence in prose.sentences:
            plain, origins = tidy_with_origins(prose.visible[sentence.start : sentence.end])
            encoded = subwords.tokenizer.encode(plain, add_special_tokens=False)
            opens, word = (SENTENCE if sentence.paragraph == paragraph else PARAGRAPH), None
            for id, owner, (at, _) in zip(
                encoded.ids, encoded.word_ids, encoded.offsets, strict=True
            ):
                if owner != word:
                    detached = plain[at - 1] == " " or _follows_a_dash(
                        prose, sentence.start + origins[at]
                    )
                    rows.append((sentence.start + origins[at], opens, detached))
                    ids.append([])
                    opens, word = WITHIN_SENTENCE, owner
                ids[-1].append(id)
            paragraph = sentence.paragraph
        starts, levels, apart = np.array(rows, np.int64).reshape(-1, 3).T
        return cls(starts, levels, apart.astype(bool), ids, prose.lang == "pt")

    def first_words(self, edus: Sequence[Span]) -> Indices:
        """The word at which each EDU begins."""
        found = np.searchsorted(self.starts, [edu.start for edu in edus])
        return np.minimum(found, len(self.starts) - 1)

    def vectors(self, encoder: Encoder) -> Iterator[NDArray[np.float32]]:
        """The mean of each word's subwords, a window of words at a time."""
        windows = [self.subwords[start:end] for start, end in pairwise(self._window_starts())]
        inputs = (encoder.subwords.single([id for w in each for id in w]) for each in windows)
        for window, outputs in zip(windows, encoder.stream(remember=False)(inputs), strict=True):
            sizes = np.array([len(word) for word in window])
            sums = np.add.reduceat(outputs["states"][1:-1], np.cumsum(sizes) - sizes)
            yield (sums / sizes[:, None]).astype(np.float32)

    def _window_starts(self) -> list[int]:
        """Windows hold whole sentences, unless one is too long."""
        reach = np.cumsum([0, *map(len, self.subwords)])
        starts = [0]
        while (start := starts[-1]) < len(self.subwords):
            end = max(start + 1, int(np.searchsorted(reach, reach[start] + _WINDOW, "right")) - 1)
            sentences = np.flatnonzero(self.opens[start + 1 : end + 1])
            is_last = end == len(self.subwords)
            starts.append(end if is_last or not sentences.size else start + 1 + int(sentences[-1]))
        return starts


def word_encoder(parser: Description, threads: int) -> Encoder:
    layers = parser.settings["layers"]
    return OnnxEncoder.of_states("parser", parser.encoder, layers, threads)


def _follows_a_dash(prose: Prose, offset: int) -> bool:
    return prose.visible[offset - 1] in "—–"
