"""Review the approved answers that differ from an assignment's key, and apply or discard them."""

from collections.abc import Sequence

import streamlit as st

from db import projects
from db.classroom import assignments, roster
from db.classroom.schema import Assignment
from seqcore.i18n import _, ngettext
from seqcore.text.annotations import find_differences, to_sentence
from seqlab.services import answer_keys, app_state
from seqlab.services.answer_keys import GradeChange, KeyChange
from seqlab.ui.classroom.controls import REFRESH_INTERVAL_SECONDS
from seqlab.ui.classroom.score_labels import get_score_titles
from seqlab.ui.formatting import format_percentage
from seqlab.ui.score_table import show_score_table
from seqlab.ui.sentence_list import SentenceNote, show_sentences
from seqlab.ui.session import require_owner
from seqlab.ui.tag_guide import get_project_guide

_REQUEST_KEY = "review-key-changes"


def show_pending_changes(assignment: Assignment) -> None:
    """Draw a notice while `assignment` has pending changes of its key, and a dialog on request."""
    _show_live_notice(assignment)
    # The next rerun of the notice would close a dialog that the notice itself had opened.
    if st.session_state.pop(_REQUEST_KEY, None) == assignment.uid:
        entries = assignments.list_submissions(app_state.get_database(), assignment)
        students = roster.list_students(app_state.get_database(), assignment.class_id)
        open_dialog = st.dialog(_("Change the answer key?"), width="large")(_show_review)
        open_dialog(
            assignment,
            answer_keys.list_changes(entries),
            answer_keys.preview_changes(assignment, entries, students),
        )


@st.fragment(run_every=REFRESH_INTERVAL_SECONDS)
def _show_live_notice(assignment: Assignment) -> None:
    require_owner()  # a fragment reruns without the page's own check
    changes = answer_keys.list_changes(assignments.list_items(app_state.get_database(), assignment))
    if not changes:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        message = ngettext(
            "{count:,} approved answer is not in the answer key yet, so no score uses it.",
            "{count:,} approved answers are not in the answer key yet, so no score uses them.",
            len(changes),
        )
        st.warning(message)
        if st.button(_("Review the changes"), type="primary"):
            st.session_state[_REQUEST_KEY] = assignment.uid
            st.rerun()


def _show_review(
    assignment: Assignment, changes: Sequence[KeyChange], grade_changes: Sequence[GradeChange]
) -> None:
    require_owner()  # a dialog reruns without the page's own check
    database = app_state.get_database()
    _show_key_changes(assignment, changes)
    _show_grade_changes(grade_changes)
    if assignment.state == "released":
        st.warning(_("The feedback is released, so students will see their new scores."))
    with st.container(horizontal=True):
        if st.button(_("Change the key"), type="primary"):
            answer_keys.apply_changes(database, assignment, changes)
            st.rerun()
        tooltip = _("The sentences return to the Adjudicate view. The project keeps your saves.")
        if st.button(_("Discard these approvals"), help=tooltip):
            answer_keys.discard_changes(database, changes)
            st.rerun()
        if st.button(_("Cancel")):
            st.rerun()


def _show_key_changes(assignment: Assignment, changes: Sequence[KeyChange]) -> None:
    sentences = []
    notes = []
    for item_number, item, new_key in changes:
        spans = []
        if item.answer_key:
            differences = find_differences(item.answer_key, new_key)
            spans = [(difference.start, difference.end) for difference in differences]
            sentences.append(to_sentence(item.text, item.answer_key))
            notes.append(SentenceNote(_("{number}. current key", number=item_number), "", spans))
        sentences.append(to_sentence(item.text, new_key))
        notes.append(SentenceNote(_("{number}. new key", number=item_number), "", spans))
    project = projects.get_project(app_state.get_database(), assignment.project_id)
    show_sentences(sentences, get_project_guide(project), "key-changes", notes=notes)


def _show_grade_changes(grade_changes: Sequence[GradeChange]) -> None:
    if not grade_changes:
        st.write(_("No student’s scores change."))
        return
    summary = ngettext(
        "The scores of {count:,} student change, in this assignment only.",
        "The scores of {count:,} students change, in this assignment only.",
        len(grade_changes),
    )
    st.write(summary)
    rows = [
        [student.name, *map(_format_change, before.percentages, after.percentages, strict=True)]
        for student, before, after in grade_changes
    ]
    show_score_table(summary, [_("Student"), *get_score_titles()], rows)


def _format_change(before: float | None, after: float | None) -> str:
    if before == after:
        return format_percentage(before)
    return f"{format_percentage(before)} → {format_percentage(after)}"
