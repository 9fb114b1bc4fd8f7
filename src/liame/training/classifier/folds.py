"""Part a corpus into training, validation and test texts, by group."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from liame.errors import LiameError
from liame.evaluation.splits import deal
from liame.readers.labels import Labelled, Split
from liame.training.classifier.settings import Settings

# One part in seven for validation, and one for testing: about 70/15/15.
_PARTS = 7


@dataclass(frozen=True, slots=True)
class Fold:
    """Indices into the corpus."""

    number: int
    train: list[int]
    validation: list[int]
    test: list[int]


def make_folds(texts: Sequence[Labelled], settings: Settings) -> list[Fold]:
    if len({text.label for text in texts}) < 2:
        raise LiameError("Every text has the same label. Add the other class: see 'liame corrupt'.")

    def given(*splits: Split | None) -> list[int]:
        return [index for index, text in enumerate(texts) if text.split in splits]

    def parts(indices: list[int], count: int) -> list[list[int]]:
        dealt = deal([texts[index].group for index in indices], count, settings.seed)
        return [[indices[at] for at in part] for part in dealt]

    def fold(number: int, rest: list[int], validation: list[int], test: list[int]) -> Fold:
        validation = validation or parts(rest, _PARTS)[0]
        return Fold(number, sorted(set(rest) - set(validation)), validation, test)

    pool = given(None, "train")
    if settings.folds:
        if len(pool) < len(texts):
            raise LiameError("The corpus has its own splits. Leave out --folds, or the splits.")
        if (groups := len({text.group for text in texts})) < settings.folds:
            raise LiameError(f"{groups} groups cannot make {settings.folds} folds. Lower --folds.")
        tests = parts(pool, settings.folds)[: settings.max_folds]
    else:
        tests = [given("test") or parts(pool, _PARTS)[0]]
    folds = [
        fold(number, sorted(set(pool) - set(test)), given("validation"), test)
        for number, test in enumerate(tests, 1)
    ]
    for each in folds:
        if len({texts[index].label for index in each.train}) < settings.classes:
            raise LiameError(
                f"The training part lacks one of the {settings.classes} classes. "
                "Give more texts, in more groups."
            )
    return folds


def shared_texts(texts: Sequence[Labelled], fold: Fold) -> list[dict[str, Any]]:
    """The held-out texts that are in the training part too, letter case and spacing aside."""

    def key(index: int) -> str:
        return "".join(texts[index].document.text.casefold().split())

    trained = {key(index): texts[index].document.id for index in fold.train}
    return [
        {"fold": fold.number, "part": part, "id": id, "in training as": twin}
        for part, indices in (("validation", fold.validation), ("test", fold.test))
        for id, twin in dict.fromkeys((texts[i].document.id, trained.get(key(i))) for i in indices)
        if twin is not None
    ]
