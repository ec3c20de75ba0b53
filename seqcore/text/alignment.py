"""Align two copies of a text that differ in white space, and in where their sentences end."""

import bisect
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from seqcore.text.annotations import Annotation, TokenSpan

type Location = tuple[int, int]  # the index of a text, and the offset of a character in it


class AnnotatedText(NamedTuple):
    """A text with its words."""

    text: str
    annotation: Annotation


class Alignment(NamedTuple):
    """The result of `align_annotations`."""

    annotations: dict[int, Annotation]  # by the index of the text that they now annotate
    unmatched_indices: list[int]  # of the sources that have no counterpart


def remove_whitespace(text: str) -> str:
    """Return the characters of `text` that are compared in an alignment."""
    return "".join(text.split())


def move_words(
    annotation: Annotation, locations: Sequence[Location | None]
) -> Iterator[tuple[int, TokenSpan]]:
    """Yield each word of `annotation` at its new offsets, with the index of its new text.

    `locations` has the destination of each character, or None. A word that spans two texts is cut.

    >>> [(i, word[:3]) for i, word in move_words([(0, 3, "X")], [(0, 5), (0, 6), (1, 0)])]
    [(0, (5, 7, 'X')), (1, (0, 1, 'X'))]
    """
    for start, end, *fields in annotation:
        word_locations = list(filter(None, locations[start:end]))
        while word_locations:
            text_index, first_offset = word_locations[0]
            # The locations are in order, so the first `count` of them are in that text.
            count = bisect.bisect_left(word_locations, (text_index + 1, 0))
            yield text_index, TokenSpan(first_offset, word_locations[count - 1][1] + 1, *fields)
            del word_locations[:count]


def transfer_words(sources: Iterable[AnnotatedText], texts: Sequence[str]) -> list[list[TokenSpan]]:
    """Return the words of `sources` as an annotation of each of `texts`.

    Apart from white space, both must spell the same characters in the same order.
    """
    destinations = (
        (text_index, offset)
        for text_index, text in enumerate(texts)
        for offset, character in enumerate(text)
        if not character.isspace()
    )
    annotations: list[list[TokenSpan]] = [[] for _text in texts]
    for text, annotation in sources:
        locations = [None if character.isspace() else next(destinations) for character in text]
        for text_index, word in move_words(annotation, locations):
            annotations[text_index].append(word)
    return annotations


def align_annotations(sources: Sequence[AnnotatedText], texts: Sequence[str]) -> Alignment:
    """Return the annotations of `sources` for those of `texts` that have the same characters.

    Either side may lack sentences, or have them in another order. Directly after a match, and at
    the start, sentences also match if one side has split or joined them. A text matches only once.
    """
    source_keys = [remove_whitespace(source.text) for source in sources]
    text_keys = list(map(remove_whitespace, texts))
    indices_by_key = defaultdict[str, deque[int]](deque)
    for index, key in enumerate(text_keys):
        indices_by_key[key].append(index)

    alignment = Alignment({}, [])
    source_index = 0
    text_index = 0
    while source_index < len(sources):
        stops = _find_common_end(source_keys, source_index, text_keys, text_index)
        if stops is None or any(i in alignment.annotations for i in range(text_index, stops[1])):
            candidates = indices_by_key[source_keys[source_index]]
            while candidates and candidates[0] in alignment.annotations:
                candidates.popleft()
            if not candidates:
                alignment.unmatched_indices.append(source_index)
                source_index += 1
                continue
            text_index = candidates[0]
            stops = (source_index + 1, text_index + 1)
        source_stop, text_stop = stops
        annotations = transfer_words(sources[source_index:source_stop], texts[text_index:text_stop])
        alignment.annotations.update(enumerate(annotations, text_index))
        source_index = source_stop
        text_index = text_stop
    return alignment


def _find_common_end(
    first: Sequence[str], first_index: int, second: Sequence[str], second_index: int
) -> tuple[int, int] | None:
    """Return the stop indices of the shortest runs from the two indices that spell the same."""
    first_offset = 0
    second_offset = 0
    while first_index < len(first) and second_index < len(second):
        first_text = first[first_index]
        second_text = second[second_index]
        length = min(len(first_text) - first_offset, len(second_text) - second_offset)
        chunk = first_text[first_offset : first_offset + length]
        if not second_text.startswith(chunk, second_offset):
            return None
        first_offset += length
        second_offset += length
        if first_offset == len(first_text):
            first_index += 1
            first_offset = 0
        if second_offset == len(second_text):
            second_index += 1
            second_offset = 0
        if first_offset == second_offset == 0:
            return first_index, second_index
    return None
