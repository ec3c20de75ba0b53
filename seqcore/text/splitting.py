"""Split Chinese or English text into sentences.

Kernels find the unambiguous boundaries: paragraph ends and most Chinese terminators. They also list
the other terminators, and `quotations` and `latin_terminators` decide on each of those.
"""

import re
from collections.abc import Iterator

import numpy as np

from seqcore.runtime.arrays import Codes, Offsets
from seqcore.runtime.jit import inline, kernel, unsigned
from seqcore.text.characters import (
    LINE_BREAK_FLAG,
    LOWER,
    SPACE,
    TERMINATOR_FLAG,
    get_character_type,
    load_character_table,
    to_code_points,
)
from seqcore.text.latin_terminators import is_sentence_end
from seqcore.text.mixed_scripts import is_han
from seqcore.text.quotations import continues_after_quotation
from seqcore.text.sentence import Span
from seqcore.text.terminators import find_terminators, is_closing_punctuation

BLOCK_LENGTH = 1 << 18  # characters that are split at a time, which limits memory use

_MAX_SHORT_LENGTH = 500  # up to this length, calling a kernel costs more than running it
_LF, _CR = b"\n\r"
_LAST_LINE_BREAK = ord("\N{PARAGRAPH SEPARATOR}")
_BOUNDARY_FLAGS = TERMINATOR_FLAG | LINE_BREAK_FLAG

# Matches a line break. Group 1 is the next character that is not whitespace.
_LINE_BREAK_PATTERN = re.compile(r"(?:\n|\r(?!\n))(?=\s{0,99}+(\S))")
_MAX_BLOCK_BOUNDARY_CANDIDATES = 99


def split_sentences(text: str, *, lines: bool = False) -> list[Span]:
    """Return the span of each sentence in `text`, without the surrounding whitespace.

    With `lines`, each line is one sentence.

    >>> split_sentences("很沉。 Dr. Lee left.")
    [(0, 3), (4, 17)]
    """
    if len(text) > BLOCK_LENGTH:
        return list(iter_sentence_spans(text, lines=lines))
    codes = to_code_points(text)
    starts = []
    if len(text) <= _MAX_SHORT_LENGTH:
        starts, ends = find_unambiguous_bounds(codes, load_character_table(), lines).tolist()
    if not starts:
        starts, ends = find_sentence_bounds(text, codes, lines=lines).tolist()
    return list(zip(starts, ends, strict=True))


def iter_sentence_spans(text: str, *, lines: bool = False) -> Iterator[Span]:
    """Yield the spans that `split_sentences(text, lines=lines)` returns."""
    block_start = 0
    while block_start < len(text):
        boundary = None if lines else find_block_boundary(text, block_start, BLOCK_LENGTH)
        block_end = boundary or len(text)
        block = text[block_start:block_end]
        bounds = find_sentence_bounds(block, to_code_points(block), lines=lines)
        starts, ends = (bounds + block_start).tolist()
        yield from zip(starts, ends, strict=True)
        block_start = block_end


def find_block_boundary(text: str, start: int, min_length: int) -> int | None:
    """Return an offset at which `text` can be divided without changing its sentences.

    The offset is at least `start + min_length`. The result is None if there is no such offset.
    """
    for window_start in range(start + min_length, len(text), BLOCK_LENGTH):
        for line_break in _LINE_BREAK_PATTERN.finditer(
            text, window_start, window_start + BLOCK_LENGTH
        ):
            # A line that starts in lower case may continue the sentence of the previous line.
            if not line_break[1].islower():
                return line_break.end()
        boundary = _find_boundary_within_line(text, start, window_start)
        if boundary is not None:
            return boundary
    return None


def _find_boundary_within_line(text: str, block_start: int, window_start: int) -> int | None:
    """Return a sentence start after `window_start`, outside quotation marks if possible."""
    window = text[window_start : window_start + BLOCK_LENGTH]
    sentence_starts = find_sentence_bounds(window, to_code_points(window))[0]
    # The window truncates its first and last sentences, so their boundaries are unreliable.
    reliable_starts = sentence_starts[2:-1][:_MAX_BLOCK_BOUNDARY_CANDIDATES]
    candidates: list[int] = (reliable_starts + window_start).tolist()
    line_start = max(block_start, text.rfind("\n", block_start, window_start))
    for candidate in candidates:
        is_adjacent_to_quote = '"' in text[candidate - 1 : candidate + 1]
        if not is_adjacent_to_quote and text.count('"', line_start, candidate) % 2 == 0:
            return candidate
    return candidates[-1] if candidates else None


def find_sentence_bounds(text: str, codes: Codes, *, lines: bool = False) -> Offsets:
    """Return a (2, sentences) array of the start and the end of each sentence in `text`.

    `codes` has the code points of `text`. With `lines`, each line is one sentence.
    """
    character_table = load_character_table()
    boundaries, candidates = _find_boundaries(codes, character_table, lines)
    if len(candidates):
        boundaries = np.sort(np.concatenate([boundaries, _select_boundaries(text, candidates)]))
    return _convert_to_bounds(codes, character_table, boundaries)


@kernel
def find_unambiguous_bounds(codes: Codes, character_table: Codes, lines: bool) -> Offsets:
    """Return what `find_sentence_bounds` does, or no sentences if that needs Python."""
    boundaries, candidates = _find_boundaries(codes, character_table, lines)
    return _convert_to_bounds(
        codes, character_table, boundaries[:0] if len(candidates) else boundaries
    )


@kernel
def _find_boundaries(codes: Codes, character_table: Codes, lines: bool) -> tuple[Offsets, Offsets]:
    """Return what `find_terminators` does. With `lines`, there are no candidates."""
    i = 0
    while i < len(codes) - 1 and not character_table[codes[unsigned(i)]] & _BOUNDARY_FLAGS:
        i += 1
    if i >= len(codes) - 1:  # a shortcut for a single sentence
        boundaries = np.zeros(2, np.int64)
        boundaries[1] = len(codes)
    else:
        boundaries = _find_paragraph_boundaries(codes, character_table, lines)
        if not lines:
            return find_terminators(codes, character_table, boundaries)
    return boundaries, np.empty((0, 0), np.int64)


def _select_boundaries(text: str, candidates: Offsets) -> list[int]:
    """Return 0, and the boundary of each row of `candidates` that ends a sentence."""
    boundaries = [0]
    for previous, run_start, run_end, next_offset, boundary, end, is_latin in candidates.tolist():
        start = max(previous, boundaries[-1])
        if run_end < boundary and continues_after_quotation(text, start, (run_end, boundary), end):
            continue
        if not is_latin or is_sentence_end(text, start, run_start, run_end, next_offset, end):
            boundaries.append(boundary)
    return boundaries


@inline
def _trim_whitespace(codes: Codes, character_table: Codes, start: int, end: int) -> Span:
    while start < end and get_character_type(character_table[codes[start]]) == SPACE:
        start += 1
    while start < end and get_character_type(character_table[codes[end - 1]]) == SPACE:
        end -= 1
    return start, end


@kernel
def _convert_to_bounds(codes: Codes, character_table: Codes, boundaries: Offsets) -> Offsets:
    """Return the (2, spans) trimmed spans between `boundaries`, except those that are blank."""
    bounds = np.empty((2, max(len(boundaries) - 1, 0)), np.int64)
    span_count = 0
    for k in range(len(boundaries) - 1):
        start, end = _trim_whitespace(codes, character_table, boundaries[k], boundaries[k + 1])
        bounds[0, span_count] = start
        bounds[1, span_count] = end
        span_count += start < end  # branch-free: the next span overwrites a blank span
    return bounds if span_count == bounds.shape[1] else bounds[:, :span_count].copy()


@kernel
def _find_paragraph_boundaries(codes: Codes, character_table: Codes, lines: bool) -> Offsets:
    """Return 0, the start of each paragraph, and the length of the text.

    A line continues a paragraph if it starts in lower case after an unterminated line that does
    not end in Chinese. With `lines`, each line is a paragraph.
    """
    boundaries = [0]
    line_start = 0
    is_unterminated = False
    while line_start < len(codes):
        line_end = line_start
        while line_end < len(codes) and (
            codes[unsigned(line_end)] > _LAST_LINE_BREAK  # spares Chinese text the table lookup
            or not character_table[codes[unsigned(line_end)]] & LINE_BREAK_FLAG
        ):
            line_end += 1
        start, end = _trim_whitespace(codes, character_table, line_start, line_end)
        if lines:
            # As in a text editor, only LF and CR start a line. A form feed does not.
            is_continuation = codes[line_start - 1] != _LF and codes[line_start - 1] != _CR
        else:
            is_continuation = (
                is_unterminated
                and start < end
                and get_character_type(character_table[codes[start]]) == LOWER
            )
        if not is_continuation:
            boundaries.append(line_start)
        while end > start + 1 and is_closing_punctuation(codes[end - 1], character_table):
            end -= 1
        last_entry = character_table[codes[end - 1]] if start < end else TERMINATOR_FLAG
        is_unterminated = not last_entry & TERMINATOR_FLAG and not is_han(last_entry)
        is_crlf = (
            line_end + 1 < len(codes) and codes[line_end] == _CR and codes[line_end + 1] == _LF
        )
        line_start = line_end + (2 if is_crlf else 1)
    boundaries.append(len(codes))
    return np.array(boundaries)
