"""Write a line of words or of word/TAG for each line of plain text.

The words stay in arrays from input to output, so no Python object is created for any word.
"""

import itertools
from collections.abc import Sequence

import numpy as np

from seqcore.formats.lines import NO_VALUE
from seqcore.formats.spaced import escape_whitespace
from seqcore.runtime.arrays import Bytes, Codes, Indices, Offsets
from seqcore.runtime.jit import inline, kernel, unsigned
from seqcore.text.characters import SPACE, get_character_type, load_character_table
from seqcore.text.tagged_text import Label, TaggedText

_LINE_FEED, _CARRIAGE_RETURN, _SPACE, _UNDERSCORE = b"\n\r _"
_MAX_UTF8_WIDTH = 4
_LAST_SPACE = ord("\N{IDEOGRAPHIC SPACE}")  # no higher code point is whitespace


def write_lines(tagged: TaggedText, *, with_tags: bool) -> bytes:
    """Return one line of space-separated words, in UTF-8, for each line of `tagged.text`.

    With `with_tags`, each word is written as word/TAG.
    """
    output = _write_words(
        tagged.codes,
        load_character_table(),
        *tagged.words,
        tagged.label_indices,
        *_encode_tag_suffixes(tagged.labels, with_tags=with_tags),
    )
    return output.tobytes()


def _encode_tag_suffixes(labels: Sequence[Label], *, with_tags: bool) -> tuple[Bytes, Offsets]:
    """Return the concatenated "/TAG" of every label, and (labels + 1,) their byte offsets."""
    suffixes = [""]
    if with_tags:
        suffixes = [f"/{escape_whitespace(label.tag or NO_VALUE)}" for label in labels]
    byte_counts = [len(_encode_utf8(suffix)) for suffix in suffixes]
    return _encode_utf8("".join(suffixes)), np.array([0, *itertools.accumulate(byte_counts)])


def _encode_utf8(text: str) -> Bytes:
    return np.frombuffer(text.encode(errors="surrogatepass"), np.uint8)


@inline
def _write_character(output: Bytes, offset: int, code: int) -> int:
    """Write `code` in UTF-8 at `output[offset]`, and return the next offset.

    Encoding the text in Python would take another pass, and would hold the GIL.
    """
    if 0x800 <= code < 0x10000:
        output[offset] = 0xE0 | code >> 12
        output[offset + unsigned(1)] = 0x80 | code >> 6 & 0x3F
        output[offset + unsigned(2)] = 0x80 | code & 0x3F
        return offset + unsigned(3)
    if code < 0x80:
        output[offset] = code
        return offset + unsigned(1)
    if code < 0x800:
        output[offset] = 0xC0 | code >> 6
        output[offset + unsigned(1)] = 0x80 | code & 0x3F
        return offset + unsigned(2)
    output[offset] = 0xF0 | code >> 18
    output[offset + unsigned(1)] = 0x80 | code >> 12 & 0x3F
    output[offset + unsigned(2)] = 0x80 | code >> 6 & 0x3F
    output[offset + unsigned(3)] = 0x80 | code & 0x3F
    return offset + unsigned(4)


@kernel
def _write_words(
    codes: Codes,
    character_table: Codes,
    word_starts: Offsets,
    word_ends: Offsets,
    tags: Indices,
    suffix_bytes: Bytes,
    suffix_offsets: Offsets,
) -> Bytes:
    """Return the UTF-8 output: each word with its tag's suffix, and the text's line breaks.

    `codes` has the text's code points. Whitespace in a word is written as `escape_whitespace`
    writes it.
    """
    end_markers = np.zeros(len(codes), np.int32)  # tag + 1 at a word's last character, else 0
    for k in range(len(word_ends)):
        end_markers[unsigned(word_ends[k] - 1)] = tags[k] + 1
    max_suffix_length = 0
    for k in range(1, len(suffix_offsets)):
        max_suffix_length = max(max_suffix_length, suffix_offsets[k] - suffix_offsets[k - 1])
    max_added_bytes = len(word_ends) * (1 + max_suffix_length)
    output = np.empty(_MAX_UTF8_WIDTH * len(codes) + max_added_bytes + 1, np.uint8)
    output_size = unsigned(0)
    word_index = 0  # the first word that has not ended yet
    for i in range(len(codes)):
        code = codes[i]
        if code > _LAST_SPACE or get_character_type(character_table[code]) != SPACE:
            output_size = _write_character(output, output_size, code)
        elif word_index < len(word_starts) and word_starts[unsigned(word_index)] <= i:
            is_word_start = word_starts[unsigned(word_index)] == i
            if is_word_start or get_character_type(character_table[codes[i - 1]]) != SPACE:
                output[output_size] = _UNDERSCORE
                output_size += unsigned(1)
        elif code == _CARRIAGE_RETURN or (
            code == _LINE_FEED and not (i > 0 and codes[i - 1] == _CARRIAGE_RETURN)
        ):
            # The line feed replaces the space after the line's last word.
            output_size -= unsigned(output_size > 0 and output[output_size - unsigned(1)] == _SPACE)
            output[output_size] = _LINE_FEED
            output_size += unsigned(1)

        end_marker = end_markers[i]
        if len(suffix_bytes) and end_marker:
            suffix_start = suffix_offsets[unsigned(end_marker - 1)]
            for j in range(suffix_start, suffix_offsets[unsigned(end_marker)]):
                output[output_size] = suffix_bytes[unsigned(j)]
                output_size += unsigned(1)
        # Word ends are unpredictable, so this is branch-free: the next character overwrites the
        # space unless the word has ended.
        output[output_size] = _SPACE
        output_size += unsigned(end_marker > 0)
        word_index += end_marker > 0
    return output[:output_size]
