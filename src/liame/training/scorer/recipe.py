"""A recipe file: the corpora that a scorer learns from, and for how long."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from liame.errors import LiameError


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    share: float
    genre: str
    terms: str
    opens: str = ""
    keep: dict[str, str] = field(default_factory=dict)
    drop: dict[str, str] = field(default_factory=dict)
    skip: str = ""


@dataclass(frozen=True, slots=True)
class Recipe:
    sources: list[Source]
    steps: int
    groups_per_step: int = 12
    learning_rate: float = 3e-4
    seed: int = 1
    reserved: list[str] = field(default_factory=list)
    calibration_texts: int = 1400

    @classmethod
    def read(cls, path: Path) -> "Recipe":
        try:
            stored = tomllib.loads(path.read_text(encoding="utf-8"))
            return cls(**{**stored, "sources": [Source(**each) for each in stored["sources"]]})
        except (ValueError, KeyError, TypeError) as error:
            raise LiameError(
                f"{path} is not a recipe ({error}). Start from experiments/scorer.toml."
            ) from error
