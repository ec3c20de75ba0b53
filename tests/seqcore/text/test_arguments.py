import numpy as np
import pandas as pd
import pytest

from seqcore import InputError, Learner, Sentence, Token

TEXTS = ["我们在图书馆", "他看书"]
WORDS = ["青禾书店", "开门", "了"]
TAGS = ["SHOP", "VERB", "X"]

parametrize_collection = pytest.mark.parametrize(
    "convert",
    [tuple, iter, np.array, lambda items: pd.Series(items, index=range(len(items), 0, -1))],
    ids=["tuple", "iterator", "array", "series"],
)


@parametrize_collection
def test_segment_and_tag_accept_any_ordered_collection(zh, convert):
    assert zh.segment(convert(TEXTS)) == zh.segment(TEXTS)
    assert zh.tag(convert([WORDS, WORDS])) == zh.tag([WORDS, WORDS])
    assert zh.tag([convert(WORDS)]) == zh.tag([WORDS])


@parametrize_collection
def test_learn_accepts_any_ordered_collection(zh, convert):
    learner = Learner(zh)
    learner.learn(convert(WORDS), convert(TAGS))
    [sentence] = learner.analyze("".join(WORDS))
    assert sentence == Sentence.from_words(WORDS, TAGS)
    assert {type(tag) for tag in sentence.tags} == {str}


@pytest.mark.parametrize("convert", [iter, np.array, pd.Series])
def test_fit_and_retag_accept_any_ordered_collection(zh, convert):
    sentence = Sentence.from_words(WORDS, TAGS)
    learner = Learner(zh)
    learner.fit(convert([sentence]))
    assert learner.analyze(sentence.text) == [sentence]
    assert zh.tagger.retag(convert([sentence])) == zh.tagger.retag([sentence])


@pytest.mark.parametrize("missing", [float("nan"), np.float32("nan"), pd.NA])
def test_a_missing_value_is_an_unknown_tag(missing):
    assert Sentence.from_words(["a", "b"], ["X", missing]).tags == ["X", None]


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("segment", [pd.DataFrame({"text": TEXTS})], r"texts to be a list, .* \['text'\]"),
        ("segment", ["他看书"], "texts to be a list, got '他看书'"),
        ("segment", [{"text": "他看书"}], "texts to be a list, got {'text'"),
        ("segment", [None], "texts to be a list, got None"),
        ("segment", [pd.Series(["他", None])], r"texts\[1\] to be a string, got nan"),
        ("segment", [[b"a"]], r"texts\[0\] to be a string, got b'a'"),
        ("segment", [np.array([7])], r"texts\[0\] to be a string, got 7"),
        ("tag", [pd.DataFrame({"words": [WORDS]})], "sentences to be a list, got a table"),
        ("tag", [WORDS], r"sentences\[0\] to be a list, got '青禾书店'"),
        ("tag", [[WORDS, float("nan")]], r"sentences\[1\] to be a list, got nan"),
        ("tag", [[["a", 7]]], r"sentences\[0\]\[1\] to be a string, got 7"),
        ("analyze", [TEXTS], r"text to be a string, got \['我们"),
        ("analyze", [float("nan")], "text to be a string, got nan"),
        ("learn", ["他看书"], "words to be a list, got '他看书'"),
        ("learn", [["a", 7]], r"words\[1\] to be a string, got 7"),
        ("learn", [["a", "b"], "XY"], "tags to be a list, got 'XY'"),
        ("learn", [["a", "b"], np.array([0, 1])], r"tags\[0\] to be a string, got 0"),
        ("learn", [["a"], [["X"]]], r"tags\[0\] to be a string, got \['X'\]"),
        ("fit", [[WORDS]], r"sentences\[0\] to be a Sentence, got \['青禾书店'"),
        ("fit", [pd.DataFrame({"words": [WORDS]})], "sentences to be a list, got a table"),
        ("fit", [[Sentence("a", [Token("a", 0, 1, 7)])]], "tag of 'a' to be a string, got 7"),
        ("fit", [[Sentence("raw", [])]], "needs every word of its sentence, but 'raw'"),
    ],
)
def test_an_invalid_argument_is_reported_with_its_name_and_value(zh, method, arguments, message):
    with pytest.raises(InputError, match=message):
        getattr(Learner(zh), method)(*arguments)
