"""The Class page, for the teacher: admit students, create assignments, and review the results."""

from collections.abc import Callable

import streamlit as st

from seqcore.i18n import N_, _
from seqlab import paths
from seqlab.ui.classroom import (
    adjudication,
    agreement,
    board,
    class_settings,
    gradebook,
    menus,
    new_assignment,
    problem_set_results,
    quiz_results,
    results,
    roster,
)
from seqlab.ui.navigation import View, choose_view
from seqlab.ui.query_params import QueryParams
from seqlab.ui.session import require_owner

# Each key is a value of the query parameter "view". The first is the default.
VIEWS: dict[str, View[Callable[..., None]]] = {
    "students": View(N_("Students"), roster.show_view),
    "set": View(N_("New assignment"), new_assignment.show_view),
    "board": View(N_("Board"), board.show_view),
    "quiz": View(N_("Quiz"), quiz_results.show_view),
    "agreement": View(N_("Agreement"), agreement.show_view),
    "adjudicate": View(N_("Adjudicate"), adjudication.show_view),
    "results": View(N_("Results"), results.show_view),
    "homework": View(N_("Homework"), problem_set_results.show_view),
    "gradebook": View(N_("Gradebook"), gradebook.show_view),
}
# These views take the selected assignment as their argument. The others take the class.
ASSIGNMENT_VIEWS = frozenset({"board", "agreement", "adjudicate", "results"})


def show_page() -> None:
    """Draw the menus of classes, views and assignments, then the selected view."""
    require_owner()
    st.html(paths.STATIC_DIRECTORY / "score_table.css")
    header = st.container(horizontal=True, vertical_alignment="center")
    with header:
        st.title(_("Class"), anchor=False, width="content")
        school_class = menus.choose_class()
        class_settings.show_class_buttons(school_class)
    view_name = choose_view(VIEWS, QueryParams())
    needs_assignment = view_name in ASSIGNMENT_VIEWS
    with header:
        st.space("stretch")
        assignment = menus.choose_assignment(school_class, is_visible=needs_assignment)
    if view_name != "set":
        new_assignment.reset_draft()
    if not needs_assignment:
        VIEWS[view_name].show(school_class)
    elif assignment:
        VIEWS[view_name].show(assignment)
    else:
        st.info(_("There are no assignments yet. Create one in the New assignment view."))


show_page()
