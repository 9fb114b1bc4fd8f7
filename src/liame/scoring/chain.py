"""Decide which sentences are compared, and cut them to sizes that the encoder reads."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from liame.runtime.subwords import Ids, Pair, Subwords
from liame.text.document import Sentence
from liame.text.layout import is_finished

_LONGEST_PIECE = 160
_WORD = re.compile(r"\w+")

Bond = Literal["running", "listed", "distant"]
"""What a link owes: `running` prose its order and topic, `listed` items their topic alone.
A `distant` link joins headings or fragments, in a text that has nothing better to compare."""


@dataclass(frozen=True, slots=True)
class Link:
    """Two neighbouring sentences, or two pieces of one very long sentence."""

    earlier: int
    later: int
    bond: Bond
    pair: Pair


def build_chain(sentences: Sequence[Sentence], subwords: Subwords) -> list[Link]:
    spoken = [index for index, sentence in enumerate(sentences) if sentence.role != "aside"]
    bonds = [(a, b, _bond(sentences[a], sentences[b])) for a, b in pairwise(spoken)]
    bonds = [each for each in bonds if each[2] != "distant"] or bonds
    pieces = {index: _pieces(subwords.encode(sentences[index].text)) for index in spoken}

    def within(index: int) -> Iterator[Link]:
        for first, second in pairwise(pieces[index]):
            yield Link(index, index, "listed", subwords.pair(first, second))

    links: list[Link] = []
    reached = None
    for a, b, bond in bonds:
        if a != reached:
            links += within(a)
        links.append(Link(a, b, bond, subwords.pair(pieces[a][-1], pieces[b][0])))
        links += within(b)
        reached = b
    return links


def _bond(earlier: Sentence, later: Sentence) -> Bond:
    if earlier.role == later.role == "prose" or earlier.paragraph == later.paragraph:
        return "running"
    return "listed" if _is_statement(earlier) and _is_statement(later) else "distant"


def _is_statement(sentence: Sentence) -> bool:
    if sentence.role != "item":
        return sentence.role == "prose"
    return is_finished(sentence.text) and len(_WORD.findall(sentence.text)) >= 6


def _pieces(ids: Ids) -> list[Ids]:
    count = -(-len(ids) // _LONGEST_PIECE) or 1
    return [ids[len(ids) * n // count : len(ids) * (n + 1) // count] for n in range(count)]
