"""How much the service takes on."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Limits:
    body_bytes: int = 10 * 2**20
    texts: int = 1000
    queue: int = 32
    """Requests at work or waiting."""
