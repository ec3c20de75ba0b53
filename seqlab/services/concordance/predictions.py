"""Get the words and tags of stored sentences, with predictions for whatever they lack."""

from collections.abc import Sequence
from typing import NamedTuple

from db.schema import STATUS_NEW
from db.sentence_search import AnnotatedRow
from seqcore.annotation.completion import complete_annotations, list_words
from seqcore.models.model import Model
from seqcore.text.alignment import AnnotatedText
from seqcore.text.annotations import NO_TAG


class TaggedWords(NamedTuple):
    """The words of a sentence, and their tags."""

    words: list[str]
    tags: list[str]
    is_predicted: bool  # whether the model has supplied any word or tag


def list_tagged_words(model: Model, rows: Sequence[AnnotatedRow]) -> list[TaggedWords]:
    """Return the words and tags of each of `rows`. `model` predicts those that are not stored."""
    # A user may confirm a word without a tag, so a confirmed annotation is never completed.
    unconfirmed = {
        index: AnnotatedText(row.text, row.annotation)
        for index, row in enumerate(rows)
        if row.annotation and row.correction_status == STATUS_NEW
    }
    completed = complete_annotations(model, unconfirmed)
    results = {}
    for index, row in enumerate(rows):
        annotation = completed.get(index, row.annotation)
        if annotation:
            tags = [fields[2] or NO_TAG for fields in annotation]
            words = list_words(row.text, annotation)
            results[index] = TaggedWords(words, tags, is_predicted=index in completed)

    raw_indices = [index for index in range(len(rows)) if index not in results]
    word_lists = model.segment([rows[index].text for index in raw_indices])
    for index, words, tags in zip(raw_indices, word_lists, model.tag(word_lists), strict=True):
        results[index] = TaggedWords(words, [tag or NO_TAG for tag in tags], is_predicted=True)
    return [results[index] for index in range(len(rows))]
