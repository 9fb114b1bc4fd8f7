"""Fit the close reader's adapter and heads."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from liame.encoders.checkpoint import Checkpoint
from liame.encoders.deberta import LONGEST_INPUT
from liame.encoders.deberta_torch import Deberta
from liame.encoders.hardware import fastest_dtype
from liame.encoders.subwords import Subwords
from liame.scoring.contextual.reader_heads import (
    FAULTS,
    Reading,
    Window,
    context_ids,
    read_heads,
    without_stop,
)
from liame.training.loop import optimise, trained_weights
from liame.training.scorer.corpus import Corpus
from liame.training.scorer.examples import Example
from liame.training.scorer.recipe import Recipe, Stage
from liame.training.scorer.tasks import Tasks
from liame.training.trainable import TrainableLayers

# The adapter's second matrices start at zero, and gain from a higher rate than the rest.
_UP_RATE = 2
_TEXTS_PER_STEP = 12
_PEAK_SAMPLE = 40


class Encoded(NamedTuple):
    example: Example
    window: Window
    openings: list[int]
    """The subwords at which the later parts of run-on sentences start."""


class Reader(nn.Module):
    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        super().__init__()
        backbone, dtype = recipe.reader, fastest_dtype(device)
        self.subwords = Subwords(backbone.file("tokenizer.json"))
        self.adapter = Deberta(Checkpoint(backbone), backbone.config(), recipe.ranks, dtype)
        self.adapter.to(device)
        self.layers = TrainableLayers(device=device)
        self.heads = self.layers.trained
        self([Window.of([()], self.subwords)])

    def forward(self, windows: Sequence[Window]) -> list[Reading]:
        states = self.adapter([window.ids for window in windows])
        return [read_heads(self.layers, *each) for each in zip(states, windows, strict=True)]

    def encode(self, example: Example) -> Encoded:
        encodings = [self.subwords.with_offsets(without_stop(each)) for each in example.sentences]
        context = context_ids(example.context or "", self.subwords)
        window = Window.of([ids for ids, _ in encodings], self.subwords, context)
        openings = [
            window.bounds[at] + sum(end < offset for _, end in encodings[at][1])
            for at, offsets in (example.openings or {}).items()
            for offset in offsets
        ]
        return Encoded(example, window, openings)


def fit_reader(
    recipe: Recipe, corpora: list[Corpus], device: torch.device, folder: Path
) -> dict[str, NDArray[np.float32]]:
    torch.manual_seed(recipe.seed)
    reader, tasks = Reader(recipe, device), Tasks(corpora)

    def loss_at(number: int, stage: Stage, step: int) -> Tensor:
        random = Random(f"{recipe.seed}:{number}:{step}")
        groups: list[list[Encoded]] = []
        size = 0
        while size < stage.subwords_per_step:
            [task] = random.choices(list(stage.tasks), list(stage.tasks.values()))
            group = list(map(reader.encode, tasks.draw(task, random)))
            sizes = [len(each.window.ids) for each in group]
            if max(sizes) <= LONGEST_INPUT:
                groups.append(group)
                size += sum(sizes)
        readings = iter(reader([each.window for group in groups for each in group]))
        losses = [_group_loss(group, [next(readings) for _ in group]) for group in groups]
        return torch.stack(losses).sum() / _TEXTS_PER_STEP

    for number, stage in enumerate(recipe.stages, 1):
        optimise(
            reader,
            _optimiser(reader, stage.learning_rate),
            partial(loss_at, number, stage),
            steps=stage.steps,
            checkpoint=folder / f"reader-{number}.pt",
        )
    random = Random(recipe.seed)
    sample = [reader.encode(tasks.excerpt(random)[-1]).window.ids for _ in range(_PEAK_SAMPLE)]
    adapter = trained_weights(reader.adapter) | reader.adapter.input_peaks(
        [ids[:LONGEST_INPUT] for ids in sample]
    )
    return reader.layers.export("reader.") | {
        f"adapter.{name}": values.cpu().numpy() for name, values in adapter.items()
    }


def _optimiser(reader: Reader, rate: float) -> torch.optim.AdamW:
    trainable = [(name, p) for name, p in reader.named_parameters() if p.requires_grad]
    groups = [
        {"params": [p for name, p in trainable if not name.endswith(".up")], "lr": rate},
        {"params": [p for name, p in trainable if name.endswith(".up")], "lr": _UP_RATE * rate},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.0, fused=True)


def _group_loss(group: list[Encoded], readings: list[Reading]) -> Tensor:
    """Each text's own labels, and a margin between it and the sound twin before it."""
    losses = [loss for each in zip(group, readings, strict=True) for loss in _label_losses(*each)]
    examples = [each.example for each in group]
    for (twin, sound), (example, reading) in pairwise(zip(examples, readings, strict=True)):
        at, is_aligned = example.fault, len(twin.sentences) == len(example.sentences)
        if example.relevant is False:
            margin = sound.relevant.mean() - reading.relevant.mean()
        elif example.order and example.order != tuple(range(len(example.order))):
            margin = sound.in_order.mean() - reading.in_order.mean()
        elif at is not None and twin.fault is None and is_aligned:
            kind = 1 + FAULTS.index(min(example.kinds[at]))
            margin = (reading.kinds - sound.kinds)[at, [kind, 0]].diff()[0].neg()
        else:
            continue
        losses.append(functional.softplus(-margin))
    return torch.stack(losses).sum()


def _label_losses(encoded: Encoded, reading: Reading) -> list[Tensor]:
    example, logits = encoded.example, reading.kinds
    allowed = [[kind in kinds for kind in ("ok", *FAULTS)] for kinds in example.kinds]
    possible = logits.masked_fill(~logits.new_tensor(allowed, dtype=torch.bool), -1e4)
    weights = logits.new_tensor([0.5 if row[0] else 1.0 for row in allowed])
    losses = [(logits.logsumexp(1) - possible.logsumexp(1)) @ weights]
    losses += [
        -0.3 * reading.antecedents[at, :at].log_softmax(0)[earlier]
        for at, earlier in example.antecedents.items()
    ]
    if (order := example.order) and len(order) > 1:
        follows = [order[0] == 0, *(later == earlier + 1 for earlier, later in pairwise(order))]
        # Most texts with a known order are sound, and would drown the others.
        weight = 0.35 if all(follows) else 1.0
        losses.append(0.25 * weight * _binary(reading.follows, follows))
        losses.append(0.5 * weight * _binary(reading.in_order.mean()[None], [all(follows)]))
        places = reading.place[torch.tensor(order).argsort()]
        rises = (places[None] - places[:, None])[*torch.triu_indices(len(order), len(order), 1)]
        losses.append(weight * functional.softplus(-rises).mean())
    if example.flawed:
        losses.append(0.25 * _binary(reading.flawed, example.flawed))
    if example.relevant is not None:
        losses.append(_binary(reading.relevant.mean()[None], [example.relevant]))
    if example.openings is not None:
        within = range(encoded.window.bounds[0], len(encoded.window.ids))
        starts = [position in encoded.openings for position in within]
        losses.append(0.15 * _binary(reading.openings[within.start :], starts))
    return losses


def _binary(logits: Tensor, labels: Sequence[bool]) -> Tensor:
    targets = logits.new_tensor(labels)
    return functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum")
