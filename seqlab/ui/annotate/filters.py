"""The filters that the sentence list and the concordance share."""

import streamlit as st

from db import annotators, sentence_search
from db.schema import Project
from db.sentence_search import SentenceFilter
from seqcore.i18n import _
from seqlab.services import app_state, metadata_summary
from seqlab.ui.statuses import choose_statuses

_FIELD_WIDTH = 200  # pixels


def choose_filter(project: Project) -> SentenceFilter:
    """Draw the filters by status, comment, conflict and metadata, and return their conditions."""
    with st.container(horizontal=True, vertical_alignment="center"):
        statuses = choose_statuses(
            label_visibility="collapsed", key="statuses", persist_state="session"
        )
        has_comment = st.toggle(_("Has a comment"), key="has-comment", persist_state="session")
        has_conflict = _choose_conflicts(project)
        field = _choose_field(project)
    is_workspace = annotators.find_by_workspace(app_state.get_database(), project.id) is not None
    return SentenceFilter(
        statuses=statuses,
        commented=has_comment,
        has_conflict=has_conflict,
        field=field,
        share_only=is_workspace,
    )


def _choose_field(project: Project) -> tuple[str, str] | None:
    """Draw the filter by metadata if `project` has any. Return the selected name and value."""
    values_by_name = metadata_summary.summarize_fields(app_state.get_database(), project)
    if not values_by_name:
        return None
    name = st.selectbox(
        _("Filter by metadata"),
        list(values_by_name),
        index=None,
        placeholder=_("Filter by metadata"),
        label_visibility="collapsed",
        width=_FIELD_WIDTH,
        key=f"field-name-{project.uid}",
        persist_state="session",
    )
    if name is None:
        return None
    value = st.selectbox(
        _("Value of the field"),
        values_by_name[name],
        index=None,
        placeholder=_("Value of the field"),
        label_visibility="collapsed",
        accept_new_options=True,  # only the most frequent values are listed
        filter_mode="contains",
        width=_FIELD_WIDTH,
        key=f"field-value-{project.uid}-{name}",
        persist_state="session",
    )
    return None if value is None else (name, value)


def _choose_conflicts(project: Project) -> bool:
    """Draw the filter for conflicts if `project` has any. Return whether it is selected."""
    conflict_count = sentence_search.count_conflicts(app_state.get_database(), project.id)
    if not conflict_count:
        return False
    return st.toggle(
        _("Conflicts ({count:,})", count=conflict_count),
        help=_("Two tabs saved these sentences differently. Open one to choose its annotation."),
        key="has-conflict",
        persist_state="session",
    )
