"""The Homework page, for a student: answer the problems of a set, and read their solutions."""

import streamlit as st

from db.classroom import homework
from db.classroom.homework_schema import ProblemSet
from db.classroom.schema import Student
from seqcore.i18n import _
from seqlab.course.problem_rendering import render_problems
from seqlab.services import app_state, problem_results, problem_sets
from seqlab.ui.classroom.student_work import choose_work
from seqlab.ui.errors import display_input_errors
from seqlab.ui.formatting import format_percentage
from seqlab.ui.homework import show_problems
from seqlab.ui.session import get_current_user


def show_problem_set(problem_set: ProblemSet, student: Student) -> None:
    """Draw the problems of `student`, or their solutions if `problem_set` is released."""
    handouts = problem_sets.get_handouts(app_state.get_database(), problem_set, student)
    target_uid = f"{problem_set.uid}.{student.uid}"
    if problem_set.state == "open":
        st.caption(
            _(
                "These numbers are your own. Your answers are saved as you type, and you can change"
                " them until the teacher closes the set."
            )
        )
    elif problem_set.state == "closed":
        st.info(_("The teacher has closed this problem set. Its solutions are not released yet."))
    elif student.has_joined_after(problem_set.closed_at):
        st.info(_("This problem set closed before you joined the class, so you have no score."))
        target_uid = ""
    else:
        score = format_percentage(problem_results.compute_score(handouts))
        message = _("Your score is {score}. Rewind a figure to follow its solution step by step.")
        st.info(message.format(score=score))
        target_uid = ""
    show_problems(render_problems(handouts, problem_set.state), problem_set.uid, target_uid)


def show_page() -> None:
    """Draw the selected problem set of the signed-in student."""
    student = get_current_user().student
    header = st.container(horizontal=True, vertical_alignment="center")
    header.title(_("Homework"), anchor=False, width="content")
    if not student:
        st.page_link("pages/assignments.py", label=_("Join the class to see its homework."))
        return
    sets = homework.list_problem_sets(app_state.get_database(), student.class_id)
    if not sets:
        st.info(_("There is no homework yet. This page updates when the teacher sets some."))
        return
    with header:
        problem_set = choose_work(_("Problem set"), "set", sets)
    show_problem_set(problem_set, student)


with display_input_errors():
    show_page()
