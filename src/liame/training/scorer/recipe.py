"""A recipe file: the corpora that a scorer learns from, and for how long."""

import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from liame.encoders.pooling import Pooling
from liame.errors import LiameError
from liame.modelstore.downloads import Backbone
from liame.readers.labels import Split

Form = Literal[
    "running", "crossed", "edited", "inference", "marked", "adversarial", "rated", "replies"
]


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    """A corpus in the data folder or, if it starts with `./`, a file beside the recipe."""
    genre: str
    terms: str
    form: Form = "running"
    share: float = 1.0
    """Its weight among the running texts. Sources of the other forms weigh by their size."""
    most_texts: int = 100_000
    split: Split | None = None
    """Puts all of it that is not for testing in one split, as a writer's texts must be."""
    keep: dict[str, str] = field(default_factory=dict)
    drop: dict[str, str] = field(default_factory=dict)
    skip: str = ""
    """Matches what is cut from the start of each text."""
    for_paragraphs: bool = False
    """Whether its texts are the first choice for calibrating what is said of paragraphs."""
    for_order: bool = False
    """Whether it only teaches order, to the text networks and the decision layers."""

    @property
    def is_everyday(self) -> bool:
        """Whether its texts were written for this project, as sound versions of faulty ones."""
        return self.form in ("edited", "crossed")


@dataclass(frozen=True, slots=True)
class Stage:
    """A part of the close reader's training, with a rate that rises and falls once."""

    steps: int
    learning_rate: float
    tasks: dict[str, float]
    """How often each task of `tasks.py` is drawn."""
    subwords_per_step: int = 1200


@dataclass(frozen=True, slots=True)
class SentenceEncoder:
    """What a text network reads its sentences with."""

    name: str
    pooling: list[Pooling]
    """The three rows of a sentence's vector."""
    revision: str | None = None
    most_sentences: int = 14
    """How many of each training text's sentences it encodes."""

    @property
    def backbone(self) -> Backbone:
        return Backbone(self.name, self.revision)


@dataclass(frozen=True, slots=True)
class Recipe:
    sources: list[Source]
    stages: list[Stage]
    sentence_encoder: SentenceEncoder
    fast_encoder: SentenceEncoder
    reader: Backbone
    ranks: list[int]
    """The adapter's rank in each layer of the reader that is used."""
    text_network_steps: int = 20_000
    decision_steps: int = 300
    calibration_texts: int = 1300
    seed: int = 1
    reserved: list[str] = field(default_factory=list)
    """Corpora for testing. A text that shares a sentence with one of them is dropped."""
    folder: str = "."

    def file(self, data: Path, name: str) -> Path:
        return (Path(self.folder) if name.startswith("./") else data) / f"{name}.jsonl.gz"

    @classmethod
    def read(cls, path: Path) -> "Recipe":
        try:
            stored = tomllib.loads(path.read_text(encoding="utf-8"))
            recipe = cls(**stored, folder=str(path.parent))
            return replace(
                recipe,
                sources=[Source(**each) for each in stored["sources"]],
                stages=[Stage(**each) for each in stored["stages"]],
                sentence_encoder=SentenceEncoder(**stored["sentence_encoder"]),
                fast_encoder=SentenceEncoder(**stored["fast_encoder"]),
                reader=Backbone(**stored["reader"]),
            )
        except (ValueError, KeyError, TypeError) as error:
            raise LiameError(
                f"{path} is not a recipe ({error}). Start from experiments/scorer.toml."
            ) from error
