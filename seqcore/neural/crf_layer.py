"""The CRF layer. It reuses the linear CRF's kernel, whose gradient is a difference of marginals."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from seqcore.models.crf import compute_loss_and_gradient
from seqcore.runtime.arrays import Indices, Offsets, Scores
from seqcore.runtime.jit import kernel


def to_scores(tensor: Tensor) -> Scores:
    """Return `tensor` as a contiguous float64 array, which is what the decoders take."""
    return np.ascontiguousarray(tensor.numpy(force=True), np.float64)


def compute_crf_loss(
    emissions: Tensor, pair_scores: Tensor, transitions: Tensor, gold: Indices, offsets: Offsets
) -> Tensor:
    """Return Σ −log P(gold | x) over the concatenated sentences that `offsets` delimits.

    `emissions` is (positions, labels). `transitions` is (labels + 1, labels + 1), with the start
    scores in the last row and the end scores in the last column. `pair_scores` is
    (positions, labels²) and is added to the transitions, or it has no rows.
    """
    loss: Tensor = _CrfLoss.apply(emissions, pair_scores, transitions, gold, offsets)
    return loss


class _CrfLoss(torch.autograd.Function):
    """The kernel computes the gradients with the loss, so the backward pass only scales them."""

    @staticmethod
    def forward(
        context: Any,
        emissions: Tensor,
        pair_scores: Tensor,
        transitions: Tensor,
        gold: Indices,
        offsets: Offsets,
    ) -> Tensor:
        loss, *gradients = _compute_batch_loss(
            to_scores(emissions), to_scores(pair_scores), to_scores(transitions), gold, offsets
        )
        tensors = [torch.from_numpy(gradient).to(emissions) for gradient in gradients]
        context.save_for_backward(*tensors)
        return emissions.new_tensor(loss)

    @staticmethod
    def backward(context: Any, *output_gradients: Tensor) -> tuple[Tensor | None, ...]:
        [loss_gradient] = output_gradients
        gradients = [loss_gradient * gradient for gradient in context.saved_tensors]
        return *gradients, None, None  # `gold` and `offsets` have no gradient


@kernel
def _compute_batch_loss(
    emissions: Scores, pair_scores: Scores, transitions: Scores, gold: Indices, offsets: Offsets
) -> tuple[float, Scores, Scores, Scores]:
    """Return the summed loss, and its gradient for each of the three score arrays."""
    total_loss = 0.0
    emission_gradients = np.zeros(emissions.shape)
    pair_gradients = np.zeros(pair_scores.shape)
    transition_gradients = np.zeros(transitions.shape)
    margin = 0.0
    for i in range(len(offsets) - 1):
        start = offsets[i]
        end = offsets[i + 1]
        loss, emission_gradient, pair_gradient, transition_gradient = compute_loss_and_gradient(
            emissions[start:end], pair_scores[start:end], transitions, gold[start:end], margin
        )
        if np.isfinite(loss):
            total_loss += loss
            emission_gradients[start:end] = emission_gradient
            if len(pair_scores):
                pair_gradients[start:end] = pair_gradient
            transition_gradients += transition_gradient
    return total_loss, emission_gradients, pair_gradients, transition_gradients
