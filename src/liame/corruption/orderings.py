"""Distinct random orderings of a sequence."""

from collections import Counter
from collections.abc import Hashable, Sequence
from random import Random

Order = tuple[int, ...]


def distinct_shuffles(items: Sequence[Hashable], count: int, random: Random) -> list[Order]:
    """Up to `count` orders that read differently from each other and from the original."""
    wanted = _arrangements(items, at_most=count + 1)
    order = list(range(len(items)))
    found = {tuple(items): tuple(order)}
    while len(found) < wanted:
        random.shuffle(order)
        found.setdefault(tuple(items[index] for index in order), tuple(order))
    return list(found.values())[1:]


def _arrangements(items: Sequence[Hashable], at_most: int) -> int:
    """The multinomial coefficient, built up item by item so that it stops early."""
    total = 1
    seen: Counter[Hashable] = Counter()
    for size, item in enumerate(items, 1):
        seen[item] += 1
        total = total * size // seen[item]
        if total >= at_most:
            return at_most
    return total


def block_shuffles(sentences: Sequence[str], size: int, count: int, random: Random) -> list[Order]:
    """The same for runs of `size` sentences, each of which keeps its inner order."""
    blocks = [range(len(sentences))[at : at + size] for at in range(0, len(sentences), size)]
    readings = [tuple(sentences[index] for index in block) for block in blocks]
    orders = distinct_shuffles(readings, count, random)
    return [tuple(index for block in order for index in blocks[block]) for order in orders]
