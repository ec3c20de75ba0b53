"""Describe the differences between two annotations: as bulk fixes, and as a save's summary."""

from collections.abc import Collection, Iterable

from db.schema import Correction
from seqcore.models.model import Model
from seqcore.text.annotations import (
    NO_TAG,
    Annotation,
    Difference,
    TokenSpan,
    compact_annotation,
    count_edits,
    find_differences,
    shift_spans,
    to_annotation,
    to_token_spans,
)
from seqlab.server.editor_api import responses
from seqlab.server.editor_api.views import as_spans

_MAX_FIX_COUNT = 3


def build_fixes(text: str, differences: Iterable[Difference]) -> list[responses.Fix]:
    """Return one fix for each distinct substring of `text` that `differences` change.

    Multiword tokens are omitted, because a bulk fix cannot create them.
    """
    annotations = {
        text[start:end]: compact_annotation(shift_spans(after, -start))
        for start, end, _before, after in differences
        if not any(span.form for span in after)
    }
    return [
        responses.Fix(text=substring, annotation=as_spans(annotation))
        for substring, annotation in annotations.items()
    ]


def build_save_summary(
    model: Model,
    text: str,
    correction: Correction,
    initial_annotation: Annotation,
    changed_count: int,
    pool_size: int,
) -> responses.SaveSummary:
    """Return what `model` has learned from `correction` of `text`, and what the user edited.

    The two differ if `initial_annotation` came from a file instead of the model. The update
    changed the predictions of `changed_count` of the `pool_size` sentences in the pool.
    """
    old_prediction = correction.prediction or []
    [sentence] = model.annotate(text, [(0, len(text))])
    new_prediction = to_token_spans(to_annotation(sentence))
    learned = [
        error
        for error in find_differences(old_prediction, correction.annotation)
        if not _agrees_with(error.before, error.after) and _agrees_with(new_prediction, error.after)
    ]
    edits = find_differences(initial_annotation, correction.annotation)
    component = "words" if any(map(_changes_boundaries, learned)) else "tags"
    return responses.SaveSummary(
        learned=build_fixes(text, learned),
        is_prediction_correct=count_edits(old_prediction, correction.annotation) == 0,
        fixes=build_fixes(text, edits)[:_MAX_FIX_COUNT],
        update_id=f"{correction.id}-{component}",
        changed_count=changed_count,
        pool_size=pool_size,
    )


def _agrees_with(prediction: Collection[TokenSpan], words: Iterable[TokenSpan]) -> bool:
    """Return whether `prediction` has the span of each of `words`, and its tag if it has one."""
    predicted_tags = {(word.start, word.end): word.tag for word in prediction}
    return all(
        (word.start, word.end) in predicted_tags
        and word.tag in {None, NO_TAG, predicted_tags[word.start, word.end]}
        for word in words
    )


def _changes_boundaries(difference: Difference) -> bool:
    spans_before = [(span.start, span.end) for span in difference.before]
    spans_after = [(span.start, span.end) for span in difference.after]
    return spans_before != spans_after
