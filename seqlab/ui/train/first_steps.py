"""What the Train page shows for a project with no saved sentences: the steps to a first model."""

import streamlit as st

from db.schema import Project
from seqcore.i18n import _, ngettext


def show_first_steps(project: Project, waiting_count: int) -> None:
    """Draw the steps to a model for `project`, in which `waiting_count` sentences are unsaved."""
    st.header(_("Train a model on your own corrections"), anchor=False)
    add_column, correct_column, retrain_column = st.columns(3, border=True)
    with add_column:
        st.subheader(_("1. Add sentences"), anchor=False)
        if waiting_count:
            st.write(
                ngettext(
                    "{count:,} sentence is waiting in this project.",
                    "{count:,} sentences are waiting in this project.",
                    waiting_count,
                )
            )
        else:
            st.write(_("Start with the sample sentences, or import your own text."))
            show_annotate_link(project, _("Go to the Annotate page"))
    with correct_column:
        st.subheader(_("2. Correct and save"), anchor=False)
        st.write(_("Fix the words and tags that are wrong. The model learns each saved sentence."))
        if waiting_count:
            show_annotate_link(project, _("Go to the Annotate page"))
    with retrain_column:
        st.subheader(_("3. Retrain"), anchor=False)
        st.write(
            _(
                "After the first save, come back here to retrain the model, compare it with the"
                " base model, and download it."
            )
        )
    st.caption(_("If you have an annotated corpus already, choose “From a corpus” above."))


def show_annotate_link(project: Project, label: str) -> None:
    """Draw a link with the text `label` to the Annotate page of `project`."""
    st.page_link(
        "pages/annotate.py",
        label=label,
        query_params={"project": project.name},
        icon=":material/arrow_forward:",
    )
