"""The Adjudicate section: the owner decides on one annotation for each sentence of the team."""

import functools
from collections.abc import Sequence

import streamlit as st

from db.schema import Project
from seqcore.i18n import _, ngettext
from seqlab.server.editor_api import review
from seqlab.services import app_state, shares, team_adjudication, team_annotations
from seqlab.services.accounts import get_owner_name
from seqlab.services.team_annotations import OWNER_RATER, TeamSentence
from seqlab.ui.editor import show_editor
from seqlab.ui.errors import display_input_errors
from seqlab.ui.navigation import NEXT_IN_QUEUE, create_editor_start

_START_KEY = "review-start"


def show_section(project: Project) -> None:
    """Draw the editor on the sentences of `project`, with the annotations of its team."""
    sentences = team_annotations.list_sentences(app_state.get_database(), project.id)
    if not sentences:
        st.info(_("There is nothing to adjudicate until a colleague has annotated a sentence."))
        return
    _show_held_back(project, [sentence for sentence in sentences if not sentence.is_reviewable])
    review.prepare_queue(project, sentences)
    show_editor(project, st.session_state.get(_START_KEY), mode="review")
    st.caption(
        _(
            "The most disputed sentences come first, each prefilled with the majority’s words."
            " The bar under a word shows the fraction of annotators who gave that word and tag."
            " Outlined words differ between the annotators."
            " The project’s model learns what you approve, and everyone’s own annotation is kept."
        )
    )
    if any(sentence.consensus and not sentence.pending_raters for sentence in sentences):
        _show_accept_button(project)


def _reopen_editor() -> None:
    st.session_state[_START_KEY] = create_editor_start(NEXT_IN_QUEUE)


def _show_held_back(project: Project, sentences: Sequence[TeamSentence]) -> None:
    """Say why `sentences` are not in the editor's queue."""
    owner_count = sum(OWNER_RATER in sentence.pending_raters for sentence in sentences)
    if owner_count:
        message = ngettext(
            "{count:,} sentence is hidden until you have annotated it, in the Correct view.",
            "{count:,} sentences are hidden until you have annotated them, in the Correct view.",
            owner_count,
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(message)
            st.button(
                _("Adjudicate without annotating"),
                help=_("Gives your share to the others. You can take it back under Annotators."),
                on_click=functools.partial(_remove_owner_share, project),
            )
    if len(sentences) > owner_count:
        message = ngettext(
            "{count:,} sentence is still waiting for another annotator.",
            "{count:,} sentences are still waiting for another annotator.",
            len(sentences) - owner_count,
        )
        st.caption(message)


def _remove_owner_share(project: Project) -> None:
    database = app_state.get_database()
    shares.set_division(database, project.id, project.overlap_percent, owner_has_share=False)
    _reopen_editor()


def _show_accept_button(project: Project) -> None:
    # The label has no count, which each approval in the editor would make stale.
    tooltip = _(
        "Approves each sentence that all of its annotators have finished without disagreeing,"
        " including the sentences with one annotator. You can undo this."
    )
    if st.button(_("Approve all undisputed sentences"), help=tooltip):
        with display_input_errors():
            st.session_state["approved-count"] = team_adjudication.accept_undisputed(
                app_state.get_database(), project.id, get_owner_name()
            )
            _reopen_editor()
            st.rerun()
    approved_count = st.session_state.pop("approved-count", None)
    if approved_count is not None:
        st.success(
            ngettext(
                "Approved {count:,} sentence.", "Approved {count:,} sentences.", approved_count
            )
        )
