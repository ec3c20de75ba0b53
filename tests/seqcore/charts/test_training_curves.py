"""The figure of a model's training curves."""

import seqcore
from seqcore import charts


def test_perceptron_curves_have_averaged_and_plain_scores_for_each_epoch(inputs):
    gold = seqcore.read(inputs / "tagged.conllu")
    model = seqcore.train("perceptron", "upos", gold, gold, curves=True)
    header, *rows = charts.curves(model).table
    assert header == ("epoch", "averaged", "plain")
    assert len(rows) == 10
    assert rows[-1][1] == seqcore.evaluate(model, gold).scores["accuracy"]
