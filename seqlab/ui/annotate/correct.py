"""The Correct view: the editor, the order of its queue, and a form to add sentences."""

import streamlit as st

from db import annotators, sentences
from db.schema import Project
from seqcore.annotation import uncertainty_sampling
from seqcore.i18n import _
from seqcore.text.splitting import split_sentences
from seqlab.services import app_state, project_management
from seqlab.ui.annotate.samples import show_sample_offer
from seqlab.ui.editor import show_editor
from seqlab.ui.navigation import (
    NEXT_IN_QUEUE,
    get_editor_start,
    open_in_editor,
    queue_for_correction,
)
from seqlab.ui.paste_limit import check_paste_length


def show_view(project: Project) -> None:
    """Draw the editor for `project`, with its options below it."""
    database = app_state.get_database()
    is_workspace = annotators.find_by_workspace(database, project.id) is not None
    is_empty = sentences.find_previous(database, project.id, None) is None
    show_editor(project, get_editor_start(project), is_workspace=is_workspace)
    if is_empty and not is_workspace:
        show_sample_offer(project)
    _show_order_toggle(project)
    if project.guidelines:
        st.expander(_("Guidelines")).text(project.guidelines)
    if is_workspace:
        st.caption(
            _(
                "You annotate your own copy of the sentences, and your model learns only from you."
                " The project’s owner sees your annotations and comments when adjudicating."
            )
        )
    else:
        _show_add_form(project, is_expanded=is_empty)


def _show_order_toggle(project: Project) -> None:
    widget_key = f"order-{project.uid}"

    def save_order() -> None:
        project_management.update_project(
            app_state.get_database(), project, uncertainty_sampling=st.session_state[widget_key]
        )
        open_in_editor(project, NEXT_IN_QUEUE)

    st.session_state[widget_key] = project.uncertainty_sampling
    tooltip = _(
        "After each save, up to {size} waiting sentences are ranked by the model’s uncertainty."
        " The most confident candidates are replaced by later sentences,"
        " and near-duplicates are ranked last.",
        size=uncertainty_sampling.MAX_POOL_SIZE,
    )
    st.toggle(
        _("Most uncertain sentence first"), key=widget_key, on_change=save_order, help=tooltip
    )


def _show_add_form(project: Project, *, is_expanded: bool) -> None:
    with st.expander(_("Add sentences"), expanded=is_expanded), st.form("add", border=False):
        text = st.text_area(_("Text to correct"), key="text-to-add")
        is_line_mode = st.toggle(_("One sentence a line"), key="add-lines")
        is_submitted = st.form_submit_button(_("Add"))
        if is_submitted and text.strip() and check_paste_length(text):
            texts = [text[start:end] for start, end in split_sentences(text, lines=is_line_mode)]
            if queue_for_correction(project, texts):
                del st.session_state["text-to-add"]
                st.rerun()
