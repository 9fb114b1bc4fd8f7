"""Dropout that spends one random byte on a value.

On a CPU, torch draws eight, on one core, which takes a quarter of a BERT training step.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode


class CheapDropout(TorchFunctionMode):
    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        options = kwargs or {}
        if func is functional.dropout and options["training"] and 0 < options["p"] < 0.9:
            return _drop(args[0], options["p"])
        is_plain = not (options.get("is_causal") or options.get("enable_gqa")) and len(args) == 3
        if (
            func is functional.scaled_dot_product_attention
            and options.get("dropout_p")
            and is_plain
        ):
            query, key, value = args
            mask, scale = options.get("attn_mask"), options.get("scale")
            return _attend(query, key, value, mask, options["dropout_p"], scale)
        return func(*args, **options)


def _drop(values: Tensor, share: float) -> Tensor:
    dropped = round(256 * share)
    words = torch.empty(values.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
    kept = words.view(torch.uint8)[: values.numel()].view(values.shape) >= dropped
    return values * kept.view(torch.uint8).to(values.dtype) * (256 / (256 - dropped))


def _attend(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor | None,
    share: float,
    scale: float | None,
) -> Tensor:
    with torch.autocast("cpu", enabled=False):
        scores = (query.float() * (scale or query.shape[-1] ** -0.5)) @ key.float().mT
        if mask is not None:
            scores = scores + (torch.where(mask, 0.0, -1e30) if mask.dtype == torch.bool else mask)
        return (_drop(scores.softmax(-1), share) @ value.float()).to(value.dtype)
