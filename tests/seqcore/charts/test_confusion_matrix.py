"""The confusion matrix."""

import pytest

import seqcore
from seqcore import charts


@pytest.mark.parametrize(("model_name", "unit"), [("zh-seg:hmm", "text"), ("zh-upos", "tokens")])
def test_matrix_counts_every_position_and_lists_every_sentence(inputs, model_name, unit):
    gold = seqcore.read(inputs / "tagged.conllu")
    figure = charts.confusion(model_name, gold)
    position_count = sum(len(getattr(sentence, unit)) for sentence in gold)
    assert sum(sum(row[1:]) for row in figure.table[1:]) == position_count
    examples = [row[0] for panel in figure.panels.values() for row in panel["tables"][0]["rows"]]
    example_texts = {example.replace("【", "").replace("】", "") for example in examples}
    assert example_texts == {sentence.text for sentence in gold}
