"""The labels, groups and splits of a labelled corpus."""

import json
import logging
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

from liame.errors import LiameError
from liame.readers.columns import find_column
from liame.text.document import Document

log = logging.getLogger(__name__)

Split = Literal["train", "validation", "test"]

_LABEL_WORDS = {"coherent": 1, "coerente": 1, "true": 1}
_LABEL_WORDS |= {"incoherent": 0, "incoerente": 0, "false": 0, "fake": 0}
_SPLITS: dict[str, Split] = {"train": "train", "training": "train", "test": "test"}
_SPLITS |= dict.fromkeys(("dev", "val", "valid", "validation"), "validation")


@dataclass(frozen=True, slots=True)
class Labelled:
    document: Document
    label: int
    """0 is the least coherent class."""
    group: str
    split: Split | None = None


def field_of(document: Document, name: str) -> Any:
    """A column's value, under any letter case. A list stored in a table's cell is a list again."""
    value = document.fields.get(name)
    if value is None:
        value = document.fields.get(find_column(document.fields, name) or name)
    if isinstance(value, str) and value.startswith("["):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return None if value == "" else value


def group_of(document: Document) -> str:
    group = field_of(document, "group")
    return document.id if group is None else str(group)


def split_in(document: Document) -> Split | None:
    name = field_of(document, "split")
    if name is not None and str(name).strip().lower() not in _SPLITS:
        raise LiameError(f"Text {document.id} is in the split '{name}'. Use: {', '.join(_SPLITS)}.")
    return None if name is None else _SPLITS[str(name).strip().lower()]


def has_label(document: Document) -> bool:
    return any(field_of(document, name) is not None for name in ("label", "gcdc_rating"))


def read_labels(documents: Iterable[Document], classes: int = 2) -> list[Labelled]:
    labelled = []
    left_out: Counter[str] = Counter()
    for document in documents:
        label = _label(document, classes) if has_label(document) else None
        if label is None:
            left_out["of medium rating" if has_label(document) else "with no label"] += 1
        else:
            labelled.append(Labelled(document, label, group_of(document), split_in(document)))
    for reason, count in left_out.items():
        log.info("Texts %s, left out: %d", reason, count)
    if not labelled:
        raise LiameError("No text has a label. Add a 'label' column: 1 coherent, 0 incoherent.")
    return labelled


def in_split(texts: Iterable[Labelled], split: Split) -> list[Labelled]:
    return [replace(text, split=split) for text in texts]


def _label(document: Document, classes: int) -> int | None:
    rating = field_of(document, "gcdc_rating")
    given = str(field_of(document, "label") if rating is None else rating).strip().lower()
    given = given.removesuffix(".0").removesuffix(",0")
    allowed: dict[str, int | None] = {str(label): label for label in range(classes)}
    if rating is not None:
        allowed = {"1": 0, "2": 1 if classes == 3 else None, "3": classes - 1}
    elif classes == 2:
        allowed |= _LABEL_WORDS
    if given not in allowed:
        raise LiameError(f"Text {document.id} has the label '{given}'. Use: {', '.join(allowed)}.")
    return allowed[given]
