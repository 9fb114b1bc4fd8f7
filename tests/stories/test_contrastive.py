from functools import cache

import pytest
import torch
import transformers
from torch.nn.functional import cosine_similarity

from liame.stories.contrastive import Search, contrastive_search

END, LIMIT = 1, 12
T5 = {"d_model": 16, "d_kv": 4, "d_ff": 32, "num_layers": 2, "num_heads": 2}
BART = {"d_model": 16, "encoder_layers": 1, "decoder_layers": 2, "init_std": 0.2}
SHAPES = {
    "t5": T5,
    "longt5": T5 | {"encoder_attention_type": "transient-global", "global_block_size": 1},
    "bart": BART | {"encoder_ffn_dim": 32, "decoder_ffn_dim": 32, "tie_word_embeddings": False},
}


def network_of(kind):
    transformers.set_seed(3)
    tokens = {"pad_token_id": 0, "decoder_start_token_id": 0, "eos_token_id": END}
    config = transformers.AutoConfig.for_model(kind, vocab_size=7, **tokens, **SHAPES[kind])
    return transformers.AutoModelForSeq2SeqLM.from_config(config).eval()


@cache
@torch.inference_mode()
def whole_pass(network, source, prefix):
    ids = {"input_ids": torch.tensor([source]), "decoder_input_ids": torch.tensor([prefix])}
    output = network(**ids, output_hidden_states=True)
    return output.logits[0, -1].softmax(0), output.decoder_hidden_states[-1][0]


def by_definition(network, source, search):
    """One input, no cache of keys and values, and a whole pass for every candidate."""

    def run(prefix):
        return whole_pass(network, tuple(source), tuple(prefix))

    def worth(token):
        states = run([*written, token])[1]
        likeness = cosine_similarity(states[:-1], states[-1:]).max()
        return (1 - search.penalty) * probabilities[token] - search.penalty * likeness

    written = [0]
    for _ in range(LIMIT):
        probabilities = run(written)[0]
        best, *others = probabilities.topk(search.top_k).indices.tolist()
        written.append(
            max([best, *(t for t in others if probabilities[t] >= search.floor)], key=worth)
        )
        if written[-1] == END:
            return written[1:-1]
    return None


@pytest.mark.parametrize("kind", SHAPES)
def test_the_batched_search_meets_its_definition(kind):
    network = network_of(kind)
    sources = [torch.randint(2, 7, (size,)).tolist() for size in (3, 9, 5, 6, 2, 8)]
    ids = torch.tensor([each + [0] * (9 - len(each)) for each in sources])
    found = []
    for search in (Search(5, 0.85), Search(4, 0.4, 0.05), Search(6, 0.6), Search(3, 0.0)):
        found.append(contrastive_search(network, ids, (ids > 0).long(), search, [LIMIT] * 6))
        assert found[-1] == [by_definition(network, source, search) for source in sources]
    assert any(each is not None for each in found[0] + found[1] + found[2])
    assert found[0] != found[-1]
