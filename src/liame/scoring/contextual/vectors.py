"""Sentence vectors from the frozen sentence encoder, with each sentence's words beside them."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from liame.encoders.encoder import Stream
from liame.encoders.layers import Floats
from liame.encoders.subwords import Subwords, in_pieces
from liame.scoring.overlap import is_content_word, plain_words, stem

STEM_BUCKETS = 2**16
STYLE_BUCKETS = 768
WORDING, MEANING, OPENING, SUBJECT = range(4)
"""The rows of a unit's vector. The encoder gives the first three."""

_LONGEST_PIECE = 126
# What each row of a vector is scaled to. The row of meaning counts most.
_DEVIATIONS = np.array([[0.5], [0.9], [0.55]], np.float32)
_SAMPLE = 5000


@dataclass(frozen=True, slots=True)
class Unit:
    """A sentence or a paragraph, as the text network sees it."""

    vector: NDArray[np.floating]
    stems: frozenset[int]
    style: tuple[int, ...]
    """Its function words, first words and last mark, each as a bucket."""
    words: int

    @classmethod
    def of(cls, sentence: str, vector: NDArray[np.floating]) -> "Unit":
        words = plain_words(sentence)
        stems = frozenset(_bucket(stem(w), STEM_BUCKETS) for w in words if is_content_word(w))
        style = {word for word in words if not is_content_word(word)}
        style |= {"^" + " ".join(words[:count]) for count in (1, 2)}
        style |= {mark for mark in "?!:" if sentence.endswith(mark)} | {*sentence} & {*'"(%'}
        return cls(vector, stems, tuple(_bucket(s, STYLE_BUCKETS) for s in style), len(words))

    @classmethod
    def merged(cls, sentences: Sequence["Unit"]) -> "Unit":
        """A paragraph opens as its first sentence does."""
        vector = np.array([each.vector for each in sentences], np.float32).mean(axis=0)
        vector[OPENING] = sentences[0].vector[OPENING]
        stems = frozenset().union(*(each.stems for each in sentences))
        return cls(vector, stems, sentences[0].style, sum(each.words for each in sentences))


class Centring(NamedTuple):
    """Takes from sentence vectors what they all share and what tells their language."""

    mean: Floats
    language: Floats
    """For each row, the direction from one language's mean to the other's, at length 1."""
    scale: Floats

    @classmethod
    def of(cls, by_language: Sequence[Floats]) -> "Centring":
        means = np.array([each.mean(axis=0, dtype=np.float32) for each in by_language])
        apart = means[0] - means[-1]
        language = apart / (np.linalg.norm(apart, axis=1, keepdims=True) + 1e-9)
        unscaled = cls(means.mean(axis=0), language, np.ones_like(_DEVIATIONS))
        centred = unscaled(np.vstack([each[:: 1 + len(each) // _SAMPLE] for each in by_language]))
        return unscaled._replace(scale=_DEVIATIONS / centred.std(axis=(0, 2))[:, None])

    def __call__(self, vectors: Floats) -> Floats:
        centred = vectors - self.mean
        along = (centred * self.language).sum(axis=-1, keepdims=True)
        return np.asarray((centred - along * self.language) * self.scale)


def with_subjects(centred: Floats, projection: Floats) -> Floats:
    """Adds a row that keeps what the sentences of one text tend to share."""
    subjects = centred[:, :OPENING].reshape(len(centred), -1) @ projection
    return np.concatenate([centred, subjects[:, None]], axis=1)


def read_vectors(sentences: Sequence[str], subwords: Subwords, stream: Stream) -> Floats:
    pieces = [in_pieces(subwords.encode(each), _LONGEST_PIECE) for each in sentences]
    outputs = stream(subwords.single(ids) for each in pieces for ids in each)
    vectors = np.array([each["vector"] for each in outputs])
    counts = np.array([len(each) for each in pieces])
    sums = np.add.reduceat(vectors, counts.cumsum() - counts)
    return np.asarray(sums / counts[:, None, None], np.float32)


def directions(units: Sequence[Unit], row: int) -> NDArray[np.float32]:
    """One row of each unit's vector at length 1, so that products are cosines."""
    rows = np.array([unit.vector[row] for unit in units], np.float32)
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


@lru_cache(50_000)
def _bucket(word: str, count: int) -> int:
    return zlib.crc32(word.encode()) % count
