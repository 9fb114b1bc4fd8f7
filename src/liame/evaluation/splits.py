"""Splits that keep each group on one side."""

import hashlib
from typing import Literal

Split = Literal["train", "validation", "test"]


def split_of(group: str, *, held_out: float = 0.08) -> Split:
    """A group's split, by its name alone: `held_out` of them for validation, as many for test."""
    position = int.from_bytes(hashlib.sha256(group.encode()).digest()[:4]) / 2**32
    if position < held_out:
        return "test"
    return "validation" if position < 2 * held_out else "train"
