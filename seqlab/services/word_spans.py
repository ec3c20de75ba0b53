"""Combine the annotations of a sentence, and move words between split and joined sentences."""

import itertools

from seqcore.text.annotations import (
    Annotation,
    TokenSpan,
    replace_spans,
    shift_spans,
    to_token_spans,
)


def overlay_words(text: str, annotation: Annotation, words: Annotation) -> list[TokenSpan]:
    """Return `annotation` of `text`, with `words` in place of the words that they overlap.

    `words` need not be consecutive. A word that they cover only partly is truncated.

    >>> [word[:3] for word in overlay_words("abcd", [(0, 4, "X")], [(0, 1, "A"), (3, 4, "D")])]
    [(0, 1, 'A'), (1, 3, 'X'), (3, 4, 'D')]
    """
    result = to_token_spans(annotation)
    # The parts of a multiword token have the same span, and would replace each other.
    for _start, parts in itertools.groupby(to_token_spans(words), lambda word: word.start):
        result = replace_spans(text, result, list(parts))
    return result


def clip_words(text: str, words: Annotation, offset: int) -> list[TokenSpan]:
    """Add `offset` to `words`. Return those that then overlap `text`, clipped to it."""
    return [
        word._replace(start=max(word.start, 0), end=min(word.end, len(text)))
        for word in shift_spans(words, offset)
        if word.end > 0 and word.start < len(text)
    ]
