from hypothesis import given
from hypothesis import strategies as st

from seqcore.features.extractor import CHARACTER_ATTRIBUTES, WORD_ATTRIBUTES, FeatureExtractor
from seqcore.features.hashing import FeatureIndex
from seqcore.features.lexicon import Lexicon, Lexicons
from seqcore.text.batch import CharBatch, WordBatch

EXTERNAL_WORDS = frozendict(ab="n", abc="v", bca="", B="x", cabcabca="n")
TRAINING_WORDS = frozendict(a="X/Y", c="")

WORDS = st.text("abcＡ1", min_size=1, max_size=7)
SENTENCES = st.lists(st.lists(WORDS, max_size=5), max_size=4)


def make_lexicons():
    return Lexicons(Lexicon.of(EXTERNAL_WORDS), Lexicon.of(TRAINING_WORDS))


def make_char_batch(sentences):
    return CharBatch.from_texts([" ".join(words) for words in sentences])


def test_word_features_have_readable_names():
    templates = ["bias", "suffix3", "word[-1]+shape", "listed[1]"]
    extractor = FeatureExtractor(WORD_ATTRIBUTES, templates, make_lexicons())
    assert extractor.describe_features(WordBatch.from_sentences([["Going", "ABC"]])) == [
        ["bias", "suffix3=ing", "word[-1]+shape=<s>|Xx", "listed[1]=v"],
        ["bias", "suffix3=abc", "word[-1]+shape=going|X", "listed[1]=</s>"],
    ]


def test_character_features_have_readable_names():
    templates = ["char[-1]+char", "type", "begins"]
    lexicons = Lexicons(Lexicon.of({"研究生": ""}))
    extractor = FeatureExtractor(CHARACTER_ATTRIBUTES, templates, lexicons)
    names = extractor.describe_features(CharBatch.from_texts(["在研究生"]))
    assert names[1] == ["char[-1]+char=在|研", "type=han", "begins=3"]


def assert_rows_correspond_to_names(attribute_set, make_batch, sentences):
    first, second = attribute_set.names[:2]
    templates = [
        *attribute_set.names,
        f"{first}[-4]",
        f"{first}+{second}[1]",
        f"{first}[-2]+{second}[-1]",
    ]
    extractor = FeatureExtractor(attribute_set, templates, make_lexicons())
    rows = extractor.lookup_rows(make_batch(sentences), FeatureIndex(), grow=True).ravel().tolist()
    names = [
        name
        for sentence in sentences
        for position_names in extractor.describe_features(make_batch([sentence]))
        for name in position_names
    ]
    assert len(set(zip(rows, names, strict=True))) == len(set(rows)) == len(set(names))


@given(SENTENCES)
def test_word_features_have_equal_rows_exactly_if_they_have_equal_names(sentences):
    assert_rows_correspond_to_names(WORD_ATTRIBUTES, WordBatch.from_sentences, sentences)


@given(SENTENCES)
def test_character_features_have_equal_rows_exactly_if_they_have_equal_names(sentences):
    assert_rows_correspond_to_names(CHARACTER_ATTRIBUTES, make_char_batch, sentences)
