"""A model's answer for one labelled text, and the file in which a run keeps its answers."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from liame.errors import LiameError
from liame.readers import moodle
from liame.readers.labels import Labelled, field_of
from liame.reports.destination import Destination
from liame.reports.progress import with_progress
from liame.reports.records import write_records
from liame.scoring.scorer import Scorer

PREDICTIONS_FILE = "predictions.jsonl"

_LONGEST_TRAIT = 60


@dataclass(frozen=True, slots=True)
class Prediction:
    id: str
    group: str
    label: int
    probabilities: Sequence[float] | None
    """Of each class, the least coherent first. None if the text could not be scored."""
    words: int
    traits: dict[str, Any]
    """The text's short fields, by which results can be broken down."""
    fold: int = 1
    run: int = 1

    @classmethod
    def of(
        cls, text: Labelled, probabilities: Sequence[float] | None, *, fold: int = 1, run: int = 1
    ) -> "Prediction":
        document = text.document
        traits = {
            name: value
            for name in document.fields
            if (value := field_of(document, name)) != document.text
            and (name == "manipulations" or len(str(value)) <= _LONGEST_TRAIT)
            and not moodle.names_a_person(name)
            and name != "path"
        }
        words = len(document.text.split())
        return cls(document.id, text.group, text.label, probabilities, words, traits, fold, run)


def predict(scorer: Scorer, texts: Sequence[Labelled]) -> list[Prediction]:
    results = with_progress(scorer.score_many(text.document for text in texts), "texts", len(texts))
    predictions = []
    for text, result in zip(texts, results, strict=True):
        two = None if result.score is None else (1 - result.score, result.score)
        predictions.append(Prediction.of(text, result.classes or two))
        predictions[-1].traits.setdefault("lang", result.lang)
    return predictions


def write_predictions(predictions: Iterable[Prediction], folder: Path) -> None:
    write_records(map(asdict, predictions), Destination("jsonl", folder / PREDICTIONS_FILE), ())


def read_predictions(folder: Path) -> list[Prediction]:
    try:
        with (folder / PREDICTIONS_FILE).open("rb") as lines:
            return [Prediction(**json.loads(line)) for line in lines]
    except (OSError, ValueError, TypeError) as error:
        raise LiameError(
            f"{folder} has no readable {PREDICTIONS_FILE}. Name a classifier's finished run."
        ) from error
