"""Inter-annotator agreement, for raters who may segment the same text differently.

For segmentation, the items are the gaps between graphemes, each of which is a boundary or not.
For tagging, the items are words, and a rater has rated only the words of their own segmentation.
"""

import itertools
import statistics
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence, Set

from seqcore.annotation.coefficients import Item
from seqcore.annotation.constrained_decoding import find_grapheme_spans
from seqcore.text.annotations import NO_TAG, Annotation, TokenSpan, to_token_spans
from seqcore.text.sentence import Span

type AnnotationsByRater = Mapping[int, Annotation]  # of one text


def get_tags_by_span(annotation: Annotation) -> dict[Span, str | None]:
    """Return the tag of each span of `annotation`. A multiword token has its first word's tag."""
    return {
        (start, end): None if tag == NO_TAG else tag for start, end, tag, *_ in annotation[::-1]
    }


def _get_word_starts(annotation: Annotation) -> set[int]:
    return {start for start, *_ in annotation}


def iter_boundary_items(text: str, annotations: AnnotationsByRater) -> Iterator[Item]:
    """Yield, for each gap between graphemes of `text`, whether each rater has a boundary there."""
    starts_by_rater = {
        rater: _get_word_starts(annotation) for rater, annotation in annotations.items()
    }
    for offset, _ in find_grapheme_spans(text)[1:]:
        yield {rater: offset in word_starts for rater, word_starts in starts_by_rater.items()}


def iter_tag_items(annotations: AnnotationsByRater) -> Iterator[Item]:
    """Yield, for each span that is tagged in `annotations`, the tag that each rater gave it."""
    items: dict[Span, dict[int, str]] = {}
    for rater, annotation in annotations.items():
        for span, tag in get_tags_by_span(annotation).items():
            if tag:
                items.setdefault(span, {})[rater] = tag
    return iter(items.values())


def compute_pooled_f1(
    texts: Sequence[AnnotationsByRater], *, compare_word_spans: bool
) -> float | None:
    """Return the F1 between two raters, pooled over all pairs and `texts`, or None if undefined.

    The keyword argument selects the units that are compared: word spans if it is true, and
    boundaries inside the sentence if it is false.
    """
    get_units = _get_word_spans if compare_word_spans else _get_inner_boundaries
    numerator = 0
    denominator = 0
    for annotations in texts:
        unit_sets = [get_units(annotation) for annotation in annotations.values()]
        rater_counts = Counter(itertools.chain.from_iterable(unit_sets))
        # For one pair, F1 = 2 · shared units / (the first rater's units + the second rater's).
        numerator += sum(count * (count - 1) for count in rater_counts.values())
        denominator += (len(unit_sets) - 1) * sum(map(len, unit_sets))
    return numerator / denominator if denominator else None


def _get_word_spans(annotation: Annotation) -> Set[Hashable]:
    return get_tags_by_span(annotation).keys()


def _get_inner_boundaries(annotation: Annotation) -> Set[Hashable]:
    first_start = annotation[0][0]
    return _get_word_starts(annotation) - {first_start}


def score_annotations(
    pairs: Sequence[tuple[Annotation, Annotation]],
) -> tuple[float | None, float | None]:
    """Return word F1 and tag accuracy in percent, for `pairs` of an annotation and its gold one.

    Accuracy covers the correctly segmented words that have a gold tag. A score is None if it
    covers nothing.
    """
    is_correct = []
    for annotation, gold in pairs:
        tags_by_span = get_tags_by_span(annotation)
        for span, gold_tag in get_tags_by_span(gold).items():
            if gold_tag and span in tags_by_span:
                is_correct.append(tags_by_span[span] == gold_tag)
    f1 = compute_pooled_f1([dict(enumerate(pair)) for pair in pairs], compare_word_spans=True)
    accuracy = statistics.fmean(is_correct) if is_correct else None
    return _to_percent(f1), _to_percent(accuracy)


def _to_percent(fraction: float | None) -> float | None:
    return None if fraction is None else 100 * fraction


def compute_disagreement(annotations: AnnotationsByRater) -> float:
    """Return the mean number of tagged words that one of `annotations` has and another lacks.

    A tag of None is unknown, as in a file without tags, and so contradicts no other tag.
    """
    rater_count = len(annotations)
    if rater_count < 2:
        return 0.0
    tags_by_span = defaultdict[Span, list[str | None]](list)
    for annotation in annotations.values():
        # A multiword token has its first word's tag.
        first_tags = {(start, end): tag for start, end, tag, *_ in annotation[::-1]}
        for span, tag in first_tags.items():
            tags_by_span[span].append(tag)
    difference_count = 0  # over the ordered pairs of raters
    for tags in tags_by_span.values():
        difference_count += len(tags) * (rater_count - len(tags))
        known_tags = list(filter(None, tags))
        for tag in set(known_tags):
            count = known_tags.count(tag)
            difference_count += count * (len(known_tags) - count)
    return difference_count / (rater_count * (rater_count - 1))


def compute_majority(text: str, annotations: AnnotationsByRater) -> list[TokenSpan]:
    """Return the words of `text` by majority vote of `annotations`.

    A gap is a boundary if at least half of the raters have one there. Each word has its most
    frequent tag, or None if no rater tagged that span.
    """
    graphemes = find_grapheme_spans(text)
    boundaries = [0]  # indices of graphemes
    for index, item in enumerate(iter_boundary_items(text, annotations), start=1):
        vote_count = sum(map(bool, item.values()))
        if vote_count >= len(item) / 2:
            boundaries.append(index)
    boundaries.append(len(graphemes))

    tag_maps = [get_tags_by_span(annotation) for annotation in annotations.values()]
    tokens = []
    for first, stop in itertools.pairwise(boundaries):
        span = (graphemes[first][0], graphemes[stop - 1][1])
        votes = Counter(tags[span] for tags in tag_maps if tags.get(span))
        tag = votes.most_common(1)[0][0] if votes else None
        tokens.append(TokenSpan(*span, tag))
    return tokens


def find_consensus(annotations: AnnotationsByRater) -> list[TokenSpan] | None:
    """Return the words that all `annotations` have, or None if they differ in a word or a tag.

    A tag of None is unknown, as in a file without tags, and so contradicts no other tag.
    """
    word_lists = list(map(to_token_spans, annotations.values()))
    if len(set(map(len, word_lists))) > 1:
        return None
    consensus = []
    for words in zip(*word_lists, strict=True):
        tags = {word.tag for word in words} - {None}
        if len(tags) > 1 or len({(word.start, word.end, word.form) for word in words}) > 1:
            return None
        consensus.append(words[0]._replace(tag=tags.pop() if tags else None))
    return consensus
