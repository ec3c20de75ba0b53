"""The dictionary segmenters, compared with enumeration and with jieba."""

import io
import itertools
import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqcore import InputError
from seqcore.models.dictionary import DEFAULT_COUNT, create_empty_dictionary, load_jieba_dictionary
from seqcore.models.word_graph import METHODS, WordGraph
from seqcore.text.batch import CharBatch
from tests.support.jieba_reference import create_jieba_tokenizer

ALPHABET = "甲乙丙"
TEXTS = st.text(ALPHABET, min_size=1, max_size=8)
COUNTS = st.dictionaries(st.text(ALPHABET, min_size=1, max_size=4), st.integers(1, 9), min_size=1)


def format_entries(counts):
    return "\n".join(f"{word} {count}" for word, count in counts.items())


def build_graph(text, counts):
    dictionary = create_empty_dictionary().apply_edits(format_entries(counts))
    return next(WordGraph.iter_graphs(dictionary, CharBatch.from_texts([text])))


def get_words(graph, spans):
    return list(map(graph.get_text, spans))


def iter_segmentations(text, counts):
    """Yield each segmentation whose unlisted words are characters that start no listed word."""
    for is_boundary in itertools.product([False, True], repeat=len(text) - 1):
        boundaries = [0, *itertools.compress(range(1, len(text)), is_boundary), len(text)]
        spans = list(itertools.pairwise(boundaries))
        if all(
            text[start:stop] in counts
            or (stop == start + 1 and not text.startswith(tuple(counts), start))
            for start, stop in spans
        ):
            yield [text[start:stop] for start, stop in spans]


@given(TEXTS, COUNTS)
def test_best_path_is_the_most_probable_of_all_segmentations(text, counts):
    def compute_probability(words):
        return math.prod(Fraction(counts.get(word, 1), sum(counts.values())) for word in words)

    graph = build_graph(text, counts)
    segmentations = list(iter_segmentations(text, counts))
    expected = max(map(compute_probability, segmentations))
    words = get_words(graph, graph.find_best_path())
    assert words in segmentations
    assert compute_probability(words) == expected
    assert math.exp(-graph.best_costs[0]) == pytest.approx(expected)


@given(TEXTS, COUNTS)
def test_best_path_equals_jieba_without_its_hmm_also_on_ties(text, counts):
    tokenizer = create_jieba_tokenizer(io.BytesIO(format_entries(counts).encode()))
    graph = build_graph(text, counts)
    assert get_words(graph, graph.find_best_path()) == tokenizer.lcut(text, HMM=False)


def test_best_path_equals_jieba_with_its_own_word_list():
    texts = ["研究生命起源的网红", "结婚的和尚未结婚的", "乒乓球拍卖完了，他去做B超。", "哈" * 9]
    tokenizer = create_jieba_tokenizer()
    dictionary = load_jieba_dictionary()
    assert dictionary.total_count == tokenizer.total
    graphs = WordGraph.iter_graphs(dictionary, CharBatch.from_texts(texts))
    for text, graph in zip(texts, graphs, strict=True):
        assert get_words(graph, graph.find_best_path()) == tokenizer.lcut(text, HMM=False)


@given(TEXTS, COUNTS)
def test_forward_matching_takes_the_longest_listed_prefix(text, counts):
    graph = build_graph(text, counts)
    remainder = text
    for word in get_words(graph, graph.match_forward()):
        assert word == max(filter(remainder.startswith, counts), key=len, default=remainder[0])
        remainder = remainder.removeprefix(word)
    assert remainder == ""


@given(TEXTS, COUNTS)
def test_backward_matching_is_forward_matching_in_reverse(text, counts):
    graph = build_graph(text, counts)
    reversed_graph = build_graph(text[::-1], {word[::-1]: count for word, count in counts.items()})
    reversed_words = get_words(reversed_graph, reversed_graph.match_forward())
    expected = [word[::-1] for word in reversed(reversed_words)]
    assert get_words(graph, graph.match_backward()) == expected


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_spaces_numbers_and_grapheme_clusters_are_respected(method):
    graph = build_graph("上 涨7.5的👩‍🔬", {"上涨": 5, "涨7": 5})
    assert get_words(graph, method.find_words(graph)) == ["上", "涨", "7.5", "的", "👩‍🔬"]


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_traditional_text_has_the_same_words_as_simplified_text(method):
    batch = CharBatch.from_texts(["这个学生喜欢乾隆的图书馆", "這個學生喜歡乾隆的圖書館"])
    simplified, traditional = WordGraph.iter_graphs(load_jieba_dictionary(), batch)
    words = get_words(traditional, method.find_words(traditional))
    assert words == ["這個", "學生", "喜歡", "乾隆", "的", "圖書館"]
    assert method.find_words(simplified) == method.find_words(traditional)
    assert simplified.best_costs == traditional.best_costs


def test_an_edit_applies_to_both_scripts():
    edited = create_empty_dictionary().apply_edits("学生 5").apply_edits("學生 0\n網紅 7")
    assert [edited.get_count(word) for word in ["学生", "网红", "網紅"]] == [0, 7, 7]
    assert edited.total_count == 7


def test_edits_add_change_and_remove_words_in_a_copy():
    original = create_empty_dictionary().apply_edits("研究 5\n生命 7\n起源 2")
    edited = original.apply_edits("\ufeff研究 0\r\n生命\r\n起源　１２ n\r\n网红人物")
    assert dict(edited.counts) == {"研究": 0, "生命": 7, "起源": 12, "网红人物": DEFAULT_COUNT}
    assert edited.total_count == 7 + 12 + DEFAULT_COUNT
    assert edited.max_length == 4
    assert original.get_count("研究") == 5


@pytest.mark.parametrize("count", ["2.5", "1e5", "9" * 20])
def test_a_count_that_is_not_a_small_whole_number_is_rejected(count):
    with pytest.raises(InputError, match=f"“研究”.*got {count}"):
        create_empty_dictionary().apply_edits(f"研究 {count}")
