import pytest

from seqcore import InputError
from seqcore.annotation.constrained_decoding import find_grapheme_spans, suggest_annotation
from seqcore.text.annotations import TokenSpan


def test_constraints_change_the_rest_of_the_prediction(zh):
    text = "研究生命的起源"
    assert suggest_annotation(zh, text).sentence.words[:2] == ["研究", "生命"]
    constraints = [TokenSpan(0, 3, "ADV"), TokenSpan(5, 6, "NEW")]
    sentence, rankings = suggest_annotation(zh, text, constraints)
    assert sentence.words == ["研究生", "命", "的", "起", "源"]
    assert sentence.tags[0] == "ADV"
    assert sentence.tags[3] == "NEW"
    top_ranked_tag, _probability = rankings[0][0]
    assert top_ranked_tag == "NOUN"


def test_constraint_cannot_split_a_grapheme_cluster(zh):
    text = "a 👩‍🔬b"
    assert find_grapheme_spans(text) == [(0, 1), (2, 5), (5, 6)]
    with pytest.raises(InputError, match="part of a character"):
        suggest_annotation(zh, text, [TokenSpan(2, 3)])
