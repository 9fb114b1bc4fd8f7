"""Fit the decision layer, on what the networks see in validation texts."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from liame.evaluation.splits import members_of
from liame.scoring.contextual import decision
from liame.scoring.contextual.decision import Thresholds, as_rows
from liame.scoring.contextual.reader_heads import FAULTS
from liame.training.scorer.calibration_set import Case, Judged, Reading
from liame.training.scorer.fit_relevance import fit_relevance
from liame.training.scorer.fit_thresholds import fit_thresholds, verdict_limit
from liame.training.scorer.small_layers import minimise, standardise
from liame.training.trainable import TrainableLayers

_FOLDS = 4
_DECAYS = {"faults": 4e-3, "disorder": 5e-3, "quality": 5e-3, "grade": 4e-3}
# Without a close reader these written faults could only be guessed, as from a "however".
_OF_CLOSE_READING = ("contradiction", "connective", "reference", "repetition")

# Weights of texts, by origin and by kind. Crossed sets are harder than everyday faults, wrong
# connectives are far rarer than among our written faults, and a shuffle of a real text is
# often harmless.
_WEIGHTS = {"crossed": 0.15, "connective": 0.45, "shuffle": 0.7}
_SOUND_WEIGHT = 2.0
# In a shuffle most sentences are out of place, and few of them look it.
_SENTENCE_WEIGHTS = _WEIGHTS | {"shuffle": 0.1, "paragraph_shuffle": 0.4}
# Weights of the pairs of a better and a worse text.
_PAIRS_FOR_THE_VERDICT = {"order": 0.3, "reordered": 0.3, "fault": 0.5}
_PAIRS_FOR_THE_GRADE = {"order": 2.5, "reordered": 4.0, "fault": 0.4, "rating": 0.3}


class _Texts:
    """All the calibration texts' signals, as tensors."""

    def __init__(self, readings: Sequence[Reading]) -> None:
        evidence = [each.evidence for each in readings if each.evidence]
        self.sentences = torch.from_numpy(np.vstack([as_rows(e.sentences) for e in evidence]))
        self.text = torch.from_numpy(np.array([as_rows(each.text) for each in evidence]))
        self.counts = torch.tensor([len(each.faulty) for each in readings])
        self.owners = torch.repeat_interleave(self.counts)

    def judge(self, layers: TrainableLayers) -> tuple[Tensor, Tensor]:
        faults = decision.fault_logits(layers, self.sentences)
        odds = torch.zeros(len(self.counts)).index_add(
            0, self.owners, decision.fault_odds(layers, faults)
        )
        return faults, decision.incoherence(layers, odds, self.counts, self.text)


def fit_decision(
    readings: list[Reading], steps: int, seed: int, teacher: Judged | None = None
) -> tuple[TrainableLayers, Thresholds, Judged]:
    """A `teacher`'s verdicts on the same texts are learnt beside the labels."""
    torch.manual_seed(seed)
    layers = TrainableLayers()
    fit_relevance(layers, [each for each in readings if each.relevance], steps)
    texts = list(filter(_can_be_judged, readings))
    _fit_verdict(layers, texts, steps, teacher)

    # The layer flatters the texts that it was fitted to, so the rest is fitted on unseen ones.
    judged = _cross_validated(texts, steps, teacher)
    limit = verdict_limit(judged)
    # The threshold is folded into the layer, so that the verdict turns at a score of 0.5.
    with torch.no_grad():
        layers.weight("quality.bias").sub_(limit)
    judged = replace(judged, incoherence=judged.incoherence - limit)
    _fit_grade(layers, judged, steps)
    return layers, fit_thresholds(judged, readings), judged


def _can_be_judged(reading: Reading) -> bool:
    origin, kind = reading.case.origin, reading.case.trial.kind
    if not reading.evidence or kind == "run_on":
        return False
    was_read_closely = "contradiction" in reading.evidence.sentences
    return was_read_closely or origin == "running" or kind not in _OF_CLOSE_READING


def _cross_validated(readings: list[Reading], steps: int, teacher: Judged | None) -> Judged:
    """Each text, judged by a layer that was fitted to the other folds."""
    folds = np.zeros(len(readings), int)
    for family in members_of([(r.case.origin, r.case.family) for r in readings]).values():
        # By its opening, since two families can be made of one text.
        folds[family] = zlib.crc32(readings[family[0]].case.trial.text[:40].encode()) % _FOLDS
    texts, incoherence, faults = _Texts(readings), [], []
    for fold in range(_FOLDS):
        others = [each for each, own in zip(readings, folds, strict=True) if own != fold]
        _fit_verdict(layers := TrainableLayers(), others, steps, teacher)
        with torch.no_grad():
            of_sentences, of_texts = texts.judge(layers)
        incoherence.append(of_texts.numpy())
        faults.append(of_sentences.split(texts.counts.tolist()))
    held_out = [faults[fold][at].numpy() for at, fold in enumerate(folds)]
    return Judged(readings, np.choose(folds, incoherence), held_out)


def _fit_verdict(
    layers: TrainableLayers, readings: list[Reading], steps: int, teacher: Judged | None
) -> None:
    texts = _Texts(readings)
    standardise(layers, "faults", texts.sentences)
    standardise(layers, "text", texts.text)
    cases = [each.case for each in readings]
    is_faulty = torch.tensor([float(case.trial.kind != "sound") for case in cases])
    weights = torch.tensor([_weight(case, _WEIGHTS) for case in cases])
    weights *= 1 + (_SOUND_WEIGHT - 1) * (1 - is_faulty)
    labelled = sum(case.is_labelled for case in cases)
    labels, label_weights = map(torch.tensor, zip(*_sentence_labels(readings), strict=True))
    targets = is_faulty
    if teacher:
        taught = dict(zip((r.case for r in teacher.readings), teacher.incoherence, strict=True))
        logits = torch.tensor([taught[case] if case.is_labelled else 0.0 for case in cases])
        targets = (targets + logits.sigmoid()) / 2
    pairs = _ranked_pairs(readings)

    def loss() -> Tensor:
        faults, incoherence = texts.judge(layers)
        kinds = functional.cross_entropy(functional.pad(faults, (1, 0)), labels, reduction="none")
        verdicts = functional.binary_cross_entropy_with_logits(
            incoherence, targets, reduction="none"
        )
        ranking = _ranking_loss(incoherence, pairs, _PAIRS_FOR_THE_VERDICT)
        return (kinds @ label_weights + verdicts @ weights) / labelled + ranking

    minimise(layers, loss, steps, _DECAYS)


def _fit_grade(layers: TrainableLayers, judged: Judged, steps: int) -> None:
    text, incoherence = _Texts(judged.readings).text, torch.from_numpy(judged.incoherence)
    pairs = _ranked_pairs(judged.readings)

    def loss() -> Tensor:
        return _ranking_loss(decision.grade(layers, incoherence, text), pairs, _PAIRS_FOR_THE_GRADE)

    minimise(layers, loss, steps, _DECAYS)
    # Ranking leaves the zero free. It goes where the verdict turns.
    nearest = incoherence.abs().argsort()[: len(incoherence) // 10 + 1]
    with torch.no_grad():
        layers.weight("grade.bias").sub_(decision.grade(layers, incoherence, text)[nearest].mean())


def _weight(case: Case, weights: dict[str, float]) -> float:
    return case.is_labelled * weights.get(case.origin, 1.0) * weights.get(case.trial.kind, 1.0)


def _sentence_labels(readings: Sequence[Reading]) -> list[tuple[int, float]]:
    """Each sentence's class, with 0 for a sound one, and its weight."""
    labels = []
    for reading in readings:
        kind, weight = reading.case.trial.kind, _weight(reading.case, _SENTENCE_WEIGHTS)
        fault = 1 + FAULTS.index(next((each for each in FAULTS if each == kind), "transition"))
        labels += [(fault * is_faulty, weight) for is_faulty in reading.faulty]
    return labels


def _ranked_pairs(readings: Sequence[Reading]) -> dict[str, Tensor]:
    """Pairs of a better and a worse text: by order, by a fault, and by readers' ratings."""
    pairs: dict[str, list[tuple[int, int]]] = defaultdict(list)
    cases = [each.case for each in readings]
    for family in members_of([(case.origin, case.family) for case in cases]).values():
        for first, second in combinations(family, 2):
            one, other = cases[first], cases[second]
            if one.rating is not None and other.rating is not None:
                if abs(one.rating - other.rating) >= 1:
                    is_better = one.rating > other.rating
                    pairs["rating"].append((first, second) if is_better else (second, first))
            elif one.trial.kind == "sound" != other.trial.kind:
                name = "order" if "shuffle" in other.trial.kind else "fault"
                pairs["reordered" if one.origin == "reordered" else name].append((first, second))
    return {name: torch.tensor(each) for name, each in pairs.items()}


def _ranking_loss(logits: Tensor, pairs: dict[str, Tensor], weights: dict[str, float]) -> Tensor:
    """The worse text of a pair should have the greater logit."""
    losses = [
        weights[name] * functional.softplus(-logits[each].diff()).mean()
        for name, each in pairs.items()
        if name in weights
    ]
    return torch.stack(losses).sum()
