"""A recipe file: the corpora that a scorer learns from, and for how long."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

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
    has_rivals: bool = False
    """Whether its rows of label 0 are broken versions of the row that `source_id` names."""
    file: str = ""
    """JSON Lines beside the recipe, in place of the corpus of that name."""


@dataclass(frozen=True, slots=True)
class Stage:
    steps: int
    learning_rate: float = 3e-4
    strangers: float = 0.27
    """The share of groups that get a sentence of another text."""
    far_strangers: float = 0.0
    """The share of those that come from any corpus of the language, not from the text's own."""
    longest_sentence: int = 380
    short: float = 0.0
    """The share of groups that have short sentences alone, and get two strangers."""
    context: int = 0
    """Subwords up to which a short first sentence is joined by those before it."""
    relations: float = 0.0
    """The share of groups that get a restatement and a contradiction."""
    loops: float = 0.0
    """The share of groups that get a sentence made mostly of the one before it."""
    fusions: float = 0.0
    """The share of groups that get a sentence that runs into the end of another."""
    informal: float = 0.12
    shares: dict[str, float] = field(default_factory=dict)
    """In place of some sources' own."""


@dataclass(frozen=True, slots=True)
class Recipe:
    sources: list[Source]
    stages: list[Stage]
    groups_per_step: int = 12
    seed: int = 1
    reserved: list[str] = field(default_factory=list)
    calibration_texts: int = 1400
    ratings: list[str] = field(default_factory=list)
    """Corpora whose training split, by its `coherence` field, has a say in the score's weights.
    A name that ends in `.jsonl` is a file beside the recipe."""

    def shares(self, stage: Stage) -> list[float]:
        return [stage.shares.get(source.name, source.share) for source in self.sources]

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> "Recipe":
        sources = [Source(**each) for each in stored["sources"]]
        stages = [Stage(**each) for each in stored["stages"]]
        return cls(**{**stored, "sources": sources, "stages": stages})

    @classmethod
    def read(cls, path: Path) -> "Recipe":
        def beside(name: str) -> str:
            return str(path.parent / name) if name.endswith(".jsonl") else name

        try:
            recipe = cls.of(tomllib.loads(path.read_text(encoding="utf-8")))
        except (ValueError, KeyError, TypeError) as error:
            raise LiameError(
                f"{path} is not a recipe ({error}). Start from experiments/scorer.toml."
            ) from error
        sources = [replace(each, file=beside(each.file)) for each in recipe.sources]
        return replace(recipe, sources=sources, ratings=list(map(beside, recipe.ratings)))
