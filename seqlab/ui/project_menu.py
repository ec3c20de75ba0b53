"""The menu of projects. The selection persists across pages and reloads."""

import streamlit as st

from db import projects
from db.schema import Project
from seqcore.i18n import _
from seqcore.models.standards import STANDARDS
from seqlab.services import app_state
from seqlab.ui.query_params import PROJECT_PARAM
from seqlab.ui.url_menus import resolve_selection, show_menu


def get_builtin_labels() -> dict[str, str]:
    """Return the translated title of each built-in project, by its name."""
    return {name: _(standard.title) for name, standard in STANDARDS.items()}


def get_project_labels() -> dict[str, str]:
    """Return a menu label for each project name: the built-in projects, then the custom ones."""
    labels = get_builtin_labels()
    for project in projects.list_projects(app_state.get_database()):
        if project.name in labels:
            continue
        # Streamlit identifies an option by its label, so a project called "English" needs a suffix.
        is_duplicate = project.name in labels.values()
        labels[project.name] = f"{project.name} " if is_duplicate else project.name
    return labels


def choose_project() -> Project:
    """Draw the menu of projects, and return the selected project."""
    labels = get_project_labels()
    name = resolve_selection(PROJECT_PARAM, "project", [_get_default_name(), *labels])
    show_menu(_("Project"), PROJECT_PARAM, labels, name)
    return app_state.get_project(name)


def _get_default_name() -> str:
    last_used = projects.find_last_used(app_state.get_database())
    return last_used.name if last_used else next(iter(STANDARDS))


def select_project(name: str) -> None:
    """Select the project `name`: in the URL for a reload, and in the session for other pages."""
    st.query_params[PROJECT_PARAM] = name
    st.session_state["project"] = name
