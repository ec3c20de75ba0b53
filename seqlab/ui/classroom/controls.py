"""The controls that several views of the Class page share."""

import functools
from collections.abc import Callable, Mapping

import streamlit as st

from db.classroom import assignments, classes
from db.classroom.homework_schema import ProblemSet
from db.classroom.schema import Assignment, AssignmentItem, AssignmentState
from seqcore.i18n import _
from seqlab.services import app_state
from seqlab.ui.downloads import show_download
from seqlab.ui.errors import display_input_errors

REFRESH_INTERVAL_SECONDS = 2  # of the views that follow the students' activity
_MAX_LABEL_LENGTH = 80  # characters of a sentence in a menu


def show_state_control(assignment: Assignment) -> None:
    """Draw the control that opens, closes or releases `assignment`."""
    database = app_state.get_database()
    labels = {"open": _("Open"), "closed": _("Closed"), "released": _("Feedback released")}
    show_state_switch(
        assignment,
        labels,
        functools.partial(assignments.set_state, database, assignment),
        is_disabled=classes.get_class(database, assignment.class_id).is_archived,
    )


def show_state_switch(
    work: Assignment | ProblemSet,
    labels: Mapping[str, str],
    set_state: Callable[[AssignmentState], None],
    *,
    is_disabled: bool,
) -> None:
    """Draw the state of `work` among `labels`, and pass a newly selected state to `set_state`."""
    widget_key = f"state-{work.uid}"

    def save_state() -> None:
        with display_input_errors():  # another tab may have archived the class
            set_state(st.session_state[widget_key])

    st.session_state[widget_key] = work.state
    st.segmented_control(
        _("Status"),
        list(labels),
        format_func=labels.__getitem__,
        required=True,
        label_visibility="collapsed",
        key=widget_key,
        on_change=save_state,
        disabled=is_disabled,
    )


def show_downloads(file_stem: str, files: Mapping[str, Callable[[], str | bytes]]) -> None:
    """Draw a button for each of `files`, whose keys complete `file_stem` to a file name."""
    for suffix, create_content in files.items():
        show_download(suffix, create_content, f"{file_stem}-{suffix}")


def format_item_label(item_number: int, item: AssignmentItem) -> str:
    """Return the label of `item` in a menu, where it has the 1-based `item_number`."""
    return f"{item_number}. {item.text[:_MAX_LABEL_LENGTH]}"


def choose_name_visibility() -> bool:
    """Draw a toggle, and return whether to show students' names. The page may be on a projector."""
    return st.toggle(_("Show names"), key="show-names", persist_state="session")
