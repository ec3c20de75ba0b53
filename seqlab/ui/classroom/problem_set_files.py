"""The downloads of a problem set: sheets to print, and the marks."""

from collections.abc import Callable, Sequence

import streamlit as st

from db.classroom.homework_schema import Handout, ProblemSet
from db.classroom.schema import Student
from seqcore.formats.tables import to_csv
from seqcore.i18n import _
from seqlab.course.problem_rendering import render_sheets
from seqlab.services import app_state, class_export, problem_sets
from seqlab.services.problem_results import SetResults
from seqlab.ui.choices import bind_choice
from seqlab.ui.classroom.controls import show_downloads
from seqlab.ui.downloads import show_download

_MENU_WIDTH = 320  # pixels
# Menu options in place of a student's id.
_SAMPLE = 0
_ALL_STUDENTS = -1


def show_print_menu(problem_set: ProblemSet, students: Sequence[Student], file_stem: str) -> None:
    """Draw the download of the sheets of `problem_set`, for any of `students` or for a sample.

    The file's name starts with `file_stem`.
    """
    labels = {_SAMPLE: _("A sample, with no student’s numbers")}
    if students:
        labels[_ALL_STUDENTS] = _("Every student")
    labels |= {student.id: student.name for student in students}
    with st.popover(_("Print"), icon=":material/print:"), st.container(width=_MENU_WIDTH):
        selection = st.selectbox(
            _("Sheet for"),
            labels,
            format_func=labels.__getitem__,
            **bind_choice("sheet-recipient", labels),
        )
        recipients = [student for student in students if selection in {student.id, _ALL_STUDENTS}]

        def render_document() -> str:
            return render_sheets(problem_set.title, _list_handouts(problem_set, recipients))

        suffixes = {_SAMPLE: "sample", _ALL_STUDENTS: "all"}
        file_name = f"{file_stem}-sheet-{suffixes.get(selection, selection)}.html"
        st.caption(
            _("Open the file in a browser, and print it. The solutions start on a new page.")
        )
        show_download(_("Download the sheet"), render_document, file_name)


def _list_handouts(
    problem_set: ProblemSet, students: Sequence[Student]
) -> list[tuple[str, Sequence[Handout]]]:
    if not students:
        return [(_("Sample"), problem_sets.generate_handouts(problem_set, None))]
    database = app_state.get_database()
    return [
        (student.name, problem_sets.get_handouts(database, problem_set, student))
        for student in students
    ]


def show_export_menu(problem_set: ProblemSet, file_stem: str) -> None:
    """Draw the downloads of the marks of `problem_set`, whose names start with `file_stem`."""

    def load_results() -> SetResults:
        return SetResults(app_state.get_database(), problem_set)

    def build_workbook() -> bytes:
        results = load_results()
        tables = {"students": results.iter_score_rows(), "answers": results.iter_answer_rows()}
        return class_export.build_workbook(tables)

    builders: dict[str, Callable[[], str | bytes]] = {
        "students.csv": lambda: to_csv(load_results().iter_score_rows()),
        "answers.csv": lambda: to_csv(load_results().iter_answer_rows()),
        "results.xlsx": build_workbook,
    }
    with st.popover(_("Export"), icon=":material/download:"):
        show_downloads(file_stem, builders)
