"""Splits that keep each group on one side."""

import hashlib
from collections.abc import Hashable, Sequence
from random import Random
from typing import TypeVar

from liame.readers.labels import Split

Group = TypeVar("Group", bound=Hashable)


def split_of(group: str, *, held_out: float = 0.08) -> Split:
    """A group's split, by its name alone: `held_out` of them for validation, as many for test."""
    position = int.from_bytes(hashlib.sha256(group.encode()).digest()[:4]) / 2**32
    if position < held_out:
        return "test"
    return "validation" if position < 2 * held_out else "train"


def members_of(groups: Sequence[Group]) -> dict[Group, list[int]]:
    """The indices of each group's items."""
    members: dict[Group, list[int]] = {}
    for index, group in enumerate(groups):
        members.setdefault(group, []).append(index)
    return members


def deal(groups: Sequence[str], count: int, seed: int) -> list[list[int]]:
    """Deal whole groups at random into `count` parts of like size. Returns the items' indices."""
    members = members_of(groups)
    parts: list[list[int]] = [[] for _ in range(count)]
    for group in Random(seed).sample(sorted(members), len(members)):
        min(parts, key=len).extend(members[group])
    return [sorted(part) for part in parts]
