"""The New assignment view: select a project's sentences, and create an assignment from them."""

import math
from collections.abc import Sequence

import streamlit as st

from db import sentence_search, sentences
from db.classroom import roster
from db.classroom.schema import SchoolClass
from db.schema import Correction, Project, StoredSentence, generate_uid
from seqcore import Sentence
from seqcore.i18n import _, ngettext
from seqlab.services import app_state, assignment_setup
from seqlab.ui.classroom.class_settings import show_archived_notice
from seqlab.ui.errors import display_input_errors
from seqlab.ui.navigation import switch_view
from seqlab.ui.project_menu import choose_project
from seqlab.ui.sentence_list import SentenceNote, show_sentences
from seqlab.ui.statuses import choose_statuses

_PREVIEW_SENTENCE_COUNT = 30
_DEFAULT_SENTENCE_COUNT = 10
_DEFAULT_STUDENTS_PER_SENTENCE = 3  # the smallest number that gives a majority
_MAX_SENTENCE_NUMBER = 10**7
_TITLE_KEY = "assignment-title"
_DRAFT_UID_KEY = "draft-assignment-uid"

type _Rows = Sequence[tuple[StoredSentence, Correction | None]]


def show_view(school_class: SchoolClass) -> None:
    """Draw the form for a new assignment, beside a preview of the selected sentences."""
    if school_class.is_archived:
        show_archived_notice()
        return
    form_column, preview_column = st.columns(2, gap="large")
    with form_column:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(_("Project"))
            project = choose_project()
        title = st.text_input(
            _("Title"), placeholder=_("Exercise"), key=_TITLE_KEY, persist_state="session"
        )
        first_number, rows = _choose_sentences(project)
    if not rows:
        preview_column.info(
            _("No sentence matches the filters. You can import sentences on the Annotate page.")
        )
        return
    with preview_column.container(height=480):
        _show_preview(rows, first_number)
    with form_column:
        _show_create_form(school_class.id, project, title or _("Exercise"), rows)


def reset_draft() -> None:
    """Let the form create another assignment. Until then, a second click creates nothing."""
    st.session_state.pop(_DRAFT_UID_KEY, None)


def _choose_sentences(project: Project) -> tuple[int, _Rows]:
    """Draw the filters. Return the 1-based number of the first selected match, and the rows."""
    with st.container(horizontal=True):
        first_number = st.number_input(
            _("First sentence"), 1, _MAX_SENTENCE_NUMBER, width=140, key="assignment-first-number"
        )
        sentence_count = st.number_input(
            _("Sentence count"),
            min_value=1,
            max_value=assignment_setup.MAX_ITEM_COUNT,
            value=_DEFAULT_SENTENCE_COUNT,
            width=140,
            key="assignment-sentence-count",
        )
        search_text = st.text_input(
            _("Only sentences that contain"), key="assignment-search", persist_state="session"
        )
    search_text = search_text[: sentences.MAX_SENTENCE_LENGTH].strip()
    sentence_filter = sentence_search.SentenceFilter(
        search_text, choose_statuses(key="assignment-statuses")
    )
    rows = sentence_search.search_sentences(
        app_state.get_database(), project.id, sentence_filter, first_number - 1, sentence_count
    )
    return first_number, rows


def _show_preview(rows: _Rows, first_number: int) -> None:
    preview = [
        Sentence(sentence.text, []) for sentence, _correction in rows[:_PREVIEW_SENTENCE_COUNT]
    ]
    notes = [SentenceNote(str(first_number + index)) for index in range(len(preview))]
    show_sentences(preview, {}, "assignment-preview", notes=notes)


def _show_create_form(class_id: int, project: Project, title: str, rows: _Rows) -> None:
    sentences_per_student = _choose_sentences_per_student(class_id, len(rows))
    is_blind = st.toggle(
        _("Blind: hide the model’s predictions from students"), key="assignment-blind"
    )
    with_gold = _choose_gold_usage(rows)
    uid = st.session_state.setdefault(_DRAFT_UID_KEY, generate_uid())
    if st.button(_("Create the assignment"), type="primary"):
        with display_input_errors():
            assignment = assignment_setup.create_assignment(
                app_state.get_project_model(project),
                class_id,
                title,
                rows,
                is_blind=is_blind,
                sentences_per_student=sentences_per_student,
                with_gold=with_gold,
                uid=uid,
            )
            del st.session_state[_TITLE_KEY]
            switch_view("board", assignment=assignment.uid)


def _choose_sentences_per_student(class_id: int, sentence_count: int) -> int | None:
    """Return how many of `sentence_count` sentences each student gets, or None for all."""
    if not st.toggle(_("Divide the sentences among the students"), key="assignment-divided"):
        return None
    student_count = max(len(roster.list_students(app_state.get_database(), class_id)), 1)
    default_count = math.ceil(_DEFAULT_STUDENTS_PER_SENTENCE * sentence_count / student_count)
    sentences_per_student = st.number_input(
        _("Sentences for each student"),
        min_value=1,
        max_value=sentence_count,
        value=min(default_count, sentence_count),
        width=200,
        key=f"assignment-share-{sentence_count}-{student_count}",
    )
    message = ngettext(
        "With {count:,} student, each sentence gets {average:.1f} answers on average.",
        "With {count:,} students, each sentence gets {average:.1f} answers on average.",
        student_count,
        average=sentences_per_student * student_count / sentence_count,
    )
    st.caption(message)
    return sentences_per_student


def _choose_gold_usage(rows: _Rows) -> bool:
    """Return whether the stored annotations in `rows` become the answer key."""
    annotated_count = sum(
        assignment_setup.get_complete_annotation(sentence, correction) is not None
        for sentence, correction in rows
    )
    if not annotated_count:
        return False
    label = ngettext(
        "Grade against the stored annotations ({count:,} sentence)",
        "Grade against the stored annotations ({count:,} sentences)",
        annotated_count,
    )
    return st.toggle(label, value=True, key="assignment-with-gold")
