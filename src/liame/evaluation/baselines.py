"""What a result must beat: judgements that read no more than lengths or shared words."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from statistics import fmean


def overlaps(sentences: Sequence[str]) -> list[float]:
    """For each pair of neighbours, the share of their longer words that both have."""
    words = [set(re.findall(r"\w{4,}", sentence.casefold())) for sentence in sentences]
    return [len(a & b) / max(1, len(a | b)) for a, b in pairwise(words)]


ORDER_BASELINES: dict[str, Callable[[Sequence[str]], float]] = {
    "length only: first sentence minus last": lambda each: len(each[0]) - len(each[-1]),
    "word overlap of neighbours": lambda each: round(fmean(overlaps(each)), 12),
}

# Each gives, for every sentence after the first, how suspect it is.
BREAK_BASELINES: dict[str, Callable[[Sequence[str]], Sequence[float]]] = {
    "chance": lambda each: [0.0] * (len(each) - 1),
    "length only: most unusual length": lambda each: [
        abs(len(sentence) - mean) for mean in [fmean(map(len, each))] for sentence in each[1:]
    ],
    "least word overlap with neighbours": lambda each: [
        -fmean(shared[at : at + 2]) for shared in [overlaps(each)] for at in range(len(shared))
    ],
}


def _freshness(words: Sequence[str]) -> float:
    pairs = list(pairwise(words))
    return len(set(pairs)) / len(pairs) if pairs else 1.0


# Each reads a text's words.
RATING_BASELINES: dict[str, Callable[[Sequence[str]], float]] = {
    "length only": len,
    "repetition only: share of distinct word pairs": _freshness,
}
