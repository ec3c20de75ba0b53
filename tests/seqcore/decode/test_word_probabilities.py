import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqcore.decode import Lattice, forward_backward
from seqcore.decode.word_probabilities import compute_word_probabilities
from seqcore.text import bies
from tests.support.lattices import compute_path_probabilities

MAX_LENGTH = 6


@given(length=st.integers(1, MAX_LENGTH), seed=st.integers(0, 99))
def test_word_probabilities_sum_over_all_segmentations(length, seed):
    generator = np.random.default_rng(seed)
    transitions = generator.normal(size=(length - 1, 4, 4)) + bies.LEGAL_TRANSITIONS
    emissions = generator.normal(size=(length, 4))
    start = bies.LEGAL_TRANSITIONS[bies.S]
    end = bies.LEGAL_TRANSITIONS[:, bies.S]
    lattice = Lattice.from_scores(emissions, transitions, start, end)
    path_probabilities, _log_z = compute_path_probabilities(lattice)
    expected = np.zeros((length, MAX_LENGTH))
    for path, probability in path_probabilities.items():
        for first, last in zip(*bies.find_word_positions(np.array(path)), strict=True):
            expected[first, last - first] += probability
    actual = compute_word_probabilities(forward_backward(lattice), MAX_LENGTH)
    assert actual == pytest.approx(expected, abs=1e-9)
