"""Estimate a run's time from a random sample of its texts."""

import time
from random import Random

from liame.errors import LiameError
from liame.readers import Inputs
from liame.reports.progress import with_progress
from liame.scoring.scorer import Scorer
from liame.text.document import Document


def estimate(inputs: Inputs, scorer: Scorer, size: int) -> str:
    random, started = Random(0), time.perf_counter()
    sample: list[Document] = []
    texts = characters = 0
    for texts, document in enumerate(with_progress(inputs, "texts counted"), 1):
        characters += len(document.text)
        if len(sample) < size:
            sample.append(document)
        elif (slot := random.randrange(texts)) < size:
            sample[slot] = document
    if not characters:
        raise LiameError("The input holds no text to sample. Check --text-column.")
    read = time.perf_counter()
    for _ in with_progress(scorer.score_many(sample), "texts", len(sample)):
        pass
    scoring = time.perf_counter() - read
    # Time follows length, so scaling by characters is steadier than scaling by texts.
    total = read - started + scoring * characters / max(1, sum(len(d.text) for d in sample))
    return (
        f"Scored {len(sample):,} of {texts:,} texts in {_duration(scoring)}. "
        f"Estimated time for all of them on this machine: {_duration(total)}."
    )


def _duration(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.1f} {unit}"
    return f"{seconds:.1f} seconds"
