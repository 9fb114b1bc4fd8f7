"""BERT in torch, with the same weights and outputs as its ONNX graph."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import BertConfig, BertModel

from liame.encoders.checkpoint import Checkpoint, Weights
from liame.encoders.hardware import choose_device
from liame.encoders.pooling import POSITIONS, Pooling, first_position
from liame.encoders.subwords import Tokens
from liame.encoders.torch import TorchEncoder
from liame.modelstore.downloads import Backbone


def load_bert(weights: Weights, config: dict[str, Any]) -> Any:
    bert = BertModel(BertConfig(**config))
    bert.load_state_dict({n: torch.from_numpy(weights(f"bert.{n}")) for n in bert.state_dict()})
    return bert.eval().requires_grad_(False)


def pooled_encoder(backbone: Backbone, rows: Sequence[Pooling], device_name: str) -> TorchEncoder:
    device, config = choose_device(device_name), backbone.config()
    bert = load_bert(Checkpoint(backbone), config).to(device)

    def run(tokens: Tokens) -> dict[str, Tensor]:
        ids = torch.tensor([tokens.ids], device=device)
        positions = torch.arange(len(tokens.ids), device=device)[None] + first_position(config)
        states = bert(ids, position_ids=positions, output_hidden_states=True).hidden_states
        pooled = [
            states[layer][0, POSITIONS[way]] if way in POSITIONS else states[layer][0].mean(0)
            for way, layer in rows
        ]
        return {"vector": torch.stack(pooled)}

    return TorchEncoder(backbone, run)
