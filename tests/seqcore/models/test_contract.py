"""The behavior that every algorithm in the registry must have, on each task that it supports."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

import seqcore
from seqcore import Options, Sentence
from seqcore.annotation.constrained_decoding import constrain_words
from seqcore.features.lexicon import Lexicon
from seqcore.models.registry import ALGORITHMS, get_algorithm
from seqcore.models.task import SEGMENTATION, UPOS_TAGGING
from tests.support.samples import TINY_SETTINGS

# XPOS tagging is omitted, because it runs the same code as UPOS tagging.
CASES = [
    (name, task.name)
    for name in ALGORITHMS
    for task in get_algorithm(name).tasks
    if task in {SEGMENTATION, UPOS_TAGGING}
]
SEGMENTATION_ALGORITHMS = [name for name, task in CASES if task == SEGMENTATION.name]


@pytest.fixture(scope="module")
def gold(inputs):
    return seqcore.read(inputs / "tagged.conllu")


@pytest.fixture(scope="module")
def unseen_sentences(gold):
    """Sentences that are not in `gold`. One is empty, and one is long."""
    word_lists = (gold[0].words[::-1], [], ["新", "词语", "x"], gold[2].words * 30)
    return [Sentence.from_words(words) for words in word_lists]


@pytest.fixture(scope="module")
def train_model(request):
    """A function that trains a small model of an algorithm."""

    def train_model(name, task, sentences, **overrides):
        algorithm = get_algorithm(name)
        defaults = algorithm.hyperparameters.to_settings()
        settings = {}
        if algorithm.is_neural:
            settings = {key: value for key, value in TINY_SETTINGS.items() if key in defaults}
        if defaults.get("transformer"):  # replaces the download of a pretrained encoder
            settings |= {"transformer": request.getfixturevalue("tiny_encoder"), "epochs": 8}
        options = Options(Lexicon.of({"图书馆": "n", "中文": "n"}), settings=settings | overrides)
        return seqcore.train(name, task, sentences * 8, options=options)

    return train_model


@pytest.fixture(scope="module", params=CASES, ids="-".join)
def model(request, gold, train_model):
    name, task = request.param
    return train_model(name, task, gold)


def get_task(model):
    return model.components[0].metadata.task


def predict_outputs(model, sentences):
    """Return a segmenter's words or a tagger's tags, for each of `sentences`."""
    task = get_task(model)
    predict = model.tag if task.learns_tags else model.segment
    return predict([task.get_input(sentence) for sentence in sentences])


def get_gold_output(model, sentence):
    return sentence.tags if get_task(model).learns_tags else sentence.words


def remove_most_labels(model, sentence):
    """Return `sentence` with only its last tag, or with only every third word."""
    if get_task(model).learns_tags:
        untagged_tokens = [token._replace(tag=None) for token in sentence.tokens[:-1]]
        return replace(sentence, tokens=[*untagged_tokens, sentence.tokens[-1]])
    return replace(sentence, tokens=sentence.tokens[::3], partial=True)


def test_model_fits_its_training_data(model, gold):
    assert predict_outputs(model, gold) == [get_gold_output(model, sentence) for sentence in gold]


def test_save_and_load_preserve_metadata_and_predictions(model, unseen_sentences, tmp_path):
    seqcore.save(model, tmp_path / "模型")
    loaded = seqcore.load(tmp_path / "模型")
    text = "".join(sentence.text for sentence in unseen_sentences)
    assert loaded.metadata == model.metadata
    assert loaded.analyze(text, confidence=True) == model.analyze(text, confidence=True)


def test_pickling_preserves_predictions(model, unseen_sentences):
    unpickled = pickle.loads(pickle.dumps(model))  # noqa: S301
    assert predict_outputs(unpickled, unseen_sentences) == predict_outputs(model, unseen_sentences)


def test_batch_predictions_equal_single_sentence_predictions(model, unseen_sentences):
    expected = [predict_outputs(model, [sentence])[0] for sentence in unseen_sentences]
    assert predict_outputs(model, unseen_sentences * 40) == expected * 40


def test_unknown_labels_do_not_affect_training(model, gold, train_model):
    """The partial sentences are the majority, so treating unknown labels as gold causes errors."""
    partial_sentences = [remove_most_labels(model, sentence) for sentence in gold]
    metadata = model.metadata
    retrained = train_model(
        metadata.algorithm, metadata.task.name, gold * 2 + partial_sentences * 3
    )
    assert predict_outputs(retrained, gold) == predict_outputs(model, gold)


def test_probabilities_sum_to_one(model, gold):
    decoding = seqcore.Decoding(model, get_task(model).get_input(gold[0]))
    assert decoding.posterior.marginals.sum(axis=1) == pytest.approx(1)
    assert 0.5 < sum(probability for _, probability in decoding.nbest(1000)) < 1 + 1e-9


def assert_obeys_tag_constraint(tagger, sentence):
    batch = tagger.make_batch([sentence.words])
    allowed = np.ones((len(sentence.words), len(tagger.metadata.labels)), bool)
    allowed[2] = np.equal(tagger.metadata.labels, "VERB")
    lattice = tagger.build_lattice(batch).apply_constraints(allowed)
    path = tagger.sequence_model.decode(batch, lattice)
    assert tagger.get_label_names(path)[2] == "VERB"


def assert_obeys_word_constraint(segmenter, sentence):
    batch = segmenter.make_batch([sentence.text])
    constrain_words(batch, [(1, 4)])
    [predicted] = segmenter.decode_sentences(batch, [sentence.text], [0], confidence=False)
    assert "林在图" in predicted.words


def test_decoding_obeys_constraints(model, gold):
    if get_task(model).learns_tags:
        assert_obeys_tag_constraint(model, gold[0])
    else:
        assert_obeys_word_constraint(model, gold[0])


def test_training_is_deterministic(model, gold, train_model):
    name = model.metadata.algorithm
    overrides = {"epochs": 1} if get_algorithm(name).is_neural else {}
    first, second = (train_model(name, get_task(model).name, gold, **overrides) for _ in range(2))
    np.testing.assert_equal(first.sequence_model.to_tensors(), second.sequence_model.to_tensors())


def test_learner_applies_a_correction_without_changing_the_model(model):
    correction = Sentence.from_words(["小", "林在", "图书", "馆看"], ["NOUN", "NEW", "VERB", "NUM"])
    original_outputs = predict_outputs(model, [correction])
    learner = seqcore.Learner(model)
    learner.learn(correction.words, correction.tags)
    assert predict_outputs(learner, [correction]) == [get_gold_output(model, correction)]
    assert predict_outputs(model, [correction]) == original_outputs


@pytest.mark.parametrize("name", SEGMENTATION_ALGORITHMS)
def test_segmenter_learns_words_that_contain_spaces(name, train_model):
    word_lists = (["sinh viên", "đi", "học"], ["tôi", "là", "sinh viên"])
    sentences = [Sentence.from_words(words) for words in word_lists]
    segmenter = train_model(name, SEGMENTATION.name, sentences * 2)
    assert segmenter.segment(["sinh  viên đi học"]) == [["sinh  viên", "đi", "học"]]


def test_traditional_characters_have_the_scores_of_simplified_ones(model, tmp_path):
    if model.metadata.settings.get("transformer"):
        pytest.skip("subwords are not folded")
    seqcore.save(model, tmp_path)
    loaded = seqcore.load(tmp_path)
    task = get_task(model)
    simplified = Sentence.from_words(["我们", "在", "图书馆", "里", "看着", "两", "本", "书"])
    traditional = Sentence.from_words(["我們", "在", "圖書館", "裡", "看著", "兩", "本", "書"])
    expected = model.build_lattice(model.make_batch([task.get_input(simplified)]))
    actual = loaded.build_lattice(loaded.make_batch([task.get_input(traditional)]))
    np.testing.assert_allclose(actual.emissions, expected.emissions, atol=1e-5)
    [expected_output] = predict_outputs(model, [simplified])
    [output] = predict_outputs(loaded, [traditional])
    if task.finds_words:
        assert "".join(output) == traditional.text
        assert list(map(len, output)) == list(map(len, expected_output))
    else:
        assert output == expected_output


def test_only_punctuation_marks_are_punctuation(model):
    if not get_task(model).learns_tags:
        pytest.skip("a segmenter has no tags")
    words = ["【", "你好", "；", "thanks"]
    [sentence] = model.retag([Sentence.from_words(words)], confidence=True)
    for tags in (sentence.tags, *model.tag([words]), *model.tag([words, words])):
        assert [tag == "PUNCT" for tag in tags] == [True, False, True, False]
