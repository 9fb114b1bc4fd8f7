import pytest
import torch
from torch.nn import functional

from liame.training.dropout import CheapDropout
from liame.training.trainer import _MixedBatches


def test_cheap_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    with CheapDropout():
        dropped = torch.nn.Dropout(0.1)(torch.ones(301, 333))
        assert torch.nn.Dropout(0.1).eval()(torch.ones(99)).all()
    assert (dropped == 0).float().mean().item() == pytest.approx(0.1, abs=0.005)
    assert dropped.mean().item() == pytest.approx(1, abs=0.005)


def test_attention_with_cheap_dropout_is_attention_on_average():
    torch.manual_seed(0)
    parts = torch.randn(3, 1, 2, 6, 4)
    mask = (torch.arange(6) < 4)[None, None, None]
    exact = functional.scaled_dot_product_attention(*parts, attn_mask=mask)
    many = parts.expand(-1, 4000, -1, -1, -1)
    with CheapDropout():
        drawn = functional.scaled_dot_product_attention(*many, attn_mask=mask, dropout_p=0.1)
    assert not torch.allclose(drawn[0], exact[0], atol=0.01)
    assert torch.allclose(drawn.mean(0), exact[0], atol=0.05)


def test_batches_hold_like_lengths_and_come_in_no_order_of_length():
    torch.manual_seed(0)
    order = list(_MixedBatches(4, lengths=list(range(803))))
    assert sorted(order) == list(range(803))
    batches = torch.tensor(order[:800]).view(-1, 4).float()
    assert batches.std(1).mean() < 20
    assert 0.4 < (batches.mean(1).diff() > 0).float().mean() < 0.6
