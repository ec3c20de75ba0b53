"""The titles of sentence statuses, and a filter by status."""

from typing import Any

import streamlit as st

from db.schema import StatusFilter
from seqcore.i18n import N_, _

STATUS_TITLES: frozendict[StatusFilter, str] = frozendict(
    {
        "new": N_("new"),
        "corrected": N_("corrected"),
        "accepted": N_("accepted"),
        "skipped": N_("skipped"),
        "flagged": N_("flagged"),
    }
)


def choose_statuses(**widget_options: Any) -> list[StatusFilter]:
    """Draw a pill for each status and for flags, and return the selected ones.

    `widget_options` are passed to `st.pills`.
    """
    labels = {status: _(title) for status, title in STATUS_TITLES.items()}
    return st.pills(
        _("Status"),
        list(labels),
        format_func=labels.__getitem__,
        selection_mode="multi",
        wrap=True,
        **widget_options,
    )
