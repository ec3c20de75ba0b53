from dataclasses import replace

import numpy as np
import pytest

from seqcore import InputError
from seqcore.decode import Lattice, best_path, forward_backward, viterbi


@pytest.mark.parametrize(("sentence_index", "first", "stop"), [(1, 0, 4), (2, 4, 5), (4, 5, 9)])
def test_decoding_a_batch_equals_decoding_each_sentence(sentence_index, first, stop):
    rng = np.random.default_rng(0)
    emissions = rng.normal(size=(9, 5))
    transitions = rng.normal(size=(8, 5, 5))
    start, end = rng.normal(size=(2, 5))
    offsets = np.array([0, 0, 4, 5, 5, 9])  # sentences 0 and 3 are empty
    batch = replace(Lattice.from_scores(emissions, transitions, start, end), offsets=offsets)
    sentence = Lattice.from_scores(emissions[first:stop], transitions[first : stop - 1], start, end)

    batch_posterior = forward_backward(batch)
    sentence_posterior = forward_backward(sentence)
    assert list(best_path(batch)[first:stop]) == list(best_path(sentence))
    assert batch_posterior.marginals[first:stop] == pytest.approx(sentence_posterior.marginals)
    assert batch_posterior.log_z[sentence_index] == pytest.approx(sentence_posterior.log_z[0])


@pytest.mark.parametrize("decoder", [best_path, viterbi, forward_backward])
def test_decoding_a_lattice_without_a_possible_path_raises(decoder):
    lattice = Lattice.from_scores(np.zeros((2, 2)), [[0, -np.inf], [0, 0]])
    with pytest.raises(InputError, match="No path"):
        decoder(lattice.apply_constraints(np.eye(2, dtype=bool)))


def test_invalid_transition_shape_is_reported_with_the_expected_shapes():
    with pytest.raises(InputError, match=r"\(2, 2\) or \(2, 2, 2\), got \(3, 3\)"):
        Lattice.from_scores(np.zeros((3, 2)), np.zeros((3, 3)))


def test_invalid_end_shape_is_reported_with_the_parameter_name():
    with pytest.raises(InputError, match=r"end of shape \(2,\), got \(3,\)"):
        Lattice.from_scores(np.zeros((3, 2)), np.zeros((2, 2)), end=[0, 0, 0])


def test_nan_score_is_rejected():
    with pytest.raises(InputError, match="emissions, got NaN"):
        Lattice.from_scores([[np.nan]], [[0]])


def test_path_with_an_out_of_range_label_is_rejected():
    lattice = Lattice.from_scores(np.zeros((3, 2)), np.zeros((2, 2)))
    with pytest.raises(InputError, match=r"3 labels from 0 to 1, got \[0, 1, 2\]"):
        lattice.score_path([0, 1, 2])
