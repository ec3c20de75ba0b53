"""The "student" mode, in which a student annotates their own items of one assignment.

In this mode, the sentence ID of a request or a response is the ID of an assignment item.
"""

import functools
from collections.abc import Sequence
from typing import ClassVar

from boltons.cacheutils import LRU

from db.classroom import assignments, submissions
from db.classroom.schema import Student
from db.classroom.submissions import AllocatedItem
from seqcore.annotation.constrained_decoding import (
    find_grapheme_spans,
    suggest_annotation,
    validate_annotation,
)
from seqcore.errors import InputError
from seqcore.i18n import _
from seqcore.models import blank
from seqcore.models.model import Model
from seqcore.models.pipeline import Pipeline
from seqcore.models.task import UPOS_TAGGING
from seqcore.text.annotations import NO_TAG, Annotation, TokenSpan, to_token_spans
from seqcore.text.sentence import is_chinese
from seqlab.server.editor_api import requests, responses, views
from seqlab.server.editor_api.handler import ActionMethod, ForbiddenError
from seqlab.server.editor_api.responses import EditorState
from seqlab.services import app_state, assignment_setup, base_models, project_management
from seqlab.services.accounts import Principal

# An assignment's model never changes, so all its students start from the same prediction.
_predictions_by_item = LRU(max_size=256)


def require_student(principal: Principal, expected_uid: str | None = None) -> Student:
    """Return the student that `principal` is, or raise `ForbiddenError`.

    If `expected_uid` is given, the student must have that UID.
    """
    student = principal.student
    if student is None or expected_uid not in {None, student.uid}:
        raise ForbiddenError(_("You are signed out. Join the class again to continue your work."))
    return student


@functools.cache
def _get_blank_model(language: str) -> Model:
    """Return the model for blind assignments. It splits at spaces or characters, with no tags."""
    segmenter = blank.blank_segmenter(base_models.LANGUAGES[language])
    return Pipeline(segmenter, blank.blank_tagger(UPOS_TAGGING.name, spaced=True))


class StudentHandler:
    """Serves a student's requests. `target_uid` is "<assignment UID>.<student UID>"."""

    def __init__(self, principal: Principal, target_uid: str) -> None:
        assignment_uid, _separator, student_uid = target_uid.partition(".")
        # A shared browser must not submit one student's unsent saves as the next student's.
        student = require_student(principal, student_uid)
        self.database = app_state.get_database()
        row = assignments.find_with_project(self.database, assignment_uid)
        if row is None:
            raise InputError(_("The teacher has deleted this assignment."))
        assignment, self.project = row
        if assignment.class_id != student.class_id:
            raise ForbiddenError(_("This assignment belongs to another class."))
        self.assignment = assignment
        self.items = assignment_setup.list_student_items(self.database, assignment, student)

    def open_item(self, request: requests.OpenRequest) -> EditorState:
        """Return the state for the requested item, or else for the first unsaved one."""
        index = self._find_index(request.sentence_id)
        if index is None:
            return self._build_state(self._select_next(None))
        return self._build_state(self.items[index])

    def open_previous(self, request: requests.PreviousRequest) -> EditorState:
        """Return the state for the item before the requested one, or else for the last item."""
        if not self.items:
            return self._build_state(None)
        index = self._find_index(request.sentence_id)
        previous_index = -1 if index is None else max(index - 1, 0)
        return self._build_state(self.items[previous_index])

    def skip_item(self, request: requests.SkipRequest) -> EditorState:
        """Return the state for the next unsaved item after the requested one."""
        return self._build_state(self._select_next(self._find_index(request.sentence_id)))

    def decode_item(self, request: requests.DecodeRequest) -> responses.DecodeResponse:
        """Return the best words of the requested item under `request.constraints`."""
        item = self.items[self._get_index(request.sentence_id)]
        words = self._decode_words(item, request.constraints)
        return responses.DecodeResponse(words=words, fixes=[])

    def submit_annotation(self, request: requests.SaveRequest) -> responses.SaveResponse:
        """Store `request.annotation` as a submission, and return the next unsaved item."""
        index = self._get_index(request.sentence_id)
        item = self.items[index]
        spans = to_token_spans(request.annotation)
        validate_annotation(item.text, spans)
        self._validate_tags(item, spans)
        submissions.submit_annotation(self.database, self.assignment, item, request.uid, spans)
        self.items[index] = item._replace(save_count=item.save_count + 1)
        return responses.SaveResponse(**dict(self._build_state(self._select_next(index))))

    ACTIONS: ClassVar[frozendict[str, ActionMethod]] = frozendict(
        open=open_item,
        previous=open_previous,
        skip=skip_item,
        decode=decode_item,
        save=submit_annotation,
    )

    def _find_index(self, item_id: int | None) -> int | None:
        return next((i for i, item in enumerate(self.items) if item.id == item_id), None)

    def _get_index(self, item_id: int) -> int:
        index = self._find_index(item_id)
        if index is None:
            raise InputError(_("Sentence {id} is not in your assignment.", id=item_id))
        return index

    def _select_next(self, current_index: int | None) -> AllocatedItem | None:
        start = 0 if current_index is None else current_index + 1
        rotated_items = self.items[start:] + self.items[:start]
        return next((item for item in rotated_items if not item.save_count), None)

    def _validate_tags(self, item: AllocatedItem, spans: Sequence[TokenSpan]) -> None:
        if any(span.form for span in spans):
            raise InputError(_("A submission cannot contain a multiword token."))
        unknown_tags = {span.tag for span in spans}
        unknown_tags -= {*project_management.get_tags(self.project), NO_TAG}
        if unknown_tags:  # The base model may have tags that the project does not list.
            unknown_tags -= set(self._load_model(item).components[-1].metadata.labels)
        if unknown_tags:
            tag = min(map(str, unknown_tags))
            raise InputError(_("The tag {tag!r} is not in this assignment’s tag set.", tag=tag))

    def _load_model(self, item: AllocatedItem) -> Model:
        if self.assignment.is_blind:
            return _get_blank_model(self.project.language)
        return assignment_setup.load_assignment_model(
            app_state.get_project_model(self.project), self.assignment, is_learned=item.is_learned
        )

    def _predict_words(self, item: AllocatedItem) -> list[responses.Word]:
        key = (self.assignment.uid, item.id)
        words: list[responses.Word] | None = _predictions_by_item.get(key)
        if words is None:
            words = self._decode_words(item, [])
            _predictions_by_item[key] = words
        return words

    def _decode_words(self, item: AllocatedItem, constraints: Annotation) -> list[responses.Word]:
        model = self._load_model(item)
        words = views.build_words(suggest_annotation(model, item.text, to_token_spans(constraints)))
        if self.assignment.is_blind:
            for word in words:
                word.confidence = None
                word.ranking = []
        return words

    def _build_state(self, item: AllocatedItem | None) -> EditorState:
        saved_count = sum(1 for other_item in self.items if other_item.save_count)
        waiting_count = len(self.items) - saved_count
        return EditorState(
            counts=responses.SentenceCounts(saved=saved_count, waiting=waiting_count),
            is_sequential=True,
            sentence=self._build_sentence(item) if item else None,
        )

    def _build_sentence(self, item: AllocatedItem) -> responses.EditorSentence:
        submission = None
        if item.save_count:
            submission = submissions.find_last_submission(self.database, item)
        if submission is None:
            words = self._predict_words(item)
        else:
            words = self._decode_words(item, submission.annotation)
            for word in words:
                word.constraint = "tag"
                word.is_unedited = True
        return responses.EditorSentence(
            id=item.id,
            text=item.text,
            is_chinese=is_chinese(item.text),
            graphemes=find_grapheme_spans(item.text),
            words=words,
            is_confirmed=submission is not None,
        )
