"""The Annotators section: add, invite and remove annotators, and follow their progress."""

import functools

import streamlit as st

from db import annotators
from db.schema import Annotator, Project
from seqcore.i18n import _, ngettext
from seqlab.services import accounts, app_state, shares, teams
from seqlab.services.shares import ShareProgress
from seqlab.ui.components import confirm_deletion
from seqlab.ui.errors import display_input_errors
from seqlab.ui.invitations import show_invitation
from seqlab.ui.team import file_import

_NAME_WIDTH = 200  # pixels
_FORM_VERSION_KEY = "annotator-form-version"


def show_section(project: Project) -> None:
    """Draw the team of `project`, beside the forms that change it."""
    st.caption(
        _(
            "Invite colleagues to annotate this project. Each works in the editor on their own copy"
            " of the sentences, and sees no one else’s annotations. You annotate in the Correct"
            " view."
        )
    )
    team = annotators.list_annotators(app_state.get_database(), project.id)
    team_column, form_column = st.columns([3, 2], gap="large")
    with team_column:
        _show_add_form(project)
        if team:
            with st.container(border=True):
                progress = shares.measure_share(app_state.get_database(), project.id)
                if not project.owner_has_share:
                    progress = progress._replace(pending_count=0)
                _show_progress(teams.get_owner_label(), progress)
        for annotator in team:
            with st.container(border=True, key=f"member-{annotator.id}"):
                _show_annotator(annotator)
    with form_column:
        _show_division_form(project)
        file_import.show_form(project)


def _show_add_form(project: Project) -> None:
    # A new key empties the field, which keeps its text if the name is refused.
    version = st.session_state.setdefault(_FORM_VERSION_KEY, 0)
    form = st.form("add-annotator", border=False)
    with form.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            _("Annotator’s name"), key=f"annotator-name-{version}", persist_state="session"
        )
        is_submitted = st.form_submit_button(_("Add the annotator"), type="primary")
    if is_submitted and name.strip():
        with display_input_errors():
            teams.add_annotator(app_state.get_database(), project, name)
            st.session_state[_FORM_VERSION_KEY] += 1
            st.rerun()


def _show_progress(name: str, progress: ShareProgress) -> None:
    total_count = progress.done_count + progress.pending_count
    summary = ngettext(
        "{confirmed:,} of {count:,} sentence done",
        "{confirmed:,} of {count:,} sentences done",
        total_count,
        confirmed=progress.done_count,
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(name, width=_NAME_WIDTH)
        st.progress(progress.done_count / max(total_count, 1), summary)


def _show_annotator(annotator: Annotator) -> None:
    database = app_state.get_database()
    progress = shares.measure_share(database, annotator.workspace_id)
    _show_progress(annotator.name, progress)
    if annotator.has_share:
        show_invitation(annotator)
    with st.container(horizontal=True, vertical_alignment="center"):
        if annotator.has_share:
            st.button(
                _("Remove from the team"),
                key=f"remove-annotator-{annotator.id}",
                help=_("Their annotations stay. The others share their remaining sentences."),
                on_click=_remove_annotator,
                args=[annotator],
                type="tertiary",
                icon=":material/person_remove:",
            )
            return
        st.caption(_("Has no access and no share. Their annotations still count."), width="content")
        st.button(
            _("Add to the team"),
            key=f"restore-annotator-{annotator.id}",
            on_click=functools.partial(teams.set_membership, database, annotator, is_member=True),
        )
        description = ngettext(
            "This permanently deletes the annotator “{name}”, with {count:,} annotated sentence."
            " Adjudicated sentences are kept.",
            "This permanently deletes the annotator “{name}”, with {count:,} annotated sentences."
            " Adjudicated sentences are kept.",
            progress.done_count,
            name=annotator.name,
        )
        key = f"delete-annotator-{annotator.workspace_id}-{annotator.created_at.timestamp()}"
        if confirm_deletion(_("Delete"), description, key):
            app_state.delete_annotator(annotator)
            st.rerun()


def _remove_annotator(annotator: Annotator) -> None:
    database = app_state.get_database()
    teams.set_membership(database, annotator, is_member=False)
    accounts.sign_out_annotator(database, annotator.id)


def _show_division_form(project: Project) -> None:
    key_suffix = f"{project.uid}-{project.overlap_percent}-{project.owner_has_share}"
    with st.form(f"division-{project.uid}"):
        overlap_percent = st.number_input(
            _("Overlap, in percent"),
            0,
            shares.FULL_OVERLAP_PERCENT,
            project.overlap_percent,
            10,
            key=f"overlap-{key_suffix}",
        )
        st.caption(
            _(
                "Everyone annotates this part of the sentences. Each other sentence goes to one"
                " person. With 100, everyone annotates all sentences."
            )
        )
        owner_has_share = st.checkbox(
            _("I annotate a share too"), project.owner_has_share, key=f"owner-share-{key_suffix}"
        )
        if st.form_submit_button(_("Divide the sentences")):
            shares.set_division(
                app_state.get_database(),
                project.id,
                overlap_percent,
                owner_has_share=owner_has_share,
            )
            st.session_state["sentences-divided"] = True
            st.rerun()
        if st.session_state.pop("sentences-divided", False):
            st.success(_("The sentences are divided. Saved work stays with its annotator."))
