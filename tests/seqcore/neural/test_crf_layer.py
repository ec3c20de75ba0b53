import numpy as np
import pytest
import torch

from seqcore.decode import Lattice, forward_backward
from seqcore.neural.crf_layer import compute_crf_loss

GOLD = np.int32([0, 2, 1, 1, 0])
OFFSETS = np.array([0, 2, 5])


@pytest.fixture
def score_tensors():
    """Random emissions, pair scores and transitions, for five positions and three labels."""
    torch.manual_seed(0)
    shapes = [(5, 3), (5, 9), (4, 4)]
    return [torch.randn(shape, dtype=torch.double, requires_grad=True) for shape in shapes]


def test_gradients_match_finite_differences(score_tensors):
    assert torch.autograd.gradcheck(
        lambda *scores: compute_crf_loss(*scores, GOLD, OFFSETS), score_tensors
    )


def test_loss_is_the_negative_log_probability_of_the_gold_path(score_tensors):
    emissions, pair_scores, transitions = (tensor.detach().numpy() for tensor in score_tensors)
    position_transitions = pair_scores.reshape(5, 3, 3) + transitions[:-1, :-1]
    start = transitions[-1, :-1]
    end = transitions[:-1, -1].copy()
    lattice = Lattice(emissions, position_transitions, start, end, OFFSETS)
    expected_losses = forward_backward(lattice).log_z - lattice.score_path(GOLD)
    assert compute_crf_loss(*score_tensors, GOLD, OFFSETS).item() == pytest.approx(
        expected_losses.sum()
    )
