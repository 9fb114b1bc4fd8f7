"""How the states of a sentence's subwords become its vector."""

from typing import Any, Literal

Pooling = tuple[Literal["mean", "cls", "first"], int]
"""A way and a layer, counted from 1. `first` takes the subword after `[CLS]`."""

POSITIONS = {"cls": 0, "first": 1}


def first_position(config: dict[str, Any]) -> int:
    """XLM-R counts positions from just after its padding id, and is otherwise a BERT."""
    return int(config["pad_token_id"]) + 1 if config.get("model_type") == "xlm-roberta" else 0
