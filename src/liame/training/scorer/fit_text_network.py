"""Fit the text network, on sentence vectors that are computed once."""

import hashlib
import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, starmap
from pathlib import Path
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from liame.concurrency import available_cores, threaded_map
from liame.encoders.encoder import Encoder
from liame.encoders.hardware import has_bfloat16
from liame.encoders.layers import Floats
from liame.files import atomic_path
from liame.scoring.contextual.networks import sentence_encoder
from liame.scoring.contextual.text_network import MOST_UNITS, Inputs, Relations, relate
from liame.scoring.contextual.vectors import (
    STEM_BUCKETS,
    Centring,
    Unit,
    read_vectors,
    with_subjects,
)
from liame.training.loop import optimise
from liame.training.scorer.corpus import Corpus, Passage, extract
from liame.training.scorer.fit_subjects import fit_subjects
from liame.training.scorer.recipe import Recipe, SentenceEncoder
from liame.training.trainable import TrainableLayers

log = logging.getLogger(__name__)

_RATE = 7e-4
_WEIGHT_DECAY = 0.1
_DROPOUT = 0.3
_UNITS_PER_STEP = 320
_PARAGRAPH_SHARE = 0.15
_STRAY_SHARE = 0.35
_OPENING_SHARE = 0.6
_EXTRACT_SHARE = 0.25
_SHUFFLES = 23


@dataclass(frozen=True, slots=True)
class _Text:
    passage: Passage
    units: list[Unit]


def fit_text_network(
    recipe: Recipe, corpora: list[Corpus], encoder: SentenceEncoder, folder: Path
) -> dict[str, NDArray[np.float32]]:
    """`folder` keeps the encoder's vectors and the checkpoint."""
    running = [corpus for corpus in corpora if corpus.passages]
    # The geometric mean of its share and its size, since a small corpus is soon learnt by heart.
    sizes = [sum(map(len, _learnt_from(each, encoder))) for each in running]
    weights = [(c.source.share * size) ** 0.5 for c, size in zip(running, sizes, strict=True)]
    statistics, sentences = _read(running, weights, encoder, folder / "vectors")
    paragraphs = [list(map(_by_paragraph, texts)) for texts in sentences]
    rarity = _rarity([unit for texts in sentences for text in texts for unit in text.units])
    pools = {
        (by_paragraph, size): _Pool(texts, weights, size)
        for by_paragraph, texts in ((False, sentences), (True, paragraphs))
        for size in range(2, MOST_UNITS + 1)
    }
    pools = {key: pool for key, pool in pools.items() if pool.texts}
    chances = [(_PARAGRAPH_SHARE * 8 / n if whole else 1) / (2 + abs(n - 5)) for whole, n in pools]

    torch.manual_seed(recipe.seed)
    layers = TrainableLayers(_DROPOUT)
    bfloat16 = has_bfloat16(torch.device("cpu"))

    def loss_at(step: int) -> Tensor:
        random = Random(f"{recipe.seed}:{step}")
        [(by_paragraph, size)] = random.choices(list(pools), chances)
        drawn = [pools[by_paragraph, size].draw(random) for _ in range(_UNITS_PER_STEP // size)]
        inputs = [Inputs.of(units, rarity, paragraphs=by_paragraph) for units, _ in drawn]
        batch = Inputs(*(torch.from_numpy(np.stack(each)) for each in zip(*inputs, strict=True)))
        with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
            relations = Relations(*(each.float() for each in relate(layers, batch)))
        return _loss(relations, torch.tensor([has_stray for _, has_stray in drawn]))

    loss_at(0)
    optimiser = torch.optim.AdamW(
        layers.trained.parameters(), _RATE, weight_decay=_WEIGHT_DECAY, fused=True
    )
    steps, checkpoint = recipe.text_network_steps, folder / "text-network.pt"
    optimise(layers.trained, optimiser, loss_at, steps=steps, checkpoint=checkpoint, every=1000)
    return layers.export("text.") | statistics | {"rarity": rarity}


class _Pool:
    """The texts that have `size` units or more, by corpus."""

    def __init__(self, corpora: Sequence[list[_Text]], weights: Sequence[float], size: int):
        long_enough = [[text for text in texts if len(text.units) >= size] for texts in corpora]
        self.texts = [texts for texts in long_enough if texts]
        self._weights = [
            weight * (len(some) / len(texts)) ** 0.5
            for weight, some, texts in zip(weights, long_enough, corpora, strict=True)
            if some
        ]
        self._size = size

    def draw(self, random: Random) -> tuple[list[Unit], bool]:
        """Units in the order written, and whether the last was replaced by another text's."""
        if random.random() < _EXTRACT_SHARE:
            [texts] = random.choices(self.texts, self._weights)
            return extract(random.choice(texts).units, self._size - 1, random), False
        texts, far = random.choices(self.texts, self._weights, k=2)
        text, other = random.choice(texts), random.choice(texts if random.random() < 0.7 else far)
        is_foreign = (
            other.passage.group != text.passage.group and other.passage.lang == text.passage.lang
        )
        has_stray = is_foreign and random.random() < _STRAY_SHARE
        size = self._size - has_stray
        start = 0 if random.random() < _OPENING_SHARE else random.randint(0, len(text.units) - size)
        units = text.units[start : start + size]
        return [*units, random.choice(other.units)] if has_stray else units, has_stray


def _loss(relations: Relations, has_stray: Tensor) -> Tensor:
    size = relations.stray.shape[1]
    places = torch.arange(size)
    stray = has_stray[:, None] & (places == size - 1)
    offsets = places - places[:, None]
    same = ~(stray[:, :, None] | stray[:, None])
    follows = same & (offsets == 1)

    def binary(logits: Tensor, labels: Tensor, known: Tensor) -> Tensor:
        labels, known = labels.expand_as(logits).float(), known.expand_as(logits).float()
        loss = functional.binary_cross_entropy_with_logits(logits, labels, known, reduction="sum")
        return loss / known.sum().clamp(1)

    # Each unit picks its successor and its predecessor among the others.
    candidates = relations.next.masked_fill(offsets == 0, -1e4)
    picks = -(candidates.log_softmax(2) + candidates.log_softmax(1))[follows]
    closer = size - 1 - has_stray.long()
    loss: Tensor = (
        0.5 * picks.sum() / max(1, len(picks))
        + binary(relations.next, follows, offsets != 0)
        + 2 * binary(relations.before, offsets > 0, same & (offsets > 0))
        + binary(relations.same_text, same, offsets != 0)
        + 3 * binary(relations.stray, stray, torch.tensor(True))
        + 0.3 * functional.cross_entropy(relations.opens, torch.zeros_like(closer))
        + 0.2 * functional.cross_entropy(relations.closes, closer)
    )
    return loss + _order_loss(Relations(*(each[~has_stray] for each in relations)))


def _order_loss(relations: Relations) -> Tensor:
    """The written order should beat its shuffles, by all the relations together."""
    texts, size = relations.opens.shape
    orders = torch.vstack([torch.arange(size), torch.rand(_SHUFFLES, size).argsort()])
    places = orders.argsort()
    precedes = (places[:, :, None] < places[:, None]).float()
    merits = (
        0.75 * relations.next[:, orders[:, :-1], orders[:, 1:]].sum(-1)
        + 0.6 * torch.einsum("tij,oij->to", relations.before, precedes) / size
        + 0.6 * relations.opens[:, orders[:, 0]]
        + 0.7 * relations.closes[:, orders[:, -1]]
    )
    return functional.softplus(merits[:, 1:] - merits[:, :1]).sum() / max(1, texts * _SHUFFLES)


def _read(
    corpora: list[Corpus], weights: list[float], encoder: SentenceEncoder, folder: Path
) -> tuple[dict[str, Floats], list[list[_Text]]]:
    """The weights that are measured on the vectors, and each corpus's texts."""
    network = sentence_encoder(encoder.backbone, encoder.pooling, available_cores())
    encoded = [
        list(zip(each.passages, _encoded(each, encoder, network, folder), strict=True))
        for each in corpora
    ]
    by_language = defaultdict(list)
    for passage, vectors in chain.from_iterable(encoded):
        by_language[passage.lang].append(vectors)
    centring = Centring.of(list(map(np.vstack, by_language.values())))
    for _, vectors in chain.from_iterable(encoded):
        vectors[:] = centring(vectors)
    subjects = fit_subjects([[vectors for _, vectors in each] for each in encoded], weights)

    def text(passage: Passage, vectors: Floats) -> _Text:
        rows = with_subjects(vectors, subjects).astype(np.float16)
        return _Text(passage, list(map(Unit.of, passage.sentences, rows)))

    statistics = {f"centring.{name}": values for name, values in centring._asdict().items()}
    return statistics | {"subjects": subjects}, [list(starmap(text, each)) for each in encoded]


def _learnt_from(corpus: Corpus, encoder: SentenceEncoder) -> list[tuple[str, ...]]:
    return [passage.sentences[: encoder.most_sentences] for passage in corpus.passages]


def _encoded(
    corpus: Corpus, encoder: SentenceEncoder, network: Encoder, folder: Path
) -> list[Floats]:
    texts = _learnt_from(corpus, encoder)
    # Named by its texts, so that a corpus that has changed is encoded again.
    file = folder / f"{hashlib.sha256(repr(texts).encode()).hexdigest()[:16]}.npy"
    if not file.exists():
        log.info("Encoding %s.", corpus.source.name)
        stream = network.stream(remember=False)

        def encode(sentences: Sequence[str]) -> Floats:
            return read_vectors(sentences, network.subwords, stream).astype(np.float16)

        folder.mkdir(parents=True, exist_ok=True)
        with atomic_path(file) as scratch, scratch.open("wb") as target:
            np.save(target, np.vstack(list(threaded_map(encode, texts, available_cores()))))
    ends = np.cumsum([len(each) for each in texts])
    return np.split(np.load(file), ends[:-1])


def _by_paragraph(text: _Text) -> _Text:
    return _Text(text.passage, list(map(Unit.merged, text.passage.by_paragraph(text.units))))


def _rarity(units: Sequence[Unit]) -> NDArray[np.float32]:
    """Each stem's inverse document frequency."""
    counts = np.ones(STEM_BUCKETS, np.float32)
    for stem, count in Counter(stem for unit in units for stem in unit.stems).items():
        counts[stem] += count
    return np.log((1 + len(units)) / counts)
