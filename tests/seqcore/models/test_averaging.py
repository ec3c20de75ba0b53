import numpy as np

import seqcore
from seqcore.models.averaging import average_components


def train_tagger(words, tags):
    return seqcore.train("perceptron", "upos", [seqcore.Sentence.from_words(words, tags)])


def test_scores_are_averaged_by_label_name():
    first = train_tagger(["a", "dog"], ["DET", "NOUN"])
    second = train_tagger(["big", "dog"], ["ADJ", "NOUN"])
    averaged = average_components(first, second, 0.25)
    assert averaged.metadata.labels == ["DET", "NOUN", "ADJ"]

    batch = first.make_batch([["a", "big", "dog"]])
    first_lattice = first.build_lattice(batch)
    second_lattice = second.build_lattice(batch)
    lattice = averaged.build_lattice(batch)
    for name in ("emissions", "start", "end"):
        first_scores = getattr(first_lattice, name) @ [[1, 0, 0], [0, 1, 0]]
        second_scores = getattr(second_lattice, name) @ [[0, 0, 1], [0, 1, 0]]
        expected = 0.75 * first_scores + 0.25 * second_scores
        np.testing.assert_allclose(getattr(lattice, name), expected, atol=0.02)
