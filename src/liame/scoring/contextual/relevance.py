"""The signals of whether a text answers its context."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from liame.scoring.contextual.structure import TextNetwork
from liame.scoring.contextual.vectors import MEANING, SUBJECT, WORDING, Unit, directions
from liame.scoring.overlap import plain_words


def relevance_signals(
    context: Sequence[str],
    text: Sequence[str],
    units: Sequence[Unit],
    network: TextNetwork,
) -> dict[str, float]:
    """`units` has those of the context's sentences, and then those of the text's."""
    asked, answered = units[: len(context)], units[len(context) :]
    wholes = [Unit.merged(asked), Unit.merged(answered)]
    cosines = directions(asked, MEANING) @ directions(answered, MEANING).T
    shared, in_context, in_text = (
        float(network.rarity[list(stems)].sum())
        for stems in (wholes[0].stems & wholes[1].stems, wholes[0].stems, wholes[1].stems)
    )
    phrases, same_text = _phrases(text), network.same_text(asked, answered)
    return {
        **{
            f"cosine of row {row}": float(np.prod(directions(wholes, row), axis=0).sum())
            for row in (WORDING, MEANING, SUBJECT)
        },
        "cosine, greatest": float(cosines.max()),
        "cosine, mean over the text": float(cosines.max(0).mean()),
        "cosine of the first sentence": float(cosines[:, 0].max()),
        "same text, greatest": float(same_text.max()),
        "same text, mean": float(same_text.mean()),
        "share of the context's stems": (shared / (in_context + 1)) ** 0.5,
        "share of the text's stems": (shared / (in_text + 1)) ** 0.5,
        "copied": (len(phrases & _phrases(context)) / len(phrases)) ** 4,
        "words of the context": float(np.log1p(min(wholes[0].words, 200))),
        "words of the text": float(np.log1p(min(wholes[1].words, 200))),
    }


def _phrases(sentences: Sequence[str]) -> set[tuple[str, ...]]:
    words = plain_words(" ".join(sentences))
    return set(zip(*(islice(words, n, None) for n in range(3)), strict=False)) or {tuple(words)}
