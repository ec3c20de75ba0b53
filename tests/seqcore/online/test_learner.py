from dataclasses import replace

import pytest

import seqcore
from seqcore import InputError, Learner, Sentence
from seqcore.models.blank import blank_tagger
from tests.support.sentences import analyze_tokens, assert_same_tokens

CORRECTED_WORDS = ["青禾书店", "开", "门了"]


def test_boundary_correction_applies_immediately_and_generalizes(zh):
    text = "".join(CORRECTED_WORDS)
    learner = Learner(zh.segmenter)
    learner.learn(CORRECTED_WORDS)
    assert learner.segment([text]) == [CORRECTED_WORDS]
    assert zh.segment([text]) != [CORRECTED_WORDS]
    assert "青禾书店" in learner.segment(["他去了青禾书店"])[0]


def test_correction_of_a_confident_tag_does_not_generalize(zh):
    learner = Learner(zh.tagger)
    learner.learn(["提示", "：", "关门"], ["NOUN", "SYM", "VERB"])
    assert learner.tag([["提示", "：", "关门"]]) == [["NOUN", "SYM", "VERB"]]
    assert learner.tag([["他", "说", "：", "你好"]])[0][2] == "PUNCT"


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (["We", "love", "New York"], "We love New York"),
        (["in", "2027", ".", "5", "left"], "in 2027.5 left"),
    ],
)
def test_correction_overrides_the_rules_for_spaces_and_numbers(en, words, text):
    learner = Learner(en)
    learner.learn(words, text=text)
    assert learner.segment([text, "New Jersey 1.5"]) == [words, ["New", "Jersey", "1.5"]]


def test_latest_correction_of_a_sentence_takes_precedence(en):
    learner = Learner(en)
    words = ["The", "old", "man", "the", "boat"]
    for tag in ("VERB", "BRAND-NEW", "ADV"):
        tags = ["DET", "NOUN", tag, "DET", "NOUN"]
        learner.learn(words, tags)
        assert learner.tag([words]) == [tags]
    assert "BRAND-NEW" not in en.tagger.metadata.labels


def test_replay_preserves_earlier_corrections(en):
    word_lists = [["the", "blick", noun] for noun in "cat dog car hat pen cup".split()]
    tag_lists = [["DET", tag, "NOUN"] for tag in ["VERB", "ADV", "NUM"] * 2]
    learner = Learner(en.tagger)
    for words, tags in zip(word_lists, tag_lists, strict=True):
        learner.learn(words, tags)
    assert learner.tag(word_lists) == tag_lists


def test_fitting_only_nouns_does_not_change_unrelated_sentences(en):
    verbs = "run walk back open close talk play work call look help show move turn start".split()
    corrections = [Sentence.from_words(["ate", verb], ["NOUN", "NOUN"]) for verb in verbs]
    unrelated_words = "They will open the door and walk slowly to a red car .".split()
    learner = Learner(en)
    learner.fit(corrections)
    assert learner.tag([["ate", "walk"]]) == [["NOUN", "NOUN"]]
    assert learner.tag([unrelated_words]) == en.tag([unrelated_words])


def test_restored_learner_continues_like_the_original(zh):
    sentence = Sentence.from_words(["青禾 书店", "开", "门了"], ["SHOP", "VERB", "X"])
    original = Learner(zh)
    original.learn_sentence(sentence)
    restored = Learner(zh)
    restored.restore(original.state(), [sentence])
    for learner in (original, restored):
        learner.learn(["书", "店开门"], ["X", "X"])
    text = "青禾 书店开门了。书店开门"
    assert_same_tokens(analyze_tokens(restored, text), analyze_tokens(original, text))


@pytest.mark.parametrize(
    ("words", "tags", "message"),
    [
        (["a", "b"], ["X"], "2 words, got 1"),
        (["a", "b"], None, "needs a tag"),
        (["a", ""], ["X", "X"], "empty"),
    ],
)
def test_invalid_correction_raises_input_error(en, words, tags, message):
    with pytest.raises(InputError, match=message):
        Learner(en.tagger).learn(words, tags)


def test_partial_sentence_raises_input_error(zh):
    sentence = replace(Sentence.from_words(CORRECTED_WORDS), partial=True)
    with pytest.raises(InputError, match="is partial"):
        Learner(zh).fit([sentence])


def test_saved_learner_has_the_same_predictions_and_confidence(zh, tmp_path):
    learner = Learner(seqcore.load("zh", words=["小林在"]))
    learner.learn(["青禾 书店", "卖", "7", ".", "5", "本"], ["SHOP", "VERB", "X", "X", "X", "NEW"])
    seqcore.save(zh.tagger, tmp_path)  # the learner must replace an existing model
    seqcore.save(learner, tmp_path)
    text = "青禾 书店卖7.5本。小林在图书馆看3.5本书"
    tokens = analyze_tokens(seqcore.load(tmp_path), text)
    assert_same_tokens(tokens, analyze_tokens(learner, text), tolerance=1e-4)
    assert {"青禾 书店", "小林在", "7", "3.5"} <= {token.text for token in tokens}


def test_merge_weights_can_revert_an_update(zh):
    sentence = Sentence.from_words(CORRECTED_WORDS, ["X", "X", "NEW"])
    learner = Learner(zh)
    learner.learn_sentence(sentence)
    reverted = learner.merge_weights(before=sentence)
    assert reverted.analyze(sentence.text) == zh.analyze(sentence.text)
    assert learner.merge_weights().analyze(sentence.text) == [sentence]


@pytest.mark.parametrize("is_batch", [False, True])
def test_the_known_tags_of_a_partly_tagged_sentence_are_learned(zh, is_batch):
    words = ["小林", "在", "北京", "工作", "。"]
    learner = Learner(zh)
    sentence = Sentence.from_words(words, ["PER", None, "LOC", None, None])
    if is_batch:
        learner.fit([sentence])
    else:
        learner.learn_sentence(sentence)
    [[_, second_tag, _, *last_tags]] = zh.tag([words])
    assert learner.tag([words]) == [["PER", second_tag, "LOC", *last_tags]]


def test_an_unknown_tag_does_not_unlearn_a_known_tag():
    learner = Learner(blank_tagger("xpos", spaced=True))
    learner.learn(["the", "cat"], ["d", "n"])
    learner.learn(["the", "end"], [None, "x"])
    assert learner.tag([["the", "end"]]) == [["d", "x"]]


@pytest.mark.parametrize("suffixes", [("", "", ""), ("", "！", "。"), ("。", "！", "")])
@pytest.mark.parametrize("is_split_newer", [False, True])
def test_fit_prefers_the_newer_of_contradictory_sentences(zh, suffixes, is_split_newer):
    variants = [
        (["青禾", "书店", "今天", "开门", "了"], ["PROPN", "NOUN", "NOUN", "VERB", "AUX"]),
        (["青禾书店", "今天", "开门", "了"], ["PROPN", "NOUN", "VERB", "AUX"]),
    ]
    older, newer = variants[::-1] if is_split_newer else variants
    sentences = [
        Sentence.from_words([*words, *suffix], tags + ["PUNCT"] * len(suffix))
        for (words, tags), suffix in zip([older, older, newer], suffixes, strict=True)
    ]
    learner = Learner(zh)
    learner.fit(sentences)
    assert learner.analyze(sentences[-1].text) == sentences[-1:]


def test_worker_processes_tag_files_with_a_learner(zh, tmp_path):
    learner = Learner(zh)
    learner.learn(CORRECTED_WORDS, ["SHOP", "VERB", "X"])
    paths = [tmp_path / f"{number}.txt" for number in range(6)]  # enough blocks for processes
    for path in paths:
        path.write_text("".join(CORRECTED_WORDS), "utf-8")
    seqcore.tag_files(learner, paths, tmp_path / "out", to="jsonl", jobs=2)
    tag_lists = [seqcore.read(path)[0].tags for path in (tmp_path / "out").iterdir()]
    assert tag_lists == [["SHOP", "VERB", "X"]] * len(paths)
