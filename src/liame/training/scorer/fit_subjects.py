"""Find the directions in which a sentence's vector tells what its text is about."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import eigh

from liame.encoders.layers import Floats
from liame.scoring.contextual.vectors import OPENING

_RIDGE = 0.05


def fit_subjects(corpora: Sequence[Sequence[Floats]], weights: Sequence[float]) -> Floats:
    """Canonical correlation between the sentences of one text, from each text's centred vectors.

    Each direction is scaled by how strongly they agree in it.
    """
    width = corpora[0][0].shape[-1]
    alone, together = np.zeros((2, OPENING * width, OPENING * width))
    for texts, weight in zip(corpora, weights, strict=True):
        sizes = np.array(list(map(len, texts)))
        share = weight / sum(weights) / sizes.sum()
        vectors = np.vstack(texts)[:, :OPENING].reshape(sizes.sum(), -1).astype(np.float32)
        alone += share * vectors.T @ vectors
        # What a whole corpus shares is its genre.
        vectors -= vectors.mean(axis=0)
        vectors /= np.sqrt(np.repeat(sizes - 1, sizes))[:, None]
        sums = np.add.reduceat(vectors, sizes.cumsum() - sizes)
        together += share * (sums.T @ sums - vectors.T @ vectors)
    correlations, directions = eigh(together, alone + _RIDGE * np.eye(len(alone)))
    scaled = directions[:, -width:] * np.sqrt(correlations[-width:].clip(0))
    return np.asarray(scaled, np.float32)
