"""A resumable loop for the small trainable part of a frozen network."""

import logging
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from liame.files import atomic_path

log = logging.getLogger(__name__)

_WARM_UP = 0.02


def trained_weights(network: nn.Module) -> dict[str, Tensor]:
    return {name: p.detach() for name, p in network.named_parameters() if p.requires_grad}


def optimise(
    network: nn.Module,
    optimiser: torch.optim.Optimizer,
    loss_at: Callable[[int], Tensor],
    *,
    steps: int,
    checkpoint: Path,
    every: int = 50,
) -> None:
    """Minimise `loss_at(step)` at a linearly falling rate, from `checkpoint` if it exists."""
    peak_rates = [group["lr"] for group in optimiser.param_groups]
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True, map_location="cpu")
        network.load_state_dict(saved["weights"], strict=False)
        # By position alone, so that a checkpoint from before the last heads existed still fits.
        optimiser.load_state_dict(optimiser.state_dict() | {"state": saved["optimiser"]["state"]})
        done = saved["step"]
        log.info("Resuming after step %d", done)

    losses, started = [], time.monotonic()
    for step in range(done + 1, steps + 1):
        pace = min(step / (_WARM_UP * steps), 1 - (step - 1) / steps)
        for group, peak in zip(optimiser.param_groups, peak_rates, strict=True):
            group["lr"] = peak * pace
        loss = loss_at(step)
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if step % every == 0 or step == steps:
            state = {"weights": trained_weights(network), "optimiser": optimiser.state_dict()}
            with atomic_path(checkpoint) as scratch:
                torch.save({**state, "step": step}, scratch)
            left = (time.monotonic() - started) / (step - done) * (steps - step) / 60
            mean = sum(losses) / len(losses)
            log.info("Step %d of %d: loss %.3f, %.0f min left", step, steps, mean, left)
            losses.clear()
