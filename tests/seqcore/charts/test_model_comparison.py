"""The comparison of several models on one sentence."""

from seqcore import charts
from tests.support.chart_rendering import render_svg


def count_highlighted_words(models, text):
    return render_svg(charts.compare(models, text)).count("(differs)")


def get_highlighted_words(models, text):
    boxes = charts.compare(models, text).datasets["boxes"]
    return {box["tooltip"].split()[0] for box in boxes if box["dashed"]}


def test_only_words_without_a_majority_are_highlighted():
    text = "南京市长江大桥"
    assert count_highlighted_words(["zh-seg:hmm", "zh-seg"], text) == 4 + 3
    assert count_highlighted_words(["zh-seg:hmm", "zh-seg", "zh-seg:crf"], text) == 4


def test_different_segmentations_are_highlighted():
    assert get_highlighted_words(["zh-seg", "zh-ud-seg"], "在图书馆") == {"图书馆", "图书", "馆"}


def test_tags_of_different_tag_sets_are_not_highlighted():
    assert get_highlighted_words(["en-upos", "en-xpos"], "It rains") == set()
