import numpy as np
import pytest

import seqcore
from seqcore import Decoding, Options
from seqcore.explain.features import WordFeatures
from seqcore.text import bies
from tests.support.lattices import enumerate_paths

UNBOUNDED_WIDTH = 64  # at least the number of segmentations of each text below


def score_word_features(features, path):
    """Return the summed weights of the word features of the BIES labels in `path`."""
    total = 0.0
    previous_start = 0
    for start, last in zip(*bies.find_word_positions(np.array(path)), strict=True):
        stop = last + 1
        total += sum(term.weight for term in features.list_word_terms(previous_start, start, stop))
        total += sum(features.get_bigram_term(t).weight for t in range(start + 1, stop))
        previous_start = start
    return total


@pytest.mark.parametrize("text", ["研究生命的起源", "南京市长江大桥", "有3.5个", "好"])
def test_unbounded_beam_finds_and_scores_every_segmentation(text):
    model = seqcore.load("zh-seg:word-beam")
    decoding = Decoding(model, text)
    features = WordFeatures(decoding)
    scores_by_path = {
        path: lattice_score + score_word_features(features, path)
        for path, lattice_score in enumerate_paths(decoding.lattice).items()
    }
    expected_scores = sorted(scores_by_path.values(), reverse=True)
    assert decoding.beam(UNBOUNDED_WIDTH).steps[-1].scores == pytest.approx(expected_scores)
    predicted_path = Decoding(model.set_beam_width(UNBOUNDED_WIDTH), text).path
    assert tuple(predicted_path) == max(scores_by_path, key=scores_by_path.get)


@pytest.mark.parametrize("features", ["all", "paper"])
@pytest.mark.parametrize("update", ["early", "max-violation"])
def test_each_setting_fits_the_training_data(inputs, features, update):
    gold = seqcore.read(inputs / "tagged.conllu")
    options = Options(settings={"features": features, "update": update, "beam": 2})
    model = seqcore.train("word-beam", "seg", gold * 8, options=options)
    assert seqcore.evaluate(model, gold).scores["f1"] == 100
