import pytest

import seqcore
from seqcore import Sentence
from seqcore.models.pipeline import Pipeline


@pytest.fixture(scope="module")
def pipeline(inputs):
    sentences = seqcore.read(inputs / "tagged.conllu") * 8
    segmenter = seqcore.train("perceptron", "seg", sentences)
    tagger = seqcore.train("perceptron", "upos", sentences)
    return Pipeline(segmenter, tagger)


def test_scores_equal_directly_counted_fractions(pipeline):
    # The prediction: 明天/NOUN 下午/NOUN 我们/PRON 一起/ADV 讨论/VERB 中文/NOUN 分词/NOUN 。/PUNCT
    words = "明天 下午 我们 一起 讨论 中文分词 。".split()
    gold = Sentence.from_words(words, "NOUN ADV PRON ADV VERB NOUN PUNCT".split())
    expected_fractions = {
        "precision": 6 / 8,
        "recall": 6 / 7,
        "f1": 12 / 15,
        "joint_f1": 10 / 15,
        "oov_rate": 1 / 7,
        "oov_recall": 0,
        "iv_recall": 1,
        "accuracy": 6 / 7,
        "oov_accuracy": 1,
        "iv_accuracy": 5 / 6,
    }
    report = seqcore.evaluate(pipeline, [gold])
    assert report.scores == {
        name: round(100 * fraction, 2) for name, fraction in expected_fractions.items()
    }
    assert report.confusion["ADV"] == {"NOUN": 1, "ADV": 1}


def test_bootstrap_interval_matches_the_normal_approximation(pipeline):
    tags = ["X", "PUNCT", "PUNCT", "PUNCT", "PUNCT"] * 80
    gold = [Sentence.from_words(["。"], [tag]) for tag in tags]
    half_width = 100 * 1.96 * (0.8 * 0.2 / len(gold)) ** 0.5
    interval = seqcore.evaluate(pipeline.tagger, gold).intervals["accuracy"]
    assert interval == pytest.approx((80 - half_width, 80 + half_width), abs=0.5)
