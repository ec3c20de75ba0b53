"""The Homework view: create, close and release problem sets, and see which steps went wrong."""

import functools

import streamlit as st

from db.classroom import homework, roster
from db.classroom.homework_schema import ProblemSet
from db.classroom.schema import SchoolClass
from seqcore.i18n import _, ngettext
from seqlab.services import app_state, assignment_setup, class_export, problem_sets
from seqlab.services.problem_results import ProblemSummary, SetResults
from seqlab.ui.classroom import new_problem_set, problem_set_files
from seqlab.ui.classroom.controls import (
    REFRESH_INTERVAL_SECONDS,
    choose_name_visibility,
    show_state_switch,
)
from seqlab.ui.classroom.score_labels import format_coverage
from seqlab.ui.components import confirm_deletion
from seqlab.ui.formatting import format_percentage
from seqlab.ui.homework import ResultCard, show_result_cards
from seqlab.ui.navigation import switch_view
from seqlab.ui.score_table import show_score_table
from seqlab.ui.session import require_owner
from seqlab.ui.url_menus import resolve_selection, show_menu

_SET_PARAM = "set"
_NEW_SET = "new"  # a menu option in place of a uid
_CONFIRMATION_WIDTH = 320  # pixels


def show_view(school_class: SchoolClass) -> None:
    """Draw the selected problem set of `school_class`, or the form for a new one."""
    sets = homework.list_problem_sets(app_state.get_database(), school_class.id)
    titles = assignment_setup.format_titles(sets)
    if not school_class.is_archived:
        titles[_NEW_SET] = _("New problem set…")
    if not titles:
        st.info(_("This class has no problem sets."))
        return
    toolbar = st.container(horizontal=True, vertical_alignment="center")
    with toolbar:
        uid = resolve_selection(_SET_PARAM, f"set-of-{school_class.uid}", titles)
        show_menu(_("Problem set"), _SET_PARAM, titles, uid)
    if uid == _NEW_SET:
        new_uid = new_problem_set.show_form(school_class)
        if new_uid:
            switch_view("homework", set=new_uid)
        return

    [problem_set] = [problem_set for problem_set in sets if problem_set.uid == uid]
    with toolbar:
        _show_state_controls(problem_set, is_archived=school_class.is_archived)
        _show_file_controls(problem_set, len(sets) - sets.index(problem_set))
        show_names = choose_name_visibility()
    _show_live_results(problem_set, show_names=show_names)


def _show_state_controls(problem_set: ProblemSet, *, is_archived: bool) -> None:
    if problem_set.state == "released":
        st.badge(_("Solutions released"), color="green")
        return
    database = app_state.get_database()
    labels = {"open": _("Open"), "closed": _("Closed")}
    set_state = functools.partial(problem_sets.set_state, database, problem_set)
    show_state_switch(problem_set, labels, set_state, is_disabled=is_archived)
    confirmation = st.popover(_("Release"), key=f"release-{problem_set.uid}")
    with confirmation, st.container(width=_CONFIRMATION_WIDTH):
        st.text(
            _(
                "Each student will see their marks and the solutions of “{title}”. After that, the"
                " set cannot be opened again.",
                title=problem_set.title,
            )
        )
        st.button(
            _("Release the solutions"),
            key=f"release-{problem_set.uid}-confirm",
            type="primary",
            on_click=problem_sets.set_state,
            args=(database, problem_set, "released"),
        )


def _show_file_controls(problem_set: ProblemSet, set_number: int) -> None:
    database = app_state.get_database()

    def describe_deletion() -> str:
        return ngettext(
            "This deletes the problem set “{title}”, with {count:,} answer.",
            "This deletes the problem set “{title}”, with {count:,} answers.",
            SetResults(database, problem_set).count_answers().total(),
            title=problem_set.title,
        )

    class_stem = class_export.get_file_stem(database, problem_set.class_id)
    file_stem = f"{class_stem}-homework-{set_number}"
    students = roster.list_students(database, problem_set.class_id)
    problem_set_files.show_print_menu(problem_set, students, file_stem)
    problem_set_files.show_export_menu(problem_set, file_stem)
    if confirm_deletion(_("Delete"), describe_deletion, f"delete-{problem_set.uid}"):
        homework.delete_problem_set(database, problem_set.uid)
        st.rerun()


@st.fragment(run_every=REFRESH_INTERVAL_SECONDS)
def _show_live_results(problem_set: ProblemSet, *, show_names: bool) -> None:
    require_owner()  # a fragment reruns without the page's own check
    results = SetResults(app_state.get_database(), problem_set)
    st.caption(
        ngettext(
            "{started:,} of {count:,} student has started. A mistake spoils the later steps, so"
            " “First mistake” counts where each student first went wrong.",
            "{started:,} of {count:,} students have started. A mistake spoils the later steps, so"
            " “First mistake” counts where each student first went wrong.",
            len(results.students),
            started=len(results.count_answers()),
        )
    )
    cards = list(map(_create_card, results.summarize_problems()))
    header = _("Step"), _("Wrong"), _("First mistake"), _("No answer")
    show_result_cards(cards, header, counts_mistakes=True)
    if show_names:
        _show_scores(results)


def _create_card(summary: ProblemSummary) -> ResultCard:
    step = summary.hardest_step
    if step:
        caption = ngettext(
            "Most often wrong: {step}, for {wrong:,} of {count:,} student.",
            "Most often wrong: {step}, for {wrong:,} of {count:,} students.",
            summary.student_count,
            step=step.title,
            wrong=step.wrong_count,
        )
    else:
        caption = _("No answer is wrong.")
    return ResultCard(summary.title, caption, summary.student_count, summary.steps, step)


def _show_scores(results: SetResults) -> None:
    scores = results.compute_scores()
    coverage = results.compute_coverage()
    rows = [
        (
            student.name,
            format_percentage(scores[student.id]),
            format_coverage(*coverage[student.id]),
        )
        for student in results.students
    ]
    show_score_table(_("Students"), [_("Student"), _("Score"), _("Steps answered")], rows)
