"""transformers' Trainer, with our progress lines and a safe way to resume."""

import logging
import time
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import torch
from transformers import PrinterCallback, Trainer, TrainerCallback
from transformers.trainer_pt_utils import LengthGroupedSampler

from liame.training.dropout import CheapDropout

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LINES = 20


class ResumingTrainer(Trainer):
    def train_or_resume(self) -> None:
        self.remove_callback(PrinterCallback)
        self.add_callback(_Progress())
        # The state file is written last, so a checkpoint that a kill cut short has none.
        states = Path(str(self.args.output_dir)).glob("checkpoint-*/trainer_state.json")
        whole = [state.parent for state in states if state.stat().st_size]
        last = max(whole, key=lambda path: int(path.name.partition("-")[2]), default=None)
        if last:
            log.info("Resuming from %s", last.name)
        self.train(resume_from_checkpoint=str(last) if last else None)

    def compute_loss(self, *arguments: Any, **options: Any) -> Any:
        with CheapDropout() if self.args.use_cpu else nullcontext():
            return super().compute_loss(*arguments, **options)

    def _get_train_sampler(self, train_dataset: Any = None) -> Any:
        """Batches texts of similar length in training alone. Predictions must keep their order."""
        return _MixedBatches(self.args.train_batch_size, train_dataset)


class _MixedBatches(LengthGroupedSampler):
    """The plain sampler runs from long batches to short. Where labels go with length, a model
    then chases the drifting share of each class and learns little else."""

    def __iter__(self) -> Iterator[int]:
        indices, size = list(super().__iter__()), self.batch_size  # type: ignore[no-untyped-call]
        whole = len(indices) // size
        for batch in (*torch.randperm(whole).tolist(), whole):
            yield from indices[batch * size : (batch + 1) * size]


class _Progress(TrainerCallback):
    def on_train_begin(self, args: Any, state: Any, control: Any, **others: Any) -> None:
        self._first_step = state.global_step
        self._started = self._shown = time.monotonic()

    def on_log(self, args: Any, state: Any, control: Any, **others: Any) -> None:
        logs, now, step = others["logs"], time.monotonic(), state.global_step
        if (figure := logs.get(f"eval_{args.metric_for_best_model}")) is not None:
            name = args.metric_for_best_model.replace("_", " ")
            log.info("Step %d: %s %.3f on validation", step, name, figure)
        elif "loss" in logs and now - self._shown > _SECONDS_BETWEEN_LINES:
            left = (now - self._started) / (step - self._first_step) * (state.max_steps - step) / 60
            log.info(
                "Step %d of %d: loss %.3f, %.0f min left", step, state.max_steps, logs["loss"], left
            )
            self._shown = now
