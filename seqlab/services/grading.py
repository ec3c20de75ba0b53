"""Score students' annotations, and the models that are trained on those annotations.

Each `entries` parameter is the result of `assignments.list_submissions` for one assignment.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from db import sentence_search
from db.classroom.assignments import ItemSubmissions
from db.classroom.schema import Assignment, Student
from seqcore import Learner, Sentence
from seqcore.annotation.agreement import score_annotations
from seqcore.online import report_keys
from seqcore.online.retraining import compare_models
from seqcore.text.annotations import NO_TAG, to_sentence
from seqlab.services.assignment_setup import get_complete_annotation
from seqlab.services.project_model import ProjectModel

_MAX_HELD_OUT_COUNT = 300
# How many of the project's sentences are read to find held-out ones with a complete annotation.
_MAX_SCANNED_COUNT = 5 * _MAX_HELD_OUT_COUNT


class StudentScores(NamedTuple):
    """Percentages. Each is None if there is nothing to score."""

    word_f1: float | None
    tag_accuracy: float | None  # over the correctly segmented words


_NO_SCORES = StudentScores(None, None)


class Grade(NamedTuple):
    """The result of one student in one assignment."""

    assigned_count: int  # sentences
    answered_count: int
    answered: StudentScores  # over the answered sentences
    overall: StudentScores  # over the assigned sentences, of which an unanswered one scores 0

    @property
    def percentages(self) -> tuple[float | None, ...]:
        """The scores in `answered`, followed by those in `overall`."""
        return *self.answered, *self.overall


def score_student(entries: Sequence[ItemSubmissions], student: Student) -> StudentScores:
    """Return the scores of `student` over the `entries` that have a submission and a key."""
    return _round_scores(_compute_exact_scores(entries, student))


def _compute_exact_scores(entries: Sequence[ItemSubmissions], student: Student) -> StudentScores:
    pairs = []
    for entry in entries:
        annotation = entry.annotations.get(student.id)
        answer_key = entry.item.answer_key
        if annotation and answer_key:
            pairs.append((annotation, answer_key))
    return StudentScores(*score_annotations(pairs))


def grade_student(
    assignment: Assignment, entries: Sequence[ItemSubmissions], student: Student
) -> Grade:
    """Return the grade of `student` in `assignment`. A sentence without a key is not scored."""
    assigned = [entry for entry in entries if student.id in entry.student_ids]
    if not assigned:
        return _grade_absent_student(assignment, entries, student)
    answered = [entry for entry in assigned if student.id in entry.annotations]
    scores = _compute_exact_scores(answered, student)
    overall = _scale_scores(scores, answered, assigned)
    return Grade(len(assigned), len(answered), _round_scores(scores), _round_scores(overall))


def _grade_absent_student(
    assignment: Assignment, entries: Sequence[ItemSubmissions], student: Student
) -> Grade:
    """Grade a student who never opened `assignment`, and so was allocated no item."""
    if student.has_joined_after(assignment.closed_at):
        return Grade(0, 0, _NO_SCORES, _NO_SCORES)
    overall = _scale_scores(_NO_SCORES, [], entries)
    return Grade(assignment.sentences_per_student, 0, _NO_SCORES, overall)


def _scale_scores(
    scores: StudentScores, answered: Sequence[ItemSubmissions], assigned: Sequence[ItemSubmissions]
) -> StudentScores:
    """Multiply each of `scores` by the fraction of its `assigned` sentences that are `answered`."""

    def scale_score(
        score: float | None, is_scored: Callable[[ItemSubmissions], bool]
    ) -> float | None:
        assigned_count = sum(map(is_scored, assigned))
        if not assigned_count:
            return None
        return (score or 0) * sum(map(is_scored, answered)) / assigned_count

    return StudentScores(
        scale_score(scores.word_f1, _has_key), scale_score(scores.tag_accuracy, _has_tagged_key)
    )


def _round_scores(scores: StudentScores) -> StudentScores:
    return StudentScores(*(None if score is None else round(score, 1) for score in scores))


def _has_key(entry: ItemSubmissions) -> bool:
    return bool(entry.item.answer_key)


def _has_tagged_key(entry: ItemSubmissions) -> bool:
    return any(tag not in {None, NO_TAG} for _start, _end, tag, *_ in entry.item.answer_key or ())


def evaluate_training_effect(
    project_model: ProjectModel, entries: Sequence[ItemSubmissions], student: Student | None
) -> dict[str, Any] | None:
    """Compare the base model before and after training on the annotations of `student`.

    If `student` is None, the training data is the annotations that the teacher approved. Return
    the report of `compare_models` on the training data, with a second report under "held_out" if
    the project has other annotated sentences. Return None if there is no training data.
    """
    training_sentences = []
    for entry in entries:
        annotation = entry.annotations.get(student.id) if student else entry.approved
        if annotation:
            training_sentences.append(to_sentence(entry.item.text, annotation))
    if not training_sentences:
        return None

    learner = Learner(project_model.base)
    learner.fit(training_sentences)
    models = {report_keys.BEFORE: project_model.base, report_keys.AFTER: learner}
    report = compare_models(models, training_sentences)
    training_texts = {sentence.text for sentence in training_sentences}
    held_out = _list_held_out(project_model, entries, training_texts)
    if held_out:
        report[report_keys.HELD_OUT] = compare_models(models, held_out)
    return report


def _list_held_out(
    project_model: ProjectModel, entries: Sequence[ItemSubmissions], training_texts: set[str]
) -> list[Sentence]:
    """Return the project's completely annotated sentences that are not in `training_texts`."""
    rows = sentence_search.search_sentences(
        project_model.database,
        project_model.project_id,
        sentence_search.SentenceFilter(),
        0,
        _MAX_SCANNED_COUNT,
    )
    annotations_by_text = {}
    for sentence, correction in rows:
        annotation = get_complete_annotation(sentence, correction)
        if annotation is not None:
            annotations_by_text[sentence.text] = annotation
    # Another class's adjudication can change the project's annotations of the same sentences.
    for entry in entries:
        annotations_by_text.pop(entry.item.text, None)
    for entry in entries:
        if entry.item.answer_key:
            annotations_by_text[entry.item.text] = entry.item.answer_key
    held_out = [
        to_sentence(text, annotation)
        for text, annotation in annotations_by_text.items()
        if text not in training_texts
    ]
    return held_out[:_MAX_HELD_OUT_COUNT]
