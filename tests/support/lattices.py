"""Random lattices, and reference results that are computed by enumerating every path."""

import itertools

import numpy as np
from hypothesis import strategies as st

from seqcore.decode import Lattice

FORBIDDEN_TRANSITION_FRACTION = 0.3
ALLOWED_LABEL_FRACTION = 0.6


@st.composite
def lattices(draw):
    """Generate a small lattice of one sentence, in which the path of label 0 is always possible.

    It may have constraints, forbidden transitions, and a transition table for each position.
    """
    position_count = draw(st.integers(1, 4))
    label_count = draw(st.integers(1, 6))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    emission_scale = draw(st.sampled_from([0.1, 3.0, 30.0]))

    transition_shape = (label_count, label_count)
    if draw(st.booleans()):
        transition_shape = (position_count - 1, *transition_shape)
    transitions = rng.normal(size=transition_shape) * draw(st.sampled_from([0.1, 3.0]))
    if draw(st.booleans()):
        other_rows = transitions[..., 1:, :]  # a view of the transitions from every label but 0
        other_rows[rng.random(other_rows.shape) < FORBIDDEN_TRANSITION_FRACTION] = -np.inf

    emissions = rng.normal(size=(position_count, label_count)) * emission_scale
    start, end = rng.normal(size=(2, label_count))
    lattice = Lattice.from_scores(emissions, transitions, start, end)
    if draw(st.booleans()):
        allowed = rng.random(emissions.shape) < ALLOWED_LABEL_FRACTION
        allowed[:, 0] = True
        lattice = lattice.apply_constraints(allowed)
    return lattice


def score_prefix(lattice, prefix):
    """Return the score in `lattice` of the labels `prefix`, without the end score."""
    score = lattice.start[prefix[0]]
    for t, label in enumerate(prefix):
        if lattice.allowed is not None and not lattice.allowed[t, label]:
            return -np.inf
        score += lattice.emissions[t, label]
        if t > 0:
            score += lattice.transitions[t % len(lattice.transitions), prefix[t - 1], label]
    return score


def enumerate_prefixes(lattice, t, last_label):
    """Return the score of each prefix in `lattice` that ends in `last_label` at position `t`."""
    label_count = lattice.emissions.shape[1]
    prefixes = [(*labels, last_label) for labels in itertools.product(range(label_count), repeat=t)]
    return {prefix: score_prefix(lattice, prefix) for prefix in prefixes}


def enumerate_paths(lattice):
    """Return the score of each possible path through `lattice`."""
    position_count, label_count = lattice.emissions.shape
    paths = itertools.product(range(label_count), repeat=position_count)
    scores = {path: score_prefix(lattice, path) + lattice.end[path[-1]] for path in paths}
    return {path: score for path, score in scores.items() if score > -np.inf}


def compute_path_probabilities(lattice):
    """Return the probability of each possible path through `lattice`, and log Z."""
    scores = enumerate_paths(lattice)
    log_z = np.logaddexp.reduce(list(scores.values()))
    return {path: np.exp(score - log_z) for path, score in scores.items()}, log_z
