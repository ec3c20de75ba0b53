"""JSON Lines from arrays. The text between the values is copied from the plain writer's output."""

import json
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from seqcore.formats.json_records import format_record
from seqcore.formats.jsonl import build_record
from seqcore.text.sentence import Sentence, Token
from seqcore.text.string_columns import StringColumn, join_columns
from seqcore.text.tagged_text import Label, TaggedText

_RESERVED_CHARACTERS = '"\\' + "".join(map(chr, range(ord(" "))))
_PLACEHOLDER_NUMBER = 7
_PLACEHOLDER = str(_PLACEHOLDER_NUMBER)
_encode_json = json.JSONEncoder(ensure_ascii=False).encode


class _Layout(NamedTuple):
    """The constant text around the values of a sentence that has one token."""

    before_text: str
    before_sentence_start: str
    before_word: str
    before_word_start: str
    before_word_end: str
    tail: str  # with the tag and the metadata


def write_arrays(tagged: TaggedText, _tag_column: str) -> Iterator[bytes]:
    """Yield a line for each sentence of `tagged`."""
    layout = _split_line(_format_example(Label(), 1))
    first_words = tagged.word_offsets[:-1]
    input_starts = (tagged.start + tagged.sentences.starts).tolist()
    sentence_heads = join_columns(
        StringColumn.from_strings([layout.before_text]).take_rows(np.zeros_like(first_words)),
        tagged.create_column(tagged.sentences, _RESERVED_CHARACTERS, _escape_strings),
        StringColumn.from_strings(
            f"{layout.before_sentence_start}{start}{layout.before_word}" for start in input_starts
        ),
    )
    shifts = tagged.sentences.starts[tagged.sentence_indices]
    tail_indices = 2 * tagged.label_indices
    tail_indices[tagged.word_offsets[1:] - 1] += 1
    tails = [tail for label in tagged.labels for tail in _format_tails(label)]
    lines = join_columns(
        sentence_heads.spread_rows(first_words, tagged.word_count),
        tagged.create_column(tagged.words, _RESERVED_CHARACTERS, _escape_strings),
        StringColumn.from_numbers(f"{layout.before_word_start}%d", tagged.words.starts - shifts),
        StringColumn.from_numbers(f"{layout.before_word_end}%d", tagged.words.ends - shifts),
        StringColumn.from_strings(tails).take_rows(tail_indices),
    )
    yield lines.data.tobytes()


def _escape_strings(strings: list[str]) -> list[str]:
    return [_encode_json(string)[1:-1] for string in strings]


def _format_example(label: Label, token_count: int) -> str:
    """Return the line of a sentence with `label`, in which each other value is `_PLACEHOLDER`."""
    offset = 2 * _PLACEHOLDER_NUMBER  # the writer subtracts the sentence's start
    tokens = [Token(_PLACEHOLDER, offset, offset, label.tag)] * token_count
    sentence = Sentence(_PLACEHOLDER, tokens, _PLACEHOLDER_NUMBER, metadata=label.metadata)
    return format_record(build_record(sentence))


def _split_line(line: str) -> _Layout:
    return _Layout(*line.split(_PLACEHOLDER, len(_Layout._fields) - 1))


def _format_tails(label: Label) -> tuple[str, str]:
    """Return what follows a token's offsets: inside a sentence, and at its end."""
    layout = _split_line(_format_example(label, 1))
    last_token = _PLACEHOLDER.join(["", layout.before_word_start, layout.before_word_end, ""])
    two_token_tail = _split_line(_format_example(label, 2)).tail
    return two_token_tail.removesuffix(last_token + layout.tail), layout.tail
