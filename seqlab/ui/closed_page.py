"""What a user sees in place of a page that they may not open."""

import streamlit as st

from seqcore.i18n import _
from seqlab.server.auth import TEACHER_PATH, is_classroom
from seqlab.server.permissions import Audience, can_open_page, get_page_audience
from seqlab.ui.account import show_route_link
from seqlab.ui.session import get_current_user
lazy from db.classroom import assignments
lazy from seqlab.services import app_state
lazy from seqlab.services.accounts import Principal


def show_closed_page(page_name: str, title: str) -> None:
    """Draw `title`, and the reason why the current user may not open the page `page_name`."""
    user = get_current_user()
    if can_open_page(user, page_name):
        st.rerun()  # It opened during this run, perhaps too early for `watch_session` to notice.
    st.title(title, anchor=False)
    audience = get_page_audience(page_name)
    with st.container(key="closed-page"):
        st.info(_describe_refusal(user, audience))
        show_route_link(_("Go to the home page"), "/")
        if audience not in {Audience.MODEL_USERS, Audience.STUDENTS} and not user.is_owner:
            show_route_link(_("Sign in as the teacher or owner"), TEACHER_PATH)


def _describe_refusal(user: Principal, audience: Audience) -> str:
    if audience is Audience.MODEL_USERS and _has_blind_assignment(user):
        return _(
            "This page is closed during a blind assignment, because it shows the model’s"
            " predictions. It opens here as soon as the teacher allows it again."
        )
    if audience is Audience.MODEL_USERS:
        return _(
            "The teacher has closed this page, because it shows the model’s predictions."
            " It opens here as soon as the teacher allows it again."
        )
    if audience in {Audience.TEACHER, Audience.STUDENTS} and not is_classroom():
        command = "seqlab app --classroom"
        return _(
            "This page is for a class. To use it, start seqlab with `{command}`.", command=command
        )
    if audience is Audience.STUDENTS:
        return _("This page is for students. To see what they see, join in a private window.")
    if audience is Audience.SIGNED_IN_OWNER and user.is_owner:
        return _("You need no sign-in, because you are at the computer that runs seqlab.")
    if audience is Audience.EDITORS:
        return _(
            "Only the teacher or owner, and invited annotators, have access."
            " If you are an annotator, ask the owner for a new invitation link."
        )
    return _("Only the teacher, or the user of the computer that runs seqlab, has access.")


def _has_blind_assignment(user: Principal) -> bool:
    if user.student is None:
        return False
    class_assignments = assignments.list_assignments(
        app_state.get_database(), user.student.class_id
    )
    return any(
        assignment.is_blind and assignment.state == "open" for assignment in class_assignments
    )
