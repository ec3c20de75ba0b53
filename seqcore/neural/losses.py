"""The loss of one batch, and its gradients."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from seqcore.neural.batches import NetworkInputs
from seqcore.neural.crf_layer import compute_crf_loss
from seqcore.neural.network import FREQUENCY_BIN_COUNT, Network, NetworkOutputs
from seqcore.neural.vocabulary import UNKNOWN_ID
from seqcore.runtime.arrays import Indices
from seqcore.text.batch import UNKNOWN_LABEL

_MIN_GRADIENT_NORM = 1e-12


def _compute_softmax_loss(logits: Tensor, targets: Tensor) -> Tensor:
    return cross_entropy(logits, targets.long(), ignore_index=UNKNOWN_LABEL, reduction="sum")


def _compute_frequency_bins(network: Network, inputs: NetworkInputs) -> Tensor:
    """Return ⌊log count⌋ at each position, for the training count of the first template's value."""
    ids = inputs.ids[:, 0]
    counts = torch.where(ids != UNKNOWN_ID, network.id_counts[0][ids], 1)
    return counts.log().floor().clamp(max=FREQUENCY_BIN_COUNT - 1)


def compute_loss(
    network: Network,
    outputs: NetworkOutputs,
    inputs: NetworkInputs,
    gold: Indices,
    transition_mask: Tensor,
) -> Tensor:
    """Return the loss of the `outputs` of `network` against `gold`, summed over the positions.

    `transition_mask` is 0 for each legal transition and −∞ for each illegal one.
    """
    hyperparameters = network.hyperparameters
    gold_labels = torch.from_numpy(gold).to(network.device)
    if hyperparameters.output == "softmax":
        loss = _compute_softmax_loss(outputs.emissions, gold_labels)
    else:
        offsets = np.cumsum([0, *map(len, inputs.symbols)])
        transitions = network.transitions + transition_mask
        loss = compute_crf_loss(outputs.emissions, outputs.pair_scores, transitions, gold, offsets)
    for emissions in outputs.auxiliary_emissions:
        loss = loss + _compute_softmax_loss(emissions, gold_labels)
    if outputs.frequency_logits is not None and len(network.id_counts):
        # Predicting the frequency separates the states of rare words from those of common words.
        frequency_bins = _compute_frequency_bins(network, inputs)
        frequency_loss = _compute_softmax_loss(outputs.frequency_logits, frequency_bins)
        loss = loss + hyperparameters.frequency_loss * frequency_loss
    return loss


def compute_perturbation(gradient: Tensor, lengths: Tensor, strength: float) -> Tensor:
    """Return η = strength · √D · g / ‖g‖ for each sentence.

    `gradient` is g, the (sentences, max_length, size) gradient of the loss for the embeddings.
    D is the sentence's entry in `lengths`, times the size.
    """
    sqrt_dimensions = (lengths * gradient.shape[-1]).sqrt()[:, None, None]
    norms = gradient.square().sum(dim=(1, 2), keepdim=True).sqrt()
    return strength * sqrt_dimensions * gradient / norms.clamp(min=_MIN_GRADIENT_NORM)


def accumulate_gradients(
    network: Network, inputs: NetworkInputs, gold: Indices, transition_mask: Tensor, scale: float
) -> float:
    """Add `scale` times the gradients of the loss to those of `network`, and return the loss.

    Adversarial training uses the gradients of the mean of the loss and the perturbed loss. The
    other parameters are those of `compute_loss`.
    """

    def backpropagate_loss(vectors: Tensor, weight: float) -> float:
        loss = compute_loss(network, network(vectors, inputs), inputs, gold, transition_mask)
        torch.autograd.backward(loss * weight)
        return loss.item()

    embeddings = network.embed_inputs(inputs)
    strength = network.hyperparameters.perturbation
    if not strength:
        return backpropagate_loss(embeddings, scale)
    # Both passes accumulate their gradients in this leaf, so the input modules run only once.
    leaf = embeddings.detach().requires_grad_()
    loss = backpropagate_loss(leaf, scale / 2)
    if leaf.grad is None:
        raise RuntimeError("the loss has no gradient for the embeddings")
    perturbed_embeddings = leaf + compute_perturbation(leaf.grad, inputs.lengths, strength)
    backpropagate_loss(perturbed_embeddings, scale / 2)
    torch.autograd.backward(embeddings, leaf.grad)
    return loss
