"""Contrastive search (Su et al., 2022) for sequence-to-sequence models, in batches.

Of the `top_k` likeliest next tokens, it takes the one with the highest

    (1 - penalty) * probability - penalty * greatest cosine similarity to an earlier position.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional


@dataclass(frozen=True, slots=True)
class Search:
    top_k: int
    penalty: float
    floor: float = 0.0
    """A runner-up less likely than this is not tried. Each one tried costs a decoder pass."""


@torch.inference_mode()
def contrastive_search(
    network: Any, input_ids: Tensor, mask: Tensor, search: Search, limits: Sequence[int]
) -> list[list[int] | None]:
    """The tokens written for each input, or None where they did not end within its limit."""
    encoded = network.get_encoder()(input_ids=input_ids, attention_mask=mask).last_hidden_state
    ends = input_ids.new_tensor(network.generation_config.eos_token_id)
    room = input_ids.new_tensor(limits)
    written: list[list[int] | None] = [None] * len(input_ids)

    # A row is one candidate token for one unfinished input, its owner.
    owners = torch.arange(len(input_ids), device=input_ids.device)
    tokens = torch.full_like(owners, network.generation_config.decoder_start_token_id)
    probabilities = torch.ones(len(owners), device=owners.device)
    history = input_ids.new_zeros(len(owners), max(limits) + 1)
    context = probabilities.new_zeros(*history.shape, encoded.shape[-1])
    cache = None
    for step in range(history.shape[1]):
        output = network(
            encoder_outputs=(encoded[owners],),
            attention_mask=mask[owners],
            decoder_input_ids=tokens[:, None],
            cache=cache,
            use_cache=True,
            output_hidden_states=True,
        )
        states = functional.normalize(output.decoder_hidden_states[-1][:, 0].float(), dim=1)
        likeness = (context[owners, :step] @ states[:, :, None]).amax((1, 2)) if step else 0
        best = _best_rows((1 - search.penalty) * probabilities - search.penalty * likeness, owners)
        history[owners[best], step], context[owners[best], step] = tokens[best], states[best]

        # Some models start with their end token.
        ended = torch.isin(tokens[best], ends) & (step > 0)
        for owner in owners[best[ended]].tolist():
            written[owner] = history[owner, 1:step].tolist()
        best = best[~ended & (step < room[owners[best]])]
        if not len(best):
            break
        top = output.logits[best, 0].float().softmax(1).topk(search.top_k)
        tried = top.values >= search.floor
        tried[:, 0] = True
        parents = best.repeat_interleave(tried.sum(1))
        cache = output.cache
        if not torch.equal(parents, torch.arange(len(owners), device=owners.device)):
            cache.reorder_cache(parents)
        owners, tokens, probabilities = owners[parents], top.indices[tried], top.values[tried]
    return written


def _best_rows(scores: Tensor, owners: Tensor) -> Tensor:
    """The first row with the highest score, for each owner. An owner's rows lie together."""
    _, groups, sizes = owners.unique_consecutive(return_inverse=True, return_counts=True)
    starts = sizes.cumsum(0) - sizes
    table = scores.new_full((len(sizes), int(sizes.max())), -torch.inf)
    table[groups, torch.arange(len(scores), device=scores.device) - starts[groups]] = scores
    rows: Tensor = starts + table.argmax(1)
    return rows
