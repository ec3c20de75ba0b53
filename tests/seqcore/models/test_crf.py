from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import seqcore
from seqcore import Options, Sentence
from seqcore.decode import Lattice
from seqcore.models.crf import compute_loss_and_gradient
from seqcore.text.batch import UNKNOWN_LABEL
from tests.support.lattices import compute_path_probabilities
from tests.support.sentences import parse_tagged_sentences

EPSILON = 1e-5


@given(
    labels=st.lists(st.integers(UNKNOWN_LABEL, 2), min_size=1, max_size=4),
    has_pair_scores=st.booleans(),
    margin=st.sampled_from([0.0, 2.0]),
)
def test_gradient_matches_finite_differences(labels, has_pair_scores, margin):
    generator = np.random.default_rng(0)
    gold = np.array(labels, np.int32)
    pair_row_count = len(gold) if has_pair_scores else 0
    shapes = [(len(gold), 3), (pair_row_count, 9), (4, 4)]
    score_arrays = [generator.normal(size=shape) for shape in shapes]
    _loss, *gradients = compute_loss_and_gradient(*score_arrays, gold, margin)
    for scores, gradient in zip(score_arrays, gradients, strict=True):
        for cell in np.ndindex(scores.shape):
            original_score = scores[cell]
            scores[cell] = original_score + EPSILON
            upper_loss = compute_loss_and_gradient(*score_arrays, gold, margin)[0]
            scores[cell] = original_score - EPSILON
            lower_loss = compute_loss_and_gradient(*score_arrays, gold, margin)[0]
            scores[cell] = original_score
            expected = (upper_loss - lower_loss) / (2 * EPSILON)
            assert gradient[cell] == pytest.approx(expected, abs=1e-6)


def test_loss_is_the_negative_log_probability_of_the_known_labels():
    generator = np.random.default_rng(0)
    emissions = generator.normal(size=(3, 2))
    transitions = generator.normal(size=(3, 3))
    lattice = Lattice.from_scores(
        emissions, transitions[:2, :2], transitions[2, :2], transitions[:2, 2]
    )
    probabilities, _log_z = compute_path_probabilities(lattice)
    gold = np.int32([1, UNKNOWN_LABEL, 0])
    loss = compute_loss_and_gradient(emissions, np.empty((0, 4)), transitions, gold, 0.0)[0]
    assert np.exp(-loss) == pytest.approx(probabilities[1, 0, 0] + probabilities[1, 1, 0])


def test_pair_templates_learn_what_state_features_cannot():
    gold = parse_tagged_sentences("a/A same/A", "b/B same/B", "a/A other/B", "b/B other/A")

    def measure_accuracy(*templates):
        model = seqcore.train("crf", "xpos", gold * 9, options=Options(templates=templates))
        return seqcore.evaluate(model, gold).scores["accuracy"]

    assert measure_accuracy("word") < measure_accuracy("word", "pair: word") == 100


def test_partial_sentences_alone_are_enough_for_training():
    sentence = Sentence.from_words(["甲乙", "丙", "丁戊己"])
    partial_sentences = [
        replace(sentence, tokens=[token], partial=True) for token in sentence.tokens
    ]
    model = seqcore.train("crf", "seg", partial_sentences * 5)
    assert model.segment([sentence.text]) == [sentence.words]
