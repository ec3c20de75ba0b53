from seqcore import Sentence
from seqcore.annotation.consistency import find_suspected_errors, find_variations
from seqcore.text.annotations import TokenSpan


def parse_sentence(line):
    words, tags = zip(*(pair.split("/") for pair in line.split()), strict=True)
    return Sentence.from_words(words, tags)


def test_a_variation_in_the_same_context_is_ranked_first():
    lines = ["在/P 图书馆/N 看/V", "在/P 图书/N 馆/N 看/V", "去/V 图书馆/N", "他/R 在/V"]
    boundary_variation, tag_variation = find_variations([parse_sentence(line) for line in lines])
    assert (boundary_variation.text, boundary_variation.has_shared_context) == ("图书馆", True)
    assert (tag_variation.text, tag_variation.has_shared_context) == ("在", False)
    assert list(boundary_variation.readings.values()) == [[(0, 1, 2), (2, 1, 2)], [(1, 1, 3)]]


def test_a_stored_tag_that_the_model_contradicts_is_suspected(en):
    predictions = en.analyze("The dog is here. We like the cat. It was a day.")
    sentences = [sentence.move_to(0) for sentence in predictions]
    sentences[1].tokens[2] = sentences[1].tokens[2]._replace(tag="VERB")
    [suspected_error] = find_suspected_errors(en, sentences)
    assert suspected_error.sentence_index == 1
    assert suspected_error.difference.after == [TokenSpan(8, 11, "DET")]
