"""The rules that force or forbid a word boundary, and the kernels that apply them to text.

Gap t is the potential word boundary before position t of a `CharBatch`.
"""

import numpy as np

from seqcore.runtime.arrays import Bytes, Codes, Indices, Offsets
from seqcore.runtime.jit import inline, kernel, unsigned
from seqcore.text.characters import (
    CLUSTER_FLAG,
    DIGIT,
    EXTEND_FLAG,
    LINE_BREAK_FLAG,
    LOWER,
    PREPEND_FLAG,
    SPACE,
    UPPER,
    get_character_type,
    get_folded_code,
)
from seqcore.text.mixed_scripts import (
    ends_latin_word,
    find_latin_word_end,
    is_han,
    is_pictograph,
    is_separate_word,
)

# The rules for a gap. Corrections and word lists can override those below `GAP_ALWAYS_JOIN`.
GAP_FREE = 0  # the model decides
GAP_JOIN = 1  # no boundary: inside a number, a Latin word in Chinese, or a match of `patterns`
GAP_SPLIT = 2  # a boundary: at a space, or at either end of an emoji or a match of `patterns`
GAP_ALWAYS_JOIN = 3  # never a boundary: inside a grapheme cluster
GAP_ALWAYS_SPLIT = 4  # always a boundary: at a line break, or at either end of a sentence
GAP_RULE_COUNT = 5

# What a sentence may contain that only Python can find.
ADDRESS_FLAG, DATE_FLAG = 1, 2  # `CLUSTER_FLAG` is the third such flag

_HYPHEN, _PERIOD, _SLASH, _COLON, _AT_SIGN, _BACKSLASH, _UNDERSCORE = b"-./:@\\_"
_ADDRESS_SEPARATORS = (_PERIOD, _SLASH, _COLON, _AT_SIGN, _BACKSLASH, _UNDERSCORE)
_ZERO, _NINE = b"09"
_MAX_CONTROL_CODE = 31
_ASCII_SIZE = 128


@kernel
def join_han_runs(
    codes: Codes, character_table: Codes, text_offsets: Indices, gap_rules: Bytes
) -> None:
    """Set each free gap between two Han characters to `GAP_JOIN`."""
    for t in range(1, len(text_offsets)):
        offset = unsigned(text_offsets[unsigned(t)])
        if is_han(character_table[codes[offset]]) and gap_rules[t] == GAP_FREE:
            follows_han = is_han(character_table[codes[text_offsets[t] - 1]])
            gap_rules[t] = GAP_JOIN if follows_han else GAP_FREE


@kernel
def constrain_spans(gap_rules: Bytes, word_gaps: Offsets) -> None:
    """Make a word of the positions between each pair of `word_gaps`. A later pair wins."""
    for k in range(0, len(word_gaps), 2):
        first = word_gaps[k]
        stop = word_gaps[k + 1]
        for gap in range(first + 1, stop):
            gap_rules[gap] = GAP_JOIN
        gap_rules[first] = max(gap_rules[first], GAP_SPLIT)
        gap_rules[stop] = max(gap_rules[stop], GAP_SPLIT)


@inline
def _constrain_latin_word(
    codes: Codes, character_table: Codes, gap_rules: Bytes, first: int, start: int, end: int
) -> int:
    """Keep whole any Latin word at the position `first`, and return how many positions to skip.

    That position has the offset `start` in `codes`, in a sentence that ends at the offset `end`.
    """
    word_end = find_latin_word_end(codes, character_table, start, end)
    if word_end == start:
        return 1
    stop = first + word_end - start
    for gap in range(first + 1, stop):
        gap_rules[gap] = GAP_JOIN
    is_separate = is_separate_word(codes, character_table, start, word_end)
    is_inner_gap = gap_rules[first] == GAP_FREE  # the first gap of a sentence has a rule
    if is_inner_gap and ends_latin_word(codes[start - 1], character_table, is_separate):
        gap_rules[first] = GAP_SPLIT
    if word_end < end and ends_latin_word(codes[word_end], character_table, is_separate):
        gap_rules[stop] = GAP_SPLIT
    return stop - first


@inline
def _has_address_separator(codes: Codes, start: int, end: int) -> bool:
    """Return whether `codes[start:end]` has a separator as every match of `find_addresses` does.

    Such a separator is adjacent to an ASCII character, which for a period is not a digit. Chinese
    text such as "学名：Pinus" or "1.5人/公里" has none.
    """
    for i in range(start, end):
        if codes[i] in _ADDRESS_SEPARATORS:
            for j in (i - 1, i + 1):
                if start <= j < end and codes[j] < _ASCII_SIZE:
                    is_decimal = codes[i] == _PERIOD and _ZERO <= codes[j] <= _NINE
                    if not is_decimal:
                        return True
    return False


@kernel
def scan_characters(
    codes: Codes, starts: Offsets, ends: Offsets, character_table: Codes, spaces_in_words: bool
) -> tuple[Indices, Bytes, Offsets, Offsets]:
    """Find the positions of each sentence `codes[starts[i]:ends[i]]`, and the local gap rules.

    Return the `text_offsets`, `gap_rules` and `offsets` of a `CharBatch`, and the flagged
    sentences: a row (start, end, flags) for each sentence that may contain an address, a date, a
    time or a grapheme cluster. The caller must apply the rules for those.
    """
    text_offsets = np.empty(len(codes), np.int32)
    gap_rules = np.empty(len(codes) + 1, np.uint8)
    offsets = np.empty(len(starts) + 1, np.int64)
    flagged_sentences = np.empty((len(starts), 3), np.int64)
    space_rule = GAP_FREE if spaces_in_words else GAP_SPLIT
    position = 0
    flagged_count = 0
    for sentence_index in range(len(starts)):
        start = starts[sentence_index]
        end = ends[sentence_index]
        offsets[sentence_index] = position
        rule = GAP_ALWAYS_SPLIT  # for the gap before `position`
        sentence_flags = 0
        pattern_flags = 0
        has_han = False
        first_letter = len(codes)  # the positions of the first and the last cased letter
        last_letter = -1
        separator_count = 0  # of "-", "." and "/" between the digits of the current number
        previous_entry = 0
        for i in range(start, end):
            code = codes[unsigned(i)]
            entry = character_table[code]
            character_type = get_character_type(entry)
            sentence_flags |= entry
            next_rule = GAP_FREE
            if is_han(entry):
                has_han = True
            elif character_type == SPACE:
                next_entry = character_table[codes[i + 1]] if i + 1 < end else 0
                is_printable = code > _MAX_CONTROL_CODE and not entry & LINE_BREAK_FLAG
                # Whitespace is skipped, unless it is the base character of a grapheme cluster.
                if not (
                    is_printable and (next_entry & EXTEND_FLAG or previous_entry & PREPEND_FLAG)
                ):
                    rule = GAP_ALWAYS_SPLIT if entry & LINE_BREAK_FLAG else max(rule, space_rule)
                    previous_entry = entry
                    continue
            elif character_type == DIGIT:
                if get_character_type(previous_entry) == DIGIT:
                    rule = GAP_JOIN
                elif i > start + 1 and get_character_type(character_table[codes[i - 2]]) == DIGIT:
                    separator = get_folded_code(previous_entry)
                    separator_count += separator in (_HYPHEN, _PERIOD, _SLASH)
                    if separator == _COLON or separator_count > 1:
                        pattern_flags |= DATE_FLAG
                    if separator == _PERIOD:
                        # A decimal point joins the digits on both sides.
                        rule = GAP_JOIN
                        gap_rules[position - 1] = GAP_JOIN
                else:
                    separator_count = 0
            elif UPPER <= character_type <= LOWER:
                first_letter = min(first_letter, position)
                last_letter = position
                if code < _ASCII_SIZE and get_folded_code(previous_entry) in (_PERIOD, _COLON):
                    pattern_flags |= ADDRESS_FLAG
            elif is_pictograph(code, entry):
                rule = max(rule, GAP_SPLIT)
                next_rule = GAP_SPLIT
            elif code in (_AT_SIGN, _BACKSLASH, _UNDERSCORE) or (
                code == _SLASH and not DIGIT <= get_character_type(previous_entry) <= LOWER
            ):
                pattern_flags |= ADDRESS_FLAG
            elif get_folded_code(entry) == _PERIOD and get_character_type(previous_entry) == DIGIT:
                ends_list_number = i + 1 < end and is_han(character_table[codes[i + 1]])  # 3.一位
                next_rule = GAP_SPLIT if ends_list_number else GAP_FREE
            text_offsets[unsigned(position)] = i
            gap_rules[unsigned(position)] = rule
            position += 1
            rule = next_rule
            previous_entry = entry
        while has_han and first_letter <= last_letter:
            first_letter += _constrain_latin_word(
                codes, character_table, gap_rules, first_letter, text_offsets[first_letter], end
            )
        if pattern_flags & ADDRESS_FLAG and not _has_address_separator(codes, start, end):
            pattern_flags ^= ADDRESS_FLAG
        pattern_flags |= sentence_flags & CLUSTER_FLAG
        if pattern_flags:
            flagged_sentences[flagged_count, 0] = start
            flagged_sentences[flagged_count, 1] = end
            flagged_sentences[flagged_count, 2] = pattern_flags
            flagged_count += 1
    offsets[len(starts)] = position
    gap_rules[position] = GAP_ALWAYS_SPLIT
    return (
        text_offsets[:position],
        gap_rules[: position + 1],
        offsets,
        flagged_sentences[:flagged_count],
    )
