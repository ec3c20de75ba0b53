"""The menu of work on a student's Assignments and Homework pages."""

from collections.abc import Sequence

import streamlit as st

from db.classroom.homework_schema import ProblemSet
from db.classroom.schema import Assignment
from seqcore.i18n import _
from seqlab.services.assignment_setup import format_titles
from seqlab.ui.url_menus import resolve_selection, show_menu


def choose_work[Work: (Assignment, ProblemSet)](
    label: str, param: str, newest_first: Sequence[Work]
) -> Work:
    """Draw the menu `label` of `newest_first`, bound to `param`, and return the selected work.

    New work does not replace the work that is being answered. A button leads to it instead.
    """
    work_by_uid = {work.uid: work for work in newest_first}
    uid = resolve_selection(param, f"selected-{param}", work_by_uid)
    show_menu(label, param, format_titles(newest_first), uid)
    newest = newest_first[0]
    if newest.uid != uid and newest.state == "open":
        st.button(
            _("Go to the newest"),
            key="newest-work",
            type="primary",
            icon=":material/arrow_forward:",
            on_click=st.query_params.update,
            args=[{param: newest.uid}],
        )
    return work_by_uid[uid]
