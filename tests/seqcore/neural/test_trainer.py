import seqcore
from tests.support.samples import TINY_SETTINGS


def test_training_stops_early_and_keeps_the_best_epoch(gold_sentences):
    # The dev tags contradict the training data, so the dev score soon falls.
    dev_sentences = [
        seqcore.Sentence.from_words(sentence.words, ["NOUN"] * len(sentence.words))
        for sentence in gold_sentences
    ]
    options = seqcore.Options(settings=TINY_SETTINGS | {"epochs": 30, "patience": 2, "rate": 0.02})
    model = seqcore.train("bilstm-crf", "upos", gold_sentences * 4, dev_sentences, options)
    curves = model.metadata.curves
    assert len(curves["loss"]) < 30
    assert seqcore.evaluate(model, dev_sentences).scores["accuracy"] == max(curves["dev"])
