"""The Progress view: how many edits the model's predictions have needed."""

from collections import Counter

import streamlit as st

from db.schema import Project
from seqcore import charts
from seqcore.i18n import _
from seqlab.services import app_state, progress
from seqlab.ui.figure import show_figure


def show_view(project: Project) -> None:
    """Draw the edit totals of `project`, the edits over time, and the most frequent corrections."""
    with st.spinner(_("Counting the edits")):
        efforts, confusions = progress.measure_progress(app_state.get_project_model(project))
    if not efforts:
        st.info(_("After you save some sentences, this view shows how the model improves."))
        return
    confusion_counts = Counter[str]()
    for (predicted, corrected), count in confusions.items():
        confusion_counts[_describe_confusion(predicted, corrected)] += count

    _show_totals(efforts)
    edit_column, confusion_column = st.columns([3, 2])
    with edit_column:
        show_figure(charts.plot_edits_over_time(efforts), "edits", project.uid)
    if confusion_counts:
        with confusion_column:
            figure = charts.plot_count_bars(_("Most frequent corrections"), confusion_counts)
            show_figure(figure, "confusions", project.uid)


def _show_totals(efforts: list[progress.Effort]) -> None:
    word_counts, edit_counts, frozen_edit_counts = zip(*efforts, strict=True)
    with st.container(horizontal=True):
        st.metric(_("Sentences saved"), f"{len(efforts):,}")
        st.metric(_("Words saved"), f"{sum(word_counts):,}")
        st.metric(_("Edits to the model’s predictions"), f"{sum(edit_counts):,}")
        st.metric(_("Edits needed without learning"), f"{sum(frozen_edit_counts):,}")


def _describe_confusion(predicted: str, corrected: str) -> str:
    """Return the chart label for a change from `predicted` to `corrected`: tags or boundaries."""
    if predicted == progress.BOUNDARY_MARK:
        return _("words joined")
    if predicted == progress.NO_BOUNDARY_MARK:
        return _("word split")
    return f"{predicted} → {corrected}"
