import pickle

import pytest

import seqcore
from seqcore import Learner, Sentence
from seqcore.annotation.constrained_decoding import suggest_annotation
from seqcore.models.serialization import pack_model, unpack_model
from seqcore.text.annotations import TokenSpan


def parse_sentence(line):
    pairs = [item.split("/") for item in line.split()]
    return Sentence.from_words([word for word, _ in pairs], [tag for _, tag in pairs])


# The starters are so confident of these words that two updates of the weights do not generalize.
CORRECTIONS = [
    parse_sentence("我/PRON 的书/NOUN ，/SYM 很/ADV 好/ADJ"),
    parse_sentence("你/PRON 的书/NOUN ，/SYM 不/ADV 贵/ADJ"),
]
NEW_TEXT = "这是著名的书法家，他住在北京。"


def learn_each(model, sentences=CORRECTIONS):
    learner = Learner(model)
    for sentence in sentences:
        learner.learn_sentence(sentence)
    return learner


def fit_all(model):
    learner = Learner(model)
    learner.fit(CORRECTIONS)
    return learner


def restore_state(model, sentences=()):
    learner = Learner(model)
    learner.restore(learn_each(model).state(), sentences)
    return learner


def assert_corrections_hold(words, tags):
    assert "的书" in words
    assert tags[words.index("，")] == "SYM"


def test_one_correction_leaves_the_decision_to_the_weights(zh):
    [sentence] = learn_each(zh, CORRECTIONS[:1] * 2).analyze(NEW_TEXT)
    assert "的书" not in sentence.words
    assert sentence.tags[sentence.words.index("，")] == "PUNCT"


@pytest.mark.parametrize(
    "create_model",
    [
        learn_each,
        fit_all,
        restore_state,
        pytest.param(lambda model: restore_state(model, CORRECTIONS), id="restore_examples"),
        pytest.param(lambda model: learn_each(model).merge_weights(), id="merge"),
        pytest.param(lambda model: unpack_model(pack_model(learn_each(model))), id="save"),
        pytest.param(lambda model: pickle.loads(pickle.dumps(learn_each(model))), id="pickle"),  # noqa: S301
    ],
)
def test_two_corrections_hold_in_every_method(zh, create_model, tmp_path):
    model = create_model(zh)
    [words] = model.segment([NEW_TEXT])
    assert_corrections_hold(words, model.tag([words])[0])
    [sentence] = model.analyze(NEW_TEXT, confidence=True)
    assert_corrections_hold(sentence.words, sentence.tags)
    suggested = suggest_annotation(model, NEW_TEXT).sentence
    assert_corrections_hold(suggested.words, suggested.tags)

    (tmp_path / "in.txt").write_text(NEW_TEXT, "utf-8")
    seqcore.tag_files(model, tmp_path / "in.txt", tmp_path / "out.txt", to="slash")
    tagged = parse_sentence((tmp_path / "out.txt").read_text("utf-8"))
    assert_corrections_hold(tagged.words, tagged.tags)


def test_an_annotator_overrides_a_learned_word(zh):
    constraints = [TokenSpan(4, 5), TokenSpan(8, 9, "PUNCT")]
    sentence = suggest_annotation(learn_each(zh), NEW_TEXT, constraints).sentence
    assert "的" in sentence.words
    assert sentence.tags[sentence.words.index("，")] == "PUNCT"


@pytest.mark.parametrize("position", [0, 1, 2])
def test_a_word_saved_in_several_ways_is_decided_by_context(zh, position):
    sentences = CORRECTIONS.copy()
    sentences.insert(position, parse_sentence("著名/ADJ 的/PART 书法家/NOUN ，/PUNCT 他/PRON"))
    learner = learn_each(zh, sentences)
    assert [learner.analyze(sentence.text)[0] for sentence in sentences] == sentences
    [sentence] = learner.analyze(NEW_TEXT)
    assert "的书" not in sentence.words
    assert sentence.tags[sentence.words.index("，")] == "PUNCT"


def test_a_replaced_example_no_longer_contradicts_a_word(zh):
    mistake = parse_sentence("他/PRON 的/PART 书/NOUN ，/PUNCT 好/ADJ")
    replacement = parse_sentence("他/PRON 的书/NOUN ，/SYM 好/ADJ")
    learner = learn_each(zh, [mistake, *CORRECTIONS, replacement])
    [sentence] = learner.analyze(NEW_TEXT)
    assert_corrections_hold(sentence.words, sentence.tags)


def test_a_correction_removes_a_learned_word_of_the_wrapped_model(zh):
    sentence = parse_sentence("他/PRON 的/PART 书/NOUN ，/PUNCT 好/ADJ")
    learner = learn_each(learn_each(zh).merge_weights(), [sentence])
    assert learner.analyze(sentence.text) == [sentence]


def test_corrections_hold_over_a_model_that_was_trained_on_them(zh):
    trained = learn_each(zh).merge_weights()
    for component in trained.components:
        component.set_learned_words({})
    learner = Learner(trained)
    learner.fit(CORRECTIONS, original_model=zh)
    [sentence] = learner.analyze(NEW_TEXT)
    assert_corrections_hold(sentence.words, sentence.tags)


def test_a_learned_word_can_contain_a_space(en):
    learner = Learner(en.segmenter)
    learner.learn(["We", "gave up"])
    learner.learn(["They", "gave up", "hope"])
    assert learner.segment(["Ann gave up."]) == [["Ann", "gave up", "."]]
