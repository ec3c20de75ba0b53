"""Find probable annotation errors: inconsistent annotations, and confident model disagreements."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from seqcore.models.model import Model
from seqcore.online.learner import Learner
from seqcore.text.annotations import Difference, find_differences, to_annotation
from seqcore.text.sentence import Sentence
from seqcore.training.evaluation import predict_sentences

MIN_CONFIDENCE = 0.9  # that a differing prediction needs to be reported
_MAX_SPLIT_WORD_COUNT = 4
_MAX_SPLIT_LENGTH = 40  # characters
_FOLD_COUNT = 2
_MAX_TRAINING_SENTENCE_COUNT = 2000

type Reading = tuple[tuple[str, str | None], ...]  # one analysis of a string: its words and tags
type Occurrence = tuple[int, int, int]  # a sentence's index, and a start and stop index of words
type _Readings = dict[Reading, list[Occurrence]]


class Variation(NamedTuple):
    """A string that is annotated in more than one way."""

    text: str
    readings: dict[Reading, list[Occurrence]]  # the most frequent first
    has_shared_context: bool  # whether two readings occur between the same two words


class SuspectedError(NamedTuple):
    """A span for which a model confidently predicts another annotation."""

    sentence_index: int
    difference: Difference  # `before` is the stored annotation, and `after` is the prediction
    confidence: float


def find_variations(sentences: Sequence[Sentence]) -> list[Variation]:
    """Return the strings that `sentences` segment or tag in several ways, likeliest errors first.

    Many words correctly have two tags, but rarely in the same context (Dickinson and Meurers
    2003). A string is rarely correct both as one word and as several.
    """
    tags_by_word: dict[str, set[str]] = defaultdict(set)
    for sentence in sentences:
        for token in sentence.tokens:
            tags = tags_by_word[token.text]  # adds the word even if it has no tag
            if token.tag is not None:
                tags.add(token.tag)

    segmentations: dict[str, _Readings] = defaultdict(lambda: defaultdict(list))
    for text, occurrence in _iter_split_words(sentences, set(tags_by_word)):
        sentence_index, first, stop = occurrence
        reading = tuple((word, None) for word in sentences[sentence_index].words[first:stop])
        segmentations[text][reading].append(occurrence)

    taggings: dict[str, _Readings] = defaultdict(lambda: defaultdict(list))
    for sentence_index, sentence in enumerate(sentences):
        for i, token in enumerate(sentence.tokens):
            word = token.text
            if word in segmentations:
                segmentations[word][((word, None),)].append((sentence_index, i, i + 1))
            if token.tag and len(tags_by_word[word]) > 1:
                taggings[word][((word, token.tag),)].append((sentence_index, i, i + 1))

    variations = [
        _create_variation(sentences, text, readings)
        for text, readings in (*segmentations.items(), *taggings.items())
    ]
    return sorted(variations, key=_compute_sort_key)


def _iter_split_words(
    sentences: Sequence[Sentence], vocabulary: set[str]
) -> Iterator[tuple[str, Occurrence]]:
    """Yield the text and the occurrence of each run of words that spells a word of `vocabulary`."""
    prefixes = {
        word[:length]
        for word in vocabulary
        for length in range(1, min(len(word), _MAX_SPLIT_LENGTH) + 1)
    }
    for sentence_index, sentence in enumerate(sentences):
        spans = sentence.spans
        for first, (start, first_end) in enumerate(spans):
            max_stop = min(first + _MAX_SPLIT_WORD_COUNT, len(spans))
            for stop in range(first + 2, max_stop + 1):
                end = spans[stop - 1][1]
                text = sentence.text[start:end]
                is_multiword_token = end == first_end  # its words share one span
                if is_multiword_token or text not in prefixes:
                    break
                if text in vocabulary:
                    yield text, (sentence_index, first, stop)


def _get_context(sentences: Sequence[Sentence], occurrence: Occurrence) -> tuple[str, str]:
    """Return the words before and after `occurrence`. An edge of the sentence is ""."""
    sentence_index, first, stop = occurrence
    tokens = sentences[sentence_index].tokens
    previous_word = tokens[first - 1].text if first > 0 else ""
    next_word = tokens[stop].text if stop < len(tokens) else ""
    return previous_word, next_word


def _create_variation(sentences: Sequence[Sentence], text: str, readings: _Readings) -> Variation:
    context_sets = [
        {_get_context(sentences, occurrence) for occurrence in occurrences}
        for occurrences in readings.values()
    ]
    distinct_context_count = len(set().union(*context_sets))
    has_shared_context = sum(map(len, context_sets)) > distinct_context_count
    ranked_readings = sorted(readings, key=lambda reading: -len(readings[reading]))
    sorted_readings = {reading: readings[reading] for reading in ranked_readings}
    return Variation(text, sorted_readings, has_shared_context)


def _compute_sort_key(variation: Variation) -> tuple[bool, bool, float]:
    """Sort shared contexts first, then segmentations before tags, then by the rarest reading."""
    counts = [len(occurrences) for occurrences in variation.readings.values()]
    differs_only_in_tags = all(len(reading) == 1 for reading in variation.readings)
    return not variation.has_shared_context, differs_only_in_tags, counts[-1] / sum(counts)


def find_suspected_errors(base: Model, sentences: Sequence[Sentence]) -> list[SuspectedError]:
    """Return where a learner over `base` disagrees with `sentences`, most confident first.

    A model reproduces its training data, so each half of `sentences` is checked by a learner
    that was fitted on the other half.
    """
    errors: list[SuspectedError] = []
    for fold in range(_FOLD_COUNT):
        training = [sentence for i, sentence in enumerate(sentences) if i % _FOLD_COUNT != fold]
        learner = Learner(base)
        learner.fit(training[-_MAX_TRAINING_SENTENCE_COUNT:])
        indices = range(fold, len(sentences), _FOLD_COUNT)
        predictions = predict_sentences(learner, sentences[fold::_FOLD_COUNT], confidence=True)
        for index, predicted in zip(indices, predictions, strict=True):
            errors += _iter_confident_differences(index, sentences[index], predicted)
    return sorted(errors, key=lambda error: -error.confidence)


def _iter_confident_differences(
    sentence_index: int, stored: Sentence, predicted: Sentence
) -> Iterator[SuspectedError]:
    confidences_by_start = {
        token.start - predicted.start: token.confidence or 0 for token in predicted.tokens
    }
    for difference in find_differences(to_annotation(stored), to_annotation(predicted)):
        stored_tokens = difference.before
        predicted_tokens = difference.after
        is_same_word = len(stored_tokens) == len(predicted_tokens) == 1
        if is_same_word and not stored_tokens[0].tag:
            continue  # a missing tag is not an error
        if any(token.form for token in stored_tokens):
            continue  # a model cannot predict the words of a multiword token
        confidence = min(confidences_by_start[token.start] for token in predicted_tokens)
        if confidence >= MIN_CONFIDENCE:
            yield SuspectedError(sentence_index, difference, confidence)
