"""The menus of classes and assignments."""

import streamlit as st

from db.classroom import assignments, classes
from db.classroom.schema import Assignment, SchoolClass
from seqcore.i18n import _
from seqlab.services import app_state, assignment_setup
from seqlab.ui.url_menus import resolve_selection, show_menu

CLASS_PARAM = "class"
ASSIGNMENT_PARAM = "assignment"


def choose_class() -> SchoolClass:
    """Draw the menu of classes, and return the selected one. The default is the newest."""
    database = app_state.get_database()
    newest_first = reversed(classes.list_classes(database))
    options = {
        option.uid: option for option in sorted(newest_first, key=lambda other: other.is_archived)
    }
    # A link may name only an assignment.
    linked = assignments.find_assignment(database, st.query_params.get(ASSIGNMENT_PARAM, ""))
    if linked:
        st.session_state[CLASS_PARAM] = classes.get_class(database, linked.class_id).uid
    uid = resolve_selection(CLASS_PARAM, CLASS_PARAM, options)
    labels = {
        option.uid: _("{name} (archived)", name=option.name) if option.is_archived else option.name
        for option in options.values()
    }
    show_menu(_("Selected class"), CLASS_PARAM, labels, uid)
    return options[uid]


def choose_assignment(school_class: SchoolClass, *, is_visible: bool) -> Assignment | None:
    """Return the selected assignment of `school_class`, or None if the class has none.

    The menu is drawn only if `is_visible`. The default is the newest assignment.
    """
    newest_first = assignments.list_assignments(app_state.get_database(), school_class.id)
    if not newest_first:
        return None
    options = {assignment.uid: assignment for assignment in newest_first}
    uid = resolve_selection(ASSIGNMENT_PARAM, f"assignment-of-{school_class.uid}", options)
    if is_visible:
        titles = assignment_setup.format_titles(newest_first)
        show_menu(_("Assignment"), ASSIGNMENT_PARAM, titles, uid)
    return options[uid]
