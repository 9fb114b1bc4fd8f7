"""The labelled texts that a classifier learns from: given, or made by shuffling."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from liame.corruption.corpus import with_orderings
from liame.errors import LiameError
from liame.readers.labels import Labelled, has_label, read_labels, split_in
from liame.text.document import Document
from liame.text.prose import read_prose
from liame.training.classifier.settings import Settings

log = logging.getLogger(__name__)


def labelled_texts(documents: Iterable[Document], settings: Settings) -> list[Labelled]:
    everything = [(document, read_prose(document).status) for document in documents]
    usable = [document for document, status in everything if status == "ok"]
    for status, count in Counter(status for _, status in everything if status != "ok").items():
        log.info("Texts with the status %s, left out: %d", status, count)
    if any(map(has_label, usable)):
        return read_labels(usable, settings.classes)
    if settings.classes != 2:
        raise LiameError("Shuffles make two classes. For three, give each text a label.")
    texts = [text for document in usable for text in _pairs(document, settings)]
    if not texts:
        raise LiameError("No text can be shuffled. Give texts of two sentences or more.")
    return texts


def _pairs(document: Document, settings: Settings) -> Iterator[Labelled]:
    """The original once for each of its shuffles, so that the classes are even."""
    original, orders = with_orderings(document, settings.shuffles, settings.seed)
    for number, shuffle in enumerate(original.reordered(orders)[: settings.shuffles], 1):
        for label, id, sentences in (
            (1, document.id, original.sentences),
            (0, f"{document.id}/shuffle-{number}", shuffle),
        ):
            text = replace(original.reading(sentences), id=id)
            yield Labelled(text, label, original.group, split_in(document))
