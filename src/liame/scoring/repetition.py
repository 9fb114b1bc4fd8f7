"""Find sentences that say an earlier one again, almost word for word."""

import re
from collections import deque
from collections.abc import Sequence

from liame.text.document import Sentence

_WORD = re.compile(r"\w+")
_NEARBY = 8
# Shorter sentences, such as "He said nothing.", recur in sound prose.
_SHORTEST_TELLING = 6
_LEAST_OVERLAP = 0.85


def find_repeats(sentences: Sequence[Sentence]) -> dict[int, int]:
    """For each repeat, the sentence that it repeats."""
    repeats = {}
    last_seen: dict[tuple[str, ...], int] = {}
    recent: deque[tuple[int, frozenset[str]]] = deque(maxlen=_NEARBY)
    for index, sentence in enumerate(sentences):
        words = tuple(_WORD.findall(sentence.text.casefold()))
        if sentence.role == "aside" or len(words) < (3 if sentence.role == "heading" else 1):
            continue
        vocabulary = frozenset(words)
        telling = len(words) >= _SHORTEST_TELLING and sentence.role != "heading"
        reach = 1 if len(words) < 3 or sentence.role != "prose" else 3
        if words in last_seen and (telling or index - last_seen[words] <= reach):
            repeats[index] = last_seen[words]
        elif telling and recent:
            overlap, earlier = max(
                (len(vocabulary & v) / len(vocabulary | v), i) for i, v in recent
            )
            if overlap >= _LEAST_OVERLAP:
                repeats[index] = earlier
        last_seen[words] = index
        recent.append((index, vocabulary))
    return repeats
