"""Derive the annotation effort of a project from its corrections."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from db import corrections
from db.corrections import Revision
from db.schema import KIND_BULK_FIX, KIND_INHERITED, KIND_SAVED, STATUS_NEW
from seqcore import Sentence
from seqcore.models.model import Model
from seqcore.text.annotations import (
    NO_TAG,
    Annotation,
    count_edits,
    find_differences,
    to_annotation,
)
from seqcore.training.evaluation import predict_sentences
from seqlab.services.project_model import ProjectModel
from seqlab.services.word_spans import clip_words, overlay_words

# A segmentation error is a pair of these marks, in place of two tags.
BOUNDARY_MARK = "·"
NO_BOUNDARY_MARK = "‿"

type Confusion = tuple[str, str]  # the predicted and the corrected tag or mark


class Effort(NamedTuple):
    """The saved words of a sentence, and the edits in all of its saves."""

    word_count: int
    edit_count: int  # from the active model's prediction
    base_edit_count: int  # from the base model's prediction


class Progress(NamedTuple):
    """The result of `measure_progress`."""

    efforts: list[Effort]  # in the order of the first saves
    confusion_counts: Counter[Confusion]


class _Save(NamedTuple):
    """A revision that counts as effort, and the words that were confirmed before it."""

    revision: Revision
    known_words: Annotation

    @property
    def key(self) -> tuple[int, str]:
        """Identifies the input of `_count_save_edits`. An undo can change `known_words`."""
        return self.revision.id, repr(self.known_words)


class _EditCounts(NamedTuple):
    edit_count: int
    base_edit_count: int
    confusions: list[Confusion]


@dataclass
class _SentenceRecord:
    """The state of one sentence during the replay of the revisions."""

    latest: Revision
    saved_words: Annotation = ()
    saves: list[_Save] = field(default_factory=list)
    first_save_id: int = 0


# Corrections and a base model never change, so the counts of a save are computed only once.
_caches = WeakKeyDictionary[ProjectModel, dict[tuple[int, str], _EditCounts]]()


def measure_progress(model: ProjectModel) -> Progress:
    """Return the effort for each sentence that has saved words in the project of `model`.

    The first save of a word counts the edits from its prediction. A later save or bulk fix counts
    the edits from the earlier annotation. Splitting and joining move the counts with the words.
    """
    records = _replay_revisions(corrections.list_revisions(model.database, model.project_id))
    cache = _caches.setdefault(model, {})
    new_saves = [save for record in records for save in record.saves if save.key not in cache]
    for save, prediction in zip(new_saves, _predict_saves(model.base, new_saves), strict=True):
        cache[save.key] = _count_save_edits(save, to_annotation(prediction))

    efforts = []
    confusions = []
    for record in records:
        all_counts = [cache[save.key] for save in record.saves]
        edit_count = sum(counts.edit_count for counts in all_counts)
        base_edit_count = sum(counts.base_edit_count for counts in all_counts)
        efforts.append(Effort(len(record.saved_words), edit_count, base_edit_count))
        for counts in all_counts:
            confusions += counts.confusions
    return Progress(efforts, Counter(confusions))


def _replay_revisions(revisions: Iterable[Revision]) -> list[_SentenceRecord]:
    """Return the record of each existing sentence that has saved words, by its first save."""
    records: dict[int, _SentenceRecord] = {}
    records_by_replacing_uid = defaultdict[str | None, list[_SentenceRecord]](list)
    for revision in revisions:
        record = records.get(revision.sentence_id)
        is_confirmed = record is not None and record.latest.status != STATUS_NEW
        if record is None:
            record = _SentenceRecord(revision)
            records[revision.sentence_id] = record
            records_by_replacing_uid[revision.replaced_by_uid].append(record)

        is_fix_of_save = revision.kind == KIND_BULK_FIX and is_confirmed and record.saved_words
        if revision.kind == KIND_SAVED or is_fix_of_save:
            known_words = record.latest.annotation if is_confirmed else record.saved_words
            record.saves.append(_Save(revision, known_words))
            record.saved_words = revision.annotation
            record.first_save_id = record.first_save_id or revision.id
        elif revision.kind == KIND_INHERITED:
            _inherit_saves(record, records_by_replacing_uid[revision.uid])
        record.latest = revision
    existing = [record for record in records_by_replacing_uid[None] if record.saved_words]
    return sorted(existing, key=lambda record: (record.first_save_id, record.latest.position))


def _inherit_saves(record: _SentenceRecord, sources: Iterable[_SentenceRecord]) -> None:
    """Give `record` the saved words in its text, and the saves, of the `sources` it replaces."""
    new = record.latest
    for source in sorted(sources, key=lambda source: source.latest.position):
        old = source.latest
        # The old and the new text either start together or end together.
        offset = 0 if old.position == new.position else len(new.text) - len(old.text)
        words = clip_words(new.text, source.saved_words, offset)
        if words:
            record.saved_words = [*record.saved_words, *words]
            record.first_save_id = record.first_save_id or source.first_save_id
            record.saves += source.saves
            source.saves = []  # so that the other half of a split does not count them again


def _predict_saves(base: Model, saves: Sequence[_Save]) -> list[Sentence]:
    return predict_sentences(base, [Sentence(save.revision.text, []) for save in saves])


def _count_save_edits(save: _Save, base_prediction: Annotation) -> _EditCounts:
    revision = save.revision
    prediction = json.loads(revision.prediction_json or "[]") or base_prediction
    if save.known_words:
        prediction = overlay_words(revision.text, prediction, save.known_words)
        base_prediction = overlay_words(revision.text, base_prediction, save.known_words)
    return _EditCounts(
        count_edits(prediction, revision.annotation),
        count_edits(base_prediction, revision.annotation),
        _list_confusions(prediction, revision.annotation),
    )


def _list_confusions(prediction: Annotation, annotation: Annotation) -> list[Confusion]:
    """Return a pair of tags or boundary marks for each difference."""
    confusions = []
    for _start, _end, predicted_words, gold_words in find_differences(prediction, annotation):
        if len(predicted_words) == len(gold_words) == 1:
            predicted_tag = predicted_words[0].tag or NO_TAG
            gold_tag = gold_words[0].tag or NO_TAG
            if predicted_tag != gold_tag:
                confusions.append((predicted_tag, gold_tag))
        elif any(word.form for word in gold_words):
            continue  # no model predicts a multiword token
        elif len(gold_words) <= len(predicted_words):
            confusions.append((BOUNDARY_MARK, NO_BOUNDARY_MARK))
        else:
            confusions.append((NO_BOUNDARY_MARK, BOUNDARY_MARK))
    return confusions
