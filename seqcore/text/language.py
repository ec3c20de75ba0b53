"""Decide whether a sentence is Chinese or English, even if it has words of both languages.

Character counts mislead: "我用machine learning" is Chinese, and "I like 北京烤鸭" is English.
A sentence belongs to the language of its function words and its punctuation.
"""

import re
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from seqcore.runtime.arrays import Codes, Mask, Offsets
from seqcore.runtime.jit import inline, kernel, signed, unsigned
from seqcore.text.sentence import UNSPACED_CHARACTERS

type Language = Literal["zh", "en"]

_CHINESE_CHARACTER = re.compile(f"[{UNSPACED_CHARACTERS}]")  # or Chinese punctuation
_HAN_CHARACTER = rf"[{UNSPACED_CHARACTERS}](?<![\W０-ｚ])"
_LATIN_LETTER = re.compile("[A-Za-z]")
_HAN_RUN = re.compile(f"{_HAN_CHARACTER}(?:{_HAN_CHARACTER})*+")
_LATIN_RUN = re.compile(rf"[A-Za-z][^{UNSPACED_CHARACTERS}]*+")  # with its spaces and punctuation
_LATIN_WORD = re.compile(r"(?<![^\s(\"“])[A-Za-z]++(?![./:_@=]\S)")  # not a part of an address
_TITLE_CONNECTIVES = re.compile(
    r"\b[A-Z][a-z]++(?: (?:a|and|for|in|of|on|the|to|with)){1,2} (?=[A-Z])"
)
_QUOTATION = re.compile(r'“[^“”]*+”|"[^"]*+"|《[^《》]*+》|「[^「」]*+」|[(（][^(（)）]*+[)）]')
_CHINESE_PUNCTUATION = re.compile("[。，、；：？！]")
_UNSPACED_SWITCH = re.compile(f"[A-Za-z]{_HAN_CHARACTER}|{_HAN_CHARACTER}[A-Za-z]")

_CHINESE_FUNCTION_WORD = re.compile(
    "[的了是在我你您他她它这這那吗嗎呢吧啊很不没沒也都就还還把被给給和跟与與或个個有要请請用说說叫么麼于於由为為]"
)
_ENGLISH_FUNCTION_WORDS = frozenset(
    "a an the this that these those I i you he she it we they me him her us them my your his its"
    " our their am is are was were be been do does did don doesn didn have has had can could will"
    " would should not and or but if because of in on at to for from with by about as what who"
    " where when why how which there very so too please let like likes love loves want say"
    " says said mean means called".split()
)

# The weights of the evidence for a language.
_WORD_WEIGHT = 0.25
_FUNCTION_WORD_WEIGHT = 2.0
_OPENING_CLAUSE_WEIGHT = 1.0
_PUNCTUATION_WEIGHT = 2.0
_CHINESE_PRIOR = 1.0  # a Chinese model copes with Latin words better than the reverse
_UNSPACED_SWITCH_WEIGHT = 1.0  # English has spaces around a foreign word
_MAX_RUN_SCORE = 4.5  # a long run may only be a phrase that the other language cites

_FIRST_HAN_CODE, _LAST_HAN_CODE = map(ord, "\u4e00\u9fa5")  # the most common block
_LOWER_A, _LOWER_Z, _ZERO, _NINE = b"az09"
_LOWER_CASE_BIT = 0x20
_LETTER_BITS = 8
_CHINESE_STOPS = tuple(map(ord, "。？！"))
# Without function words, this many words cannot outweigh Chinese punctuation.
_MAX_PLAIN_WORD_COUNT = int((_CHINESE_PRIOR + _PUNCTUATION_WEIGHT) / _WORD_WEIGHT)
# The bytes of each function word, as one number.
_FUNCTION_WORD_KEYS = np.array(
    sorted(int.from_bytes(word.encode()) for word in _ENGLISH_FUNCTION_WORDS)
)


def detect_language(sentence: str) -> Language:
    """Return "zh" if `sentence` is Chinese, and otherwise "en".

    >>> detect_language("这个project的deadline很紧"), detect_language("I like 北京烤鸭")
    ('zh', 'en')
    """
    if sentence.isascii() or not _CHINESE_CHARACTER.search(sentence):
        return "en"
    if not _LATIN_LETTER.search(sentence):
        return "zh"
    if not _HAN_RUN.search(sentence):
        return "en"  # it only has Chinese punctuation
    unquoted = _QUOTATION.sub(" ", sentence)
    if _HAN_RUN.search(unquoted):
        sentence = unquoted.strip()
    elif _LATIN_LETTER.search(unquoted) and not _CHINESE_PUNCTUATION.search(unquoted):
        return "en"
    english_score = _score_english(sentence)
    if english_score <= _CHINESE_PRIOR:  # the common case, in which the other score cannot matter
        return "zh"
    return "zh" if _score_chinese(sentence) >= english_score else "en"


def detect_span_languages(
    text: str, codes: Codes, starts: Offsets, ends: Offsets
) -> NDArray[np.str_]:
    """Return the language of each sentence `text[starts[i]:ends[i]]`, with code points `codes`."""
    languages = np.full(len(starts), "zh")
    is_undecided = ~_find_plain_chinese(codes, starts, ends)
    spans = zip(starts[is_undecided].tolist(), ends[is_undecided].tolist(), strict=True)
    languages[is_undecided] = [detect_language(text[start:end]) for start, end in spans]
    return languages


@kernel
def _find_plain_chinese(codes: Codes, starts: Offsets, ends: Offsets) -> Mask:
    is_chinese = np.empty(len(starts), np.bool_)
    for i in range(len(starts)):
        is_chinese[i] = is_plainly_chinese(codes, starts[i], ends[i])
    return is_chinese


@kernel
def is_plainly_chinese(codes: Codes, start: int, end: int) -> bool:
    """Return True only if `detect_language` returns "zh" for the sentence `codes[start:end]`.

    This shortcut accepts a sentence with Han characters and no Latin letters. If the sentence
    ends with a Chinese stop, it can also have a few Latin words that are not function words.
    """
    # A function word can have a capital only if it opens the sentence, perhaps after a quotation.
    first_code = signed(codes[start]) if start < end else 0
    has_other_opening = _is_common_han(first_code) or _ZERO <= first_code <= _NINE
    case_bit = 0 if has_other_opening else _LOWER_CASE_BIT
    has_han = False
    word_count = 0
    word_key = 0
    for i in range(start, end):
        code = signed(codes[unsigned(i)])
        has_han |= _is_common_han(code)
        if _LOWER_A <= code | _LOWER_CASE_BIT <= _LOWER_Z:
            word_count += word_key == 0
            word_key = word_key << _LETTER_BITS | code | case_bit
        elif word_key:
            if _is_function_word(word_key):
                return False
            word_key = 0
    if word_count == 0 or not has_han:
        return has_han
    return word_count <= _MAX_PLAIN_WORD_COUNT and codes[end - 1] in _CHINESE_STOPS


@inline
def _is_common_han(code: int) -> bool:
    return (code >= _FIRST_HAN_CODE) & (code <= _LAST_HAN_CODE)


@inline
def _is_function_word(word_key: int) -> bool:
    is_listed = False
    for k in range(len(_FUNCTION_WORD_KEYS)):
        is_listed |= _FUNCTION_WORD_KEYS[k] == word_key
    return is_listed


def has_han_character(text: str) -> bool:
    """Return whether `text` has a Han character or a kana."""
    return not text.isascii() and _HAN_RUN.search(text) is not None


def _score_chinese(sentence: str) -> float:
    score = _CHINESE_PRIOR
    for run in _HAN_RUN.finditer(sentence):
        word_count = len(run[0]) / 2  # a Chinese word has about two characters
        function_word_count = len(_CHINESE_FUNCTION_WORD.findall(run[0]))
        score += _score_run(run.start(), word_count, function_word_count)
    if _CHINESE_PUNCTUATION.search(sentence):
        score += _PUNCTUATION_WEIGHT
    if _UNSPACED_SWITCH.search(sentence):
        score += _UNSPACED_SWITCH_WEIGHT
    return score


def _score_english(sentence: str) -> float:
    score = 0.0
    for run in _LATIN_RUN.finditer(sentence):
        if run.start() == 0:
            phrase = run[0][0].lower() + run[0][1:]
        else:
            # A capital marks a name or a title, whose function words are no evidence.
            phrase = _TITLE_CONNECTIVES.sub("", run[0])
        words = _LATIN_WORD.findall(phrase)
        function_word_count = sum(word in _ENGLISH_FUNCTION_WORDS for word in words)
        score += _score_run(run.start(), len(words), function_word_count)
    if score and sentence.endswith(".") and not _UNSPACED_SWITCH.search(sentence):
        score += _PUNCTUATION_WEIGHT
    return score


def _score_run(start: int, word_count: float, function_word_count: int) -> float:
    """Return the evidence of consecutive words in one language, at the offset `start`."""
    score = _WORD_WEIGHT * word_count + _FUNCTION_WORD_WEIGHT * function_word_count
    opens_sentence = start == 0 and function_word_count > 0
    return min(score, _MAX_RUN_SCORE) + (_OPENING_CLAUSE_WEIGHT if opens_sentence else 0)
