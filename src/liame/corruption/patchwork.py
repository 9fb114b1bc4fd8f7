"""Sentences patched together from others, as a weak generator writes them."""

from collections.abc import Sequence
from random import Random

_SHORTEST = 6


def recycled(sentence: str, earlier: str, random: Random) -> str | None:
    """The sentence with its start or its end given over to half or more of an earlier one."""
    own, old = sentence.split(), earlier.split()
    if len(old) < _SHORTEST or len(own) < _SHORTEST:
        return None
    taken = random.randint(max(4, len(old) // 2), len(old) - 1)
    kept = random.randint(1, len(own) // 2)
    return " ".join(random.choice((old[:taken] + own[-kept:], own[:kept] + old[-taken:])))


def fused(sentence: str, others: Sequence[str], random: Random) -> str | None:
    """The sentence runs into the end of another at a word they share, so the seam reads well."""
    own = sentence.split()
    fusions = [
        " ".join(own[:cut] + old[seam:])
        for old in map(str.split, others)
        for cut in range(3, len(own) - 1)
        for seam in range(1, len(old) - 2)
        if own[cut] == old[seam] and own[cut + 1] != old[seam + 1]
    ]
    return random.choice(fusions) if fusions else None
