"""Annotations: the words of a sentence as spans, without the text, and operations on them.

All offsets count code points from the start of the sentence.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from seqcore.text.sentence import Sentence, Span, make_tokens

NO_TAG = "_"  # the tag of a word that is explicitly untagged


class TokenSpan(NamedTuple):
    """One word of an annotation. Used as a constraint, a `tag` of None allows any tag."""

    start: int
    end: int
    tag: str | None = None
    # Set only if the word differs from its span of the text, as in French "du" = "de" + "le".
    form: str | None = None


# Each item is a `TokenSpan`, or the list that JSON decodes it to.
type Annotation = Sequence[Sequence[Any]]


class Difference(NamedTuple):
    """A span of the text, with its words in each of two annotations."""

    start: int
    end: int
    before: list[TokenSpan]
    after: list[TokenSpan]


def to_token_spans(annotation: Annotation) -> list[TokenSpan]:
    """Return each item of `annotation` as a `TokenSpan`."""
    return [TokenSpan(*fields) for fields in annotation]


def to_annotation(sentence: Sentence) -> Annotation:
    """Return the tokens of `sentence` as an annotation of `sentence.text`."""
    text = sentence.text
    shift = sentence.start
    annotation: list[Sequence[Any]] = []
    for word, input_start, input_end, tag, _confidence in sentence.tokens:
        start = input_start - shift
        end = input_end - shift
        if text[start:end] == word:
            annotation.append((start, end, tag))
        else:
            annotation.append((start, end, tag, word))
    return annotation


def to_sentence(text: str, annotation: Annotation, start: int = 0) -> Sentence:
    """Return `text` with the words of `annotation`, as a sentence at offset `start` of an input."""
    words = []
    starts = []
    ends = []
    tags = []
    has_untagged_words = False
    for fields in annotation:
        word_start, word_end, tag = fields[:3]
        form = fields[3] if len(fields) > 3 else None
        words.append(form or text[word_start:word_end])
        starts.append(start + word_start)
        ends.append(start + word_end)
        tags.append(None if tag == NO_TAG else tag)
        has_untagged_words |= tag == NO_TAG
    confidences = [None] * len(words)
    tokens = make_tokens(words, starts, ends, tags, confidences)
    return Sentence(text, tokens, start, has_untagged_words=has_untagged_words)


def is_complete(text: str, annotation: Annotation) -> bool:
    """Return whether `annotation` covers every character of `text`, except whitespace."""
    # The parts of a multiword token share one span, which must count only once.
    spans = {(fields[0], fields[1]): None for fields in annotation}
    covered_text = "".join([text[start:end] for start, end in spans])
    return "".join(covered_text.split()) == "".join(text.split())


def overlaps_any(span: Span, other_spans: Iterable[Span]) -> bool:
    """Return whether `span` shares a character with one of `other_spans`."""
    start, end = span
    return any(start < other_end and other_start < end for other_start, other_end in other_spans)


def find_differences(before: Annotation, after: Annotation) -> Iterator[Difference]:
    """Yield the minimal spans in which the complete annotations `before` and `after` differ."""
    old_spans = to_token_spans(before)
    new_spans = to_token_spans(after)
    common_ends = {span.end for span in old_spans} & {span.end for span in new_spans}
    old_index = 0
    new_index = 0
    for end in sorted(common_ends):
        old_first = old_index
        new_first = new_index
        while old_index < len(old_spans) and old_spans[old_index].end <= end:
            old_index += 1
        while new_index < len(new_spans) and new_spans[new_index].end <= end:
            new_index += 1
        old_words = old_spans[old_first:old_index]
        new_words = new_spans[new_first:new_index]
        if old_words != new_words:
            yield Difference(new_words[0].start, end, old_words, new_words)


def count_edits(before: Annotation, after: Annotation) -> int:
    """Return the number of edits from `before` to `after`.

    An edit adds a boundary, removes a boundary, or changes the tag of a word that both contain.
    """
    old_tags = _get_tags_by_span(before)
    new_tags = _get_tags_by_span(after)
    changed_boundaries = {start for start, _end in old_tags} ^ {start for start, _end in new_tags}
    retagged_count = sum(old_tags.get(span, tag) != tag for span, tag in new_tags.items())
    return len(changed_boundaries) + retagged_count


def _get_tags_by_span(annotation: Annotation) -> dict[Span, str]:
    return {(fields[0], fields[1]): fields[2] or NO_TAG for fields in annotation}


def replace_spans(
    text: str, annotation: Annotation, replacements: Sequence[TokenSpan]
) -> list[TokenSpan]:
    """Return `annotation` of `text`, with the consecutive words `replacements` substituted.

    A word that partly overlaps `replacements` is truncated.
    """
    spans = to_token_spans(annotation)
    start = replacements[0].start
    end = replacements[-1].end
    preceding = [
        _truncate_span(text, span, span.start, min(span.end, start))
        for span in spans
        if span.start < start
    ]
    following = [
        _truncate_span(text, span, max(span.start, end), span.end)
        for span in spans
        if span.end > end
    ]
    return [*preceding, *replacements, *following]


def _truncate_span(text: str, span: TokenSpan, start: int, end: int) -> TokenSpan:
    """Return `span` limited to `text[start:end]`, without leading or trailing whitespace."""
    substring = text[start:end]
    return span._replace(start=end - len(substring.lstrip()), end=start + len(substring.rstrip()))


def shift_spans(annotation: Annotation, offset: int) -> list[TokenSpan]:
    """Return `annotation` with `offset` added to each start and end."""
    return [TokenSpan(start + offset, end + offset, *fields) for start, end, *fields in annotation]


def compact_annotation(annotation: Annotation) -> Annotation:
    """Return `annotation` as it is stored and sent: as lists, each with a form only if set."""
    return [list(span if span.form else span[:3]) for span in to_token_spans(annotation)]
