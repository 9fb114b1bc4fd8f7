"""Cooperate with the other processes that torchrun started, if any."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from accelerate import PartialState


@contextmanager
def process_group(device: torch.device) -> Iterator[None]:
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield
        return
    on_cpu = device.type == "cpu"
    state = PartialState(cpu=on_cpu, backend="gloo" if on_cpu else None)
    if not is_first_process():
        logging.getLogger("liame").setLevel(logging.ERROR)
    yield
    wait_for_all()
    state.destroy_process_group()


def is_first_process() -> bool:
    """The one that writes."""
    return int(os.environ.get("RANK", 0)) == 0


def wait_for_all() -> None:
    if torch.distributed.is_initialized():
        torch.distributed.barrier()
