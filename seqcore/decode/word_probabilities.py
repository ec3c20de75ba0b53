"""The probability of each possible word, from a posterior over BIES labels."""

import numpy as np

from seqcore.decode.forward_backward import Posterior
from seqcore.runtime.arrays import Scores
from seqcore.text.bies import LABEL_COUNT, B, E, I, S


def compute_word_probabilities(posterior: Posterior, max_length: int) -> Scores:
    """Return a (positions, max_length) table for the one sentence of `posterior`.

    Element [t, k] is the probability that a word of length k + 1 starts at position t.
    """
    alpha = posterior.alpha
    beta = posterior.beta
    position_count = len(alpha)
    emission_potentials = posterior.emission_potentials
    transition_potentials = np.broadcast_to(
        posterior.transition_potentials, (position_count, LABEL_COUNT, LABEL_COUNT)
    )
    probabilities = np.zeros((position_count, max_length))
    probabilities[:, 0] = alpha[:, S] * beta[:, S]
    # `prefix_weights[t]` is the forward weight of the k labels B I … I from position t.
    prefix_weights = alpha[:, B]
    last_label = B
    for k in range(1, min(max_length, position_count)):
        prefix_weights = prefix_weights[:-1]  # the last prefix has no next position
        transitions = transition_potentials[k:, last_label]
        emissions = emission_potentials[k:]
        probabilities[:-k, k] = prefix_weights * transitions[:, E] * emissions[:, E] * beta[k:, E]
        prefix_weights = prefix_weights * transitions[:, I] * emissions[:, I]
        last_label = I
    return probabilities
