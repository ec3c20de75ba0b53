"""The dialogs that create, rename, archive and restore a class."""

import streamlit as st

from db.classroom.schema import SchoolClass
from seqcore.i18n import _
from seqlab.services import app_state, class_management
from seqlab.ui.classroom.menus import CLASS_PARAM
from seqlab.ui.errors import display_input_errors
from seqlab.ui.navigation import switch_view
from seqlab.ui.session import require_owner


def show_class_buttons(school_class: SchoolClass) -> None:
    """Draw the buttons that open the dialogs for a new class and for `school_class`."""
    if st.button(_("New class"), icon=":material/add:", type="tertiary"):
        st.dialog(_("New class"))(_show_create_form)()
    if st.button(_("Class settings"), icon=":material/settings:", type="tertiary"):
        st.dialog(_("Class settings"))(_show_settings)(school_class)


def _show_create_form() -> None:
    require_owner()  # a dialog reruns without the page's own check
    st.caption(_("Each class has its own students, join code, assignments and results."))
    with st.form("new-class", border=False):
        name = st.text_input(_("Name of the class"), key="new-class-name")
        if st.form_submit_button(_("Create the class"), type="primary"):
            with display_input_errors():
                school_class = class_management.create_class(app_state.get_database(), name)
                switch_view("students", **{CLASS_PARAM: school_class.uid})


def _show_settings(school_class: SchoolClass) -> None:
    require_owner()  # a dialog reruns without the page's own check
    database = app_state.get_database()
    with st.form(f"rename-{school_class.uid}", border=False):
        name = st.text_input(
            _("Name of the class"), school_class.name, key=f"class-name-{school_class.uid}"
        )
        if st.form_submit_button(_("Rename")):
            with display_input_errors():
                class_management.rename_class(database, school_class.id, name)
                st.rerun()
    st.caption(
        _(
            "Archiving closes joining and the open assignments, and deletes nothing. You keep the"
            " results, students keep their feedback, and you can restore the class later."
        )
    )
    label = _("Restore the class") if school_class.is_archived else _("Archive the class")
    if st.button(label):
        is_archived = not school_class.is_archived
        class_management.set_archived(database, school_class.id, is_archived=is_archived)
        st.rerun()


def show_archived_notice() -> None:
    """Explain why a view of an archived class has no controls."""
    st.info(_("This class is archived. To change it, restore it in Class settings."))
