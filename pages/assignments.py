"""The Assignments page, for a student: annotate the allocated sentences, and read the feedback."""

import streamlit as st

from db import projects
from db.classroom import assignments
from db.classroom.schema import Assignment, Student
from seqcore.i18n import _
from seqlab.server.auth import JOIN_PATH
from seqlab.services import app_state
from seqlab.ui.account import show_route_link
from seqlab.ui.classroom.feedback import show_feedback
from seqlab.ui.classroom.menus import ASSIGNMENT_PARAM
from seqlab.ui.classroom.student_work import choose_work
from seqlab.ui.editor import show_editor
from seqlab.ui.session import get_current_user


def show_assignment(assignment: Assignment, student: Student) -> None:
    """Draw the editor or the feedback of `student`, depending on the state of `assignment`."""
    project = projects.get_project(app_state.get_database(), assignment.project_id)
    if assignment.state == "open":
        show_editor(project, mode="student", target_uid=f"{assignment.uid}.{student.uid}")
        if project.guidelines:
            st.expander(_("Guidelines")).text(project.guidelines)
    elif assignment.state == "closed":
        st.info(_("The teacher has closed this assignment."))
    else:
        show_feedback(project, assignment, student)


def show_page() -> None:
    """Draw the selected assignment for a student, or the link to join for a visitor."""
    student = get_current_user().student
    header = st.container(horizontal=True, vertical_alignment="center")
    header.title(_("Assignments"), anchor=False, width="content")
    if not student:
        st.write(_("Join the class with the code that your teacher shows."))
        with st.container(key="join-link"):
            show_route_link(_("Join the class"), JOIN_PATH)
        return

    newest_first = assignments.list_assignments(app_state.get_database(), student.class_id)
    with header:
        assignment = None
        if newest_first:
            assignment = choose_work(_("Assignment"), ASSIGNMENT_PARAM, newest_first)
        st.text(student.name)
    if assignment:
        show_assignment(assignment, student)
        return
    st.info(_("There are no assignments yet. This page updates when the teacher creates one."))
    # This is a student's home page, and a phone hides the other pages in a menu.
    st.page_link("pages/homework.py", label=_("Homework"), icon=":material/arrow_forward:")


show_page()
