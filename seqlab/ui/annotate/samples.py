"""Offer sample sentences to a project that has none."""

import streamlit as st

from db.schema import Project
from seqcore.i18n import N_, _
from seqcore.models.standards import STANDARDS
from seqlab.services import app_state, sample_sentences
from seqlab.ui.navigation import NEXT_IN_QUEUE, open_in_editor
from seqlab.ui.project_menu import select_project

# Each key is a language, and also the name of its default built-in project.
_BUTTON_LABELS = frozendict(zh=N_("Try Chinese samples"), en=N_("Try English samples"))


def show_sample_offer(project: Project) -> None:
    """Draw a button for the samples in the language of `project`, if there are any.

    A newcomer has not chosen a language yet, so a built-in project offers the other one too.
    """
    is_built_in = project.name in STANDARDS
    languages = [code for code in _BUTTON_LABELS if is_built_in or code == project.language]
    if not languages:
        return
    with st.container(border=True):
        st.markdown(
            _(
                "New here? Correct a few sample sentences, and watch the model learn from each"
                " save. You can remove the samples later, in the Import view."
            )
        )
        with st.container(horizontal=True):
            for language in languages:
                is_project_language = language == project.language
                st.button(
                    _(_BUTTON_LABELS[language]),
                    type="primary" if is_project_language else "secondary",
                    on_click=_open_samples,
                    args=[project.name if is_project_language else language],
                )


def _open_samples(project_name: str) -> None:
    project = app_state.get_project(project_name)
    sample_sentences.import_samples(app_state.get_database(), project)
    select_project(project.name)
    open_in_editor(project, NEXT_IN_QUEUE)
