"""Predict the words and tags that annotations lack, as the editor would, for many sentences."""

import itertools
from collections.abc import Mapping, Sequence

from seqcore.annotation.constrained_decoding import constrain_tags, segment_with_constraints
from seqcore.errors import InputError
from seqcore.models.model import Model
from seqcore.models.pipeline import as_pipeline
from seqcore.models.segmenter import Segmenter
from seqcore.models.tagger import Tagger
from seqcore.text.alignment import AnnotatedText
from seqcore.text.annotations import Annotation, is_complete, to_annotation, to_token_spans

_SENTENCES_PER_BATCH = 200


def complete_annotations(model: Model, items: Mapping[int, AnnotatedText]) -> dict[int, Annotation]:
    """Return, under its key, each annotation in `items` that `model` has added words or tags to.

    A result is empty if the annotation is unusable, so that the text counts as raw.
    """
    pipeline = as_pipeline(model)
    results: dict[int, Annotation] = {}
    for index, (text, annotation) in items.items():
        if not is_complete(text, annotation):
            results[index] = _complete_words(pipeline.segmenter, text, annotation)
        elif not all(fields[2] for fields in annotation):
            results[index] = annotation
    segmented_indices = [index for index, annotation in results.items() if annotation]
    for indices in itertools.batched(segmented_indices, _SENTENCES_PER_BATCH, strict=False):
        batch = [AnnotatedText(items[index].text, results[index]) for index in indices]
        results.update(zip(indices, _complete_tags(pipeline.tagger, batch), strict=True))
    return results


def _complete_words(segmenter: Segmenter, text: str, annotation: Annotation) -> Annotation:
    try:
        return to_annotation(segment_with_constraints(segmenter, text, to_token_spans(annotation)))
    except InputError:  # An imported word may split a grapheme cluster. The editor ignores it too.
        return []


def _complete_tags(tagger: Tagger, items: Sequence[AnnotatedText]) -> list[Annotation]:
    """Return the annotations of `items`, which have all their words, with a tag for each word."""
    batch = tagger.make_batch([list_words(*item) for item in items])
    stored_tags = [fields[2] for item in items for fields in item.annotation]
    lattice = constrain_tags(tagger, tagger.build_lattice(batch), stored_tags)
    predicted_tags = tagger.get_label_names(tagger.sequence_model.decode(batch, lattice))
    pairs = zip(stored_tags, predicted_tags, strict=True)
    tags = (stored_tag or predicted_tag for stored_tag, predicted_tag in pairs)
    return [
        [(start, end, next(tags), *form) for start, end, _tag, *form in item.annotation]
        for item in items
    ]


def list_words(text: str, annotation: Annotation) -> list[str]:
    """Return the words that `annotation` marks in `text`."""
    # A fourth field is the form of a word that differs from its span.
    return [(len(fields) > 3 and fields[3]) or text[fields[0] : fields[1]] for fields in annotation]
