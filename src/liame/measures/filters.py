"""Which subwords of a text count towards each sentence's vector."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from liame.discourse.syntax import pipeline_for, stop_words

WordFilter = Literal["all", "clean", "noun"]


class Filters:
    def __init__(self, pipelines: Mapping[str, str]) -> None:
        self._pipelines = pipelines
        # Each sentence is tagged alone, so its shuffles need no tagging.
        self._nouns = lru_cache(4096)(_nouns)

    def kept(
        self, words: WordFilter, sentences: Sequence[str], lang: str | None
    ) -> NDArray[np.bool_]:
        """For each character of the sentences joined by spaces, whether its word is kept."""
        starts = list(accumulate((len(sentence) + 1 for sentence in sentences), initial=0))
        kept = np.full(starts[-1], words == "all")
        for sentence, offset in zip(sentences if words != "all" else (), starts, strict=False):
            if words == "noun":
                spans = self._nouns(pipeline_for(lang, self._pipelines), sentence)
            else:
                spans = list(_content_words(sentence, lang))
            for start, end in spans:
                kept[offset + start : offset + end] = True
        return kept


def _content_words(sentence: str, lang: str | None) -> Iterator[tuple[int, int]]:
    stop = stop_words(lang)
    return (word.span() for word in re.finditer(r"\S+", sentence) if word[0].lower() not in stop)


def _nouns(pipeline: Any, sentence: str) -> list[tuple[int, int]]:
    # In parts, since spaCy refuses a text past its limit, and one sentence can be the whole text.
    return [
        (part.start() + token.idx, part.start() + token.idx + len(token))
        for part in re.finditer(r".{1,20000}(?: |$)|.{1,20000}", sentence)
        for token in pipeline(part[0])
        if token.pos_ == "NOUN"
    ]
