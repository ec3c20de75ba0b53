"""The Results view: the students' scores, and the model trained on the approved answers."""

from collections.abc import Sequence

import streamlit as st

from db import projects
from db.classroom import assignments, roster
from db.classroom.assignments import ItemSubmissions
from db.classroom.schema import Assignment
from seqcore.i18n import _, ngettext
from seqcore.online import report_keys
from seqlab.services import app_state, class_export, gradebook, grading
from seqlab.ui import deletion_messages
from seqlab.ui.classroom.controls import choose_name_visibility, show_downloads, show_state_control
from seqlab.ui.classroom.key_review import show_pending_changes
from seqlab.ui.classroom.score_labels import format_coverage, get_score_titles
from seqlab.ui.components import confirm_deletion
from seqlab.ui.formatting import format_percentage
from seqlab.ui.navigation import switch_view
from seqlab.ui.score_table import show_score_table
from seqlab.ui.train.reports import show_comparison


def show_view(assignment: Assignment) -> None:
    """Draw the controls, the downloads and the scores of `assignment`."""
    database = app_state.get_database()
    entries = assignments.list_submissions(database, assignment)
    with st.container(horizontal=True, vertical_alignment="center"):
        show_state_control(assignment)
        show_downloads(
            class_export.get_file_stem(database, assignment.class_id, assignment),
            class_export.get_assignment_files(database, assignment),
        )
        answer_count = sum(len(entry.annotations) for entry in entries)
        description = deletion_messages.describe_assignment(assignment.title, answer_count)
        if confirm_deletion(_("Delete"), description, f"delete-{assignment.uid}"):
            assignments.delete_assignment(database, assignment)
            # On this view, Delete would now point at another assignment.
            switch_view("gradebook")
    show_pending_changes(assignment)
    _show_student_scores(assignment, entries)
    _show_class_model(assignment, entries)


def _show_student_scores(assignment: Assignment, entries: Sequence[ItemSubmissions]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header(_("Students"), anchor=False, width="content")
        show_names = choose_name_visibility()
    students = roster.list_students(app_state.get_database(), assignment.class_id)
    grades = [grading.grade_student(assignment, entries, student) for student in students]
    rows = [
        [
            student.name,
            format_coverage(grade.answered_count, grade.assigned_count),
            *map(format_percentage, grade.percentages),
        ]
        for student, grade in zip(students, grades, strict=True)
    ]
    header = [_("Student"), _("Sentences answered"), *get_score_titles()]
    if grades:
        show_score_table(_("Students"), header, rows if show_names else [], _format_totals(grades))
    key_summary = ngettext(
        "The answer key covers {covered:,} of {count:,} sentence.",
        "The answer key covers {covered:,} of {count:,} sentences.",
        len(entries),
        covered=sum(1 for entry in entries if entry.item.answer_key),
    )
    explanation = _("In a score over all assigned sentences, an unanswered one counts as 0.")
    st.caption(f"{key_summary} {explanation}")


def _format_totals(grades: Sequence[grading.Grade]) -> list[str]:
    coverage = format_coverage(
        sum(grade.answered_count for grade in grades), sum(grade.assigned_count for grade in grades)
    )
    score_columns = zip(*(grade.percentages for grade in grades), strict=True)
    means = map(gradebook.compute_mean, score_columns)
    return [_("Whole class"), coverage, *map(format_percentage, means)]


def _show_class_model(assignment: Assignment, entries: Sequence[ItemSubmissions]) -> None:
    st.header(_("The class’s model"), anchor=False)
    project = projects.get_project(app_state.get_database(), assignment.project_id)
    report = grading.evaluate_training_effect(app_state.get_project_model(project), entries, None)
    if report is None:
        st.caption(_("The model learns from the answers that you approve in the Adjudicate view."))
        return
    model_titles = {
        report_keys.BEFORE: _("Before training"),
        report_keys.AFTER: _("After training"),
    }
    no_held_out_message = _("The project has no other annotated sentence to evaluate the model on.")
    show_comparison(project, "class-model", report, model_titles, model_titles, no_held_out_message)
    st.page_link(
        "pages/train.py",
        label=_("Retrain or download the model"),
        query_params={"project": project.name},
        icon=":material/arrow_forward:",
    )
