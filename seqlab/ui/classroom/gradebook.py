"""The Gradebook view: every student's overall score in every piece of work of a class."""

from collections.abc import Sequence

import streamlit as st

from db.classroom import roster
from db.classroom.schema import SchoolClass, Student
from seqcore.i18n import _
from seqlab.services import app_state, class_export, gradebook
from seqlab.services.gradebook import GradebookColumn
from seqlab.ui.classroom.controls import choose_name_visibility, show_downloads
from seqlab.ui.classroom.score_labels import format_coverage
from seqlab.ui.formatting import format_percentage
from seqlab.ui.query_params import QueryParams
from seqlab.ui.score_table import show_score_table


def show_view(school_class: SchoolClass) -> None:
    """Draw the controls, the downloads and the table of the gradebook of `school_class`."""
    database = app_state.get_database()
    st.caption(
        _(
            "Each score covers all that was assigned, so an unanswered sentence or step counts as"
            " 0. The answered part follows in brackets. A dash means that there is nothing to"
            " score."
        )
    )
    controls = st.container(horizontal=True, vertical_alignment="center")
    with controls:
        measure = _choose_measure()
        show_names = choose_name_visibility()
    columns = gradebook.list_columns(database, school_class.id, measure)
    if not columns:
        st.info(_("There are no assignments yet. Create one in the New assignment view."))
        return
    with controls:
        show_downloads(
            class_export.get_file_stem(database, school_class.id),
            class_export.get_gradebook_files(database, school_class.id, measure),
        )
    _show_table(columns, roster.list_students(database, school_class.id), show_names=show_names)


def _choose_measure() -> gradebook.Measure:
    labels = dict(zip(gradebook.MEASURES, [_("Word F1"), _("Tag accuracy")], strict=True))
    measure: gradebook.Measure = st.segmented_control(
        _("Score"),
        gradebook.MEASURES,
        format_func=labels.__getitem__,
        required=True,
        label_visibility="collapsed",
        **QueryParams().bind_widget("measure", gradebook.MEASURES[0], gradebook.MEASURES),
    )
    return measure


def _show_table(
    columns: Sequence[GradebookColumn], students: Sequence[Student], *, show_names: bool
) -> None:
    header = [_("Student"), *(column.title for column in columns), _("Mean")]
    rows = []
    score_rows = [gradebook.list_scores(columns, student) for student in students]
    for student, scores in zip(students, score_rows, strict=True):
        cells = [_format_cell(column, student) for column in columns]
        rows.append([student.name, *cells, format_percentage(scores[-1])])
    means = [
        gradebook.compute_mean(scores[index] for scores in score_rows)
        for index in range(len(columns) + 1)
    ]
    footer = [_("Class mean"), *map(format_percentage, means)]
    show_score_table(_("Gradebook"), header, rows if show_names else [], footer)
    if not show_names:
        st.caption(_("Turn on Show names to see each student’s scores."))


def _format_cell(column: GradebookColumn, student: Student) -> str:
    score = format_percentage(column.get_score(student))
    answered_count, assigned_count = column.coverage.get(student.id, (0, 0))
    if not assigned_count:
        return score
    return f"{score} ({format_coverage(answered_count, assigned_count)})"
