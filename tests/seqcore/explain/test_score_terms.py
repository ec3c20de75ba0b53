"""The terms that explain a score add up to that score."""

import pytest

from seqcore import Decoding
from seqcore.explain.features import LabelFeatures
from seqcore.explain.search import SearchAnalysis

EXHAUSTIVE_WIDTH = 1024


@pytest.mark.parametrize("model_name", ["zh-seg:word-beam", "zh-seg:crf", "zh-upos:hmm", "zh-upos"])
def test_terms_of_a_candidate_sum_to_its_score(model_name):
    decoding = Decoding(model_name, "在2.5米长的江大桥")
    search = SearchAnalysis(decoding)
    trace = decoding.beam(3)
    for t, step in enumerate(trace.steps):
        for rank, score in enumerate(step.scores[:6]):
            choices = trace.backtrack_choices(t, rank)
            terms = [term for i in range(t + 1) for term in search.list_terms(choices[: i + 1])]
            assert sum(term.weight for term in terms) == pytest.approx(score, abs=1e-3)
    best_score = pytest.approx(decoding.beam(EXHAUSTIVE_WIDTH).score)
    assert search.best_score == best_score
    assert search.score_path(decoding.path) == best_score


def test_feature_weights_of_a_cell_sum_to_its_emission():
    decoding = Decoding("en-xpos:crf", "The old man the boat")
    weight_sums = LabelFeatures(decoding).weights.sum(axis=1)
    assert weight_sums == pytest.approx(decoding.lattice.emissions, abs=1e-4)
