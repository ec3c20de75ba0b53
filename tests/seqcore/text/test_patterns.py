import time

import numpy as np
import pytest

import seqcore
from seqcore.text.characters import load_character_table, to_code_points
from seqcore.text.gap_rules import scan_characters
from seqcore.text.patterns import find_addresses, find_dates_and_times

ADDRESSES = [
    "https://example.com/a/index",
    "http://a.org/2026/03/15/b_c?d=8:30",
    "www.example.de",
    "example.com.br",
    "example.dev:8080/a",
    "li.ming+tag@example.cn",
    "user_id",
    "@user_name",
    "self.user_id",
    "_private_name",
    "__init__",
    "annual-report_v2.pdf",
    "main.py",
    "/usr/bin/env",
    "~/data/a_b.txt",
    "C:\\Users\\li\\a.txt",
]
DATES_AND_TIMES = [
    "2026/03/15",
    "2026-3-5",
    "2026.03.15",
    "15/03/2026",
    "3/15/26",
    "２０２６／０３／１５",
    "08:05:30",
    "8：30",
    "2026-03-15T08:05:30+08:00",
    "192.168.0.1:8080",
]
EMOJI = ["🐼", "👩‍🔬", "☀️", "👍🏽", "🇨🇳", "1️⃣"]


@pytest.mark.parametrize("word", ADDRESSES + DATES_AND_TIMES + EMOJI)
@pytest.mark.parametrize("model_name", ["zh-seg", "zh-ud-seg", "en-seg"])
def test_each_match_is_one_word_in_any_context(model_name, word):
    segmenter = seqcore.load(model_name)
    texts = [f"见{word}", f"看{word}熊猫", f"{word}们。", f"See ({word}), or {word}."]
    for text, words in zip(texts, segmenter.segment(texts), strict=True):
        assert words.count(word) == text.count(word)
        assert segmenter.segment([text]) == [words]  # one text has its own code path


def test_a_range_has_two_times():
    assert list(find_dates_and_times("9:00-17:30")) == [(0, 4), (5, 10)]


@pytest.mark.parametrize("text", ["3:2", "1:100", "10.5:58.8", "1990-1995", "2026/13/40", "1-7-0"])
def test_other_numbers_are_not_dates_or_times(text):
    assert list(find_dates_and_times(text)) == []


@pytest.mark.parametrize(
    "text", ["Thanks.De Vries", "e.g.this", "_emphasis_", "Name:____", "and/or/not", "</b>"]
)
def test_prose_has_no_addresses(text):
    assert list(find_addresses(text)) == []


@pytest.mark.parametrize(
    "unit", ["a.", "a-.", "a..", "a@", "_", "1", "1a", "1:", "1/", "a_.", "/.", "/a", "~/"]
)
def test_the_search_time_is_linear(unit):
    text = unit * 20_000
    started_at = time.process_time()
    list(find_addresses(text))
    list(find_dates_and_times(text))
    assert time.process_time() - started_at < 2  # a quadratic search takes many times as long


@pytest.mark.parametrize(
    "words",
    [
        ["日期", "是", "2026", "/", "03", "/", "15"],
        ["我", "爱", "🐼熊猫"],
        ["查", "user", "_", "id"],
        ["用", "Linux版", "的", "Py", "Torch"],
    ],
)
def test_a_correction_overrides_the_rules(zh, words):
    learner = seqcore.Learner(zh)
    learner.learn(words, text="".join(words))
    assert learner.segment(["".join(words)]) == [words]


@pytest.mark.parametrize("address", ADDRESSES)
def test_scan_flags_a_sentence_with_an_address(address):
    assert is_flagged(f"见{address}吧")


@pytest.mark.parametrize("text", ["松（学名：Pinus）", "127.2人/平方公里", "对/错题"])
def test_scan_does_not_flag_chinese_separators(text):
    assert not is_flagged(text)


def is_flagged(text):
    """Return whether the kernel leaves the sentence `text` to the patterns."""
    starts = np.array([0])
    ends = np.array([len(text)])
    *_batch, flagged_sentences = scan_characters(
        to_code_points(text), starts, ends, load_character_table(), False
    )
    return len(flagged_sentences) > 0
