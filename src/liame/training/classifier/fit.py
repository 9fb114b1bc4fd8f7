"""Fit one classifier with transformers' Trainer."""

import logging
import math
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import softmax
from torch import Tensor, nn
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments
from transformers.trainer_pt_utils import LengthGroupedSampler

from liame.evaluation.labels import balanced_accuracy
from liame.runtime.hardware import has_bfloat16
from liame.scoring.classifier_network import logits_of, padded
from liame.scoring.tagging import Piece
from liame.training.classifier.settings import GridPoint, Settings

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LINES = 20
# oneDNN compiles a kernel for each new shape, so lengths are rounded up to few.
_LENGTH_STEP = 8


@dataclass(frozen=True, slots=True)
class Encoded:
    windows: list[Piece]
    label: int


class WeightedLoss(nn.Module):
    """Cross-entropy in which each class weighs the same, and a text's windows weigh as one text."""

    weights: Tensor

    def __init__(self, network: Any, labels: Sequence[int]) -> None:
        super().__init__()
        self.network = network
        counts = Counter(labels)
        weights = torch.tensor([1 / counts[label] for label in range(len(counts))])
        self.register_buffer("weights", weights, persistent=False)

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor, labels: Tensor, shares: Tensor
    ) -> dict[str, Tensor]:
        logits = logits_of(self.network, input_ids, attention_mask).float()
        weights = self.weights[labels] * shares
        losses = nn.functional.cross_entropy(logits, labels, reduction="none")
        return {"loss": (weights * losses).sum() / weights.sum(), "logits": logits}


class _LengthGroupingTrainer(Trainer):
    """Batches texts of similar length in training alone. Predictions must keep their order."""

    def _get_train_sampler(self, train_dataset: Any = None) -> Any:
        return LengthGroupedSampler(self.args.train_batch_size, train_dataset)


class Fitter:
    def __init__(
        self,
        network: Any,
        train: Sequence[Encoded],
        validation: Sequence[Encoded],
        *,
        padding: int,
        arguments: TrainingArguments,
    ) -> None:
        longest = max(len(w.ids) for text in (*train, *validation) for w in text.windows)

        def collate(rows: list[dict[str, Any]]) -> dict[str, Tensor]:
            sequences = [row["input_ids"] for row in rows]
            step = _LENGTH_STEP if max(map(len, sequences)) + _LENGTH_STEP <= longest else 1
            columns = {
                name: torch.tensor([row[name] for row in rows]) for name in ("labels", "shares")
            }
            return padded(sequences, padding, step) | columns

        def judge(output: Any) -> dict[str, float]:
            predicted = _by_text(output.predictions, validation).argmax(axis=1)
            return {
                "balanced_accuracy": balanced_accuracy([t.label for t in validation], predicted)
            }

        self._trainer = _LengthGroupingTrainer(
            WeightedLoss(network, [text.label for text in train]),
            arguments,
            collate,
            train_dataset=_rows(train),
            eval_dataset=_rows(validation),
            compute_metrics=judge,
            callbacks=[_Progress()],
        )
        self._trainer.remove_callback(PrinterCallback)

    def train(self) -> None:
        # The state file is written last, so a checkpoint that a kill cut short has none.
        states = Path(str(self._trainer.args.output_dir)).glob("checkpoint-*/trainer_state.json")
        whole = [state.parent for state in states if state.stat().st_size]
        last = max(whole, key=lambda path: int(path.name.partition("-")[2]), default=None)
        if last:
            log.info("Resuming from %s", last.name)
        self._trainer.train(resume_from_checkpoint=str(last) if last else None)

    def probabilities(self, texts: Sequence[Encoded]) -> NDArray[np.float64]:
        self._trainer.compute_metrics = None
        return _by_text(self._trainer.predict(_rows(texts)).predictions, texts)


def training_arguments(
    settings: Settings,
    point: GridPoint,
    *,
    windows: int,
    seed: int,
    device: torch.device,
    folder: Path,
) -> TrainingArguments:
    processes = torch.distributed.get_world_size() if torch.distributed.is_initialized() else 1
    steps = math.ceil(windows / settings.batch_size / processes)
    every = max(1, min(settings.validate_every, steps, math.ceil(steps * point.epochs)))
    restarts = settings.schedule == "cosine"
    return TrainingArguments(
        output_dir=str(folder),
        num_train_epochs=point.epochs,
        learning_rate=point.rate,
        per_device_train_batch_size=settings.batch_size,
        per_device_eval_batch_size=8,
        lr_scheduler_type="cosine_with_restarts" if restarts else "linear",
        lr_scheduler_kwargs={"num_cycles": settings.cycles} if restarts else {},
        warmup_steps=settings.warm_up,
        adam_epsilon=settings.epsilon,
        weight_decay=0.0,
        max_grad_norm=1.0,
        eval_strategy="steps" if settings.keep_best else "no",
        eval_steps=every,
        save_steps=every,
        save_total_limit=2,
        load_best_model_at_end=settings.keep_best,
        metric_for_best_model="balanced_accuracy" if settings.keep_best else None,
        logging_steps=10,
        seed=seed,
        use_cpu=device.type == "cpu",
        bf16=has_bfloat16(device),
        ddp_backend="gloo" if processes > 1 and device.type == "cpu" else None,
        # LoKr's dropout skips whole modules.
        ddp_find_unused_parameters=settings.lokr,
        dataloader_pin_memory=device.type == "cuda",
        label_names=["labels"],
        disable_tqdm=True,
        report_to="none",
    )


class _Progress(TrainerCallback):
    def on_train_begin(self, args: Any, state: Any, control: Any, **others: Any) -> None:
        self._first_step = state.global_step
        self._started = self._shown = time.monotonic()

    def on_log(self, args: Any, state: Any, control: Any, **others: Any) -> None:
        logs, now, step = others["logs"], time.monotonic(), state.global_step
        if (accuracy := logs.get("eval_balanced_accuracy")) is not None:
            log.info("Step %d: balanced accuracy %.3f on validation", step, accuracy)
        elif "loss" in logs and now - self._shown > _SECONDS_BETWEEN_LINES:
            left = (now - self._started) / (step - self._first_step) * (state.max_steps - step) / 60
            log.info(
                "Step %d of %d: loss %.3f, %.0f min left", step, state.max_steps, logs["loss"], left
            )
            self._shown = now


def _rows(texts: Sequence[Encoded]) -> Any:
    return [
        {"input_ids": window.ids, "shares": float(window.share), "labels": text.label}
        for text in texts
        for window in text.windows
    ]


def _by_text(logits: Any, texts: Sequence[Encoded]) -> NDArray[np.float64]:
    shares = np.array([window.share for text in texts for window in text.windows])
    sizes = np.array([len(text.windows) for text in texts])
    weighted = softmax(np.asarray(logits, float), axis=1) * shares[:, None]
    return np.asarray(np.add.reduceat(weighted, np.cumsum(sizes) - sizes))
