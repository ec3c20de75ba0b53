"""One perceptron update, by the textbook's rule and by seqlab's."""

import numpy as np
import pytest

from seqcore import Decoding
from seqcore.explain.gold_labels import parse_gold_labels
from seqcore.explain.update import UpdateComparison

SENTENCE = "The old man the boat"


def test_textbook_update_adds_the_difference_of_the_feature_counts():
    decoding = Decoding("en-upos", SENTENCE)
    original_emissions = decoding.lattice.emissions.copy()
    gold_path = parse_gold_labels(decoding, "DET ADJ VERB DET NOUN")
    comparison = UpdateComparison(decoding, gold_path)
    differences = {
        (change.feature, change.label): change.textbook_step for change in comparison.changes
    }
    assert differences["word=man", "VERB"] == 1
    assert differences["word=man", "NOUN"] == -1
    assert differences["ADJ →", "VERB"] == 1
    assert differences["NOUN →", "DET"] == -1

    def compute_margin(model):
        lattice = Decoding(model, SENTENCE).lattice
        return lattice.score_path(gold_path)[0] - lattice.score_path(decoding.path)[0]

    # The margin of the gold path grows by the squared norm of the update.
    squared_norm = sum(difference**2 for difference in differences.values())
    assert compute_margin(comparison.textbook_model) - compute_margin("en-upos") == pytest.approx(
        squared_norm
    )
    assert compute_margin(comparison.seqlab_model) > 0
    assert np.array_equal(Decoding("en-upos", SENTENCE).lattice.emissions, original_emissions)
