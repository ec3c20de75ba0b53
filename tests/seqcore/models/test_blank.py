import pytest

from seqcore import Learner
from seqcore.models.blank import blank_segmenter, blank_tagger


@pytest.mark.parametrize(
    ("spaces", "text", "initial_words", "corrected_words"),
    [
        ("none", "猫が好き", ["猫", "が", "好", "き"], ["猫", "が", "好き"]),
        ("words", "Guten Tag!", ["Guten", "Tag!"], ["Guten", "Tag", "!"]),
        ("syllables", "học sinh đi", ["học", "sinh", "đi"], ["học sinh", "đi"]),
    ],
)
def test_blank_segmenter_follows_the_spacing_until_it_is_corrected(
    spaces, text, initial_words, corrected_words
):
    assert blank_segmenter(spaces).segment([text]) == [initial_words]
    learner = Learner(blank_segmenter(spaces))
    assert learner.segment([text]) == [initial_words]
    learner.learn(corrected_words, text=text)
    assert learner.segment([text]) == [corrected_words]


def test_blank_tagger_learns_a_new_tag_set():
    learner = Learner(blank_tagger("xpos", spaced=True))
    assert learner.tag([["a"]]) == [["_"]]
    learner.learn(["the", "cat", "walked"], ["d", "n", "v"])
    assert learner.tag([["the", "dog", "jumped"]]) == [["d", "n", "v"]]
