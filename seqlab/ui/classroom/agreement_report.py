"""Display inter-annotator agreement, for a class or for a team."""

import streamlit as st

from seqcore.annotation.agreement_report import AgreementReport
from seqcore.i18n import _
from seqlab.ui.formatting import MISSING_VALUE
from seqlab.ui.score_table import show_score_table


def show_agreement(report: AgreementReport) -> None:
    """Draw the scores and the coefficients of `report`, with an explanation."""
    with st.container(horizontal=True):
        st.metric(_("Sentences with two or more annotations"), f"{report.sentence_count:,}")
        st.metric(_("Boundary F1"), format_coefficient(report.boundary_f1))
        st.metric(_("Word F1"), format_coefficient(report.word_f1))
    _show_coefficient_table(report)
    st.caption(
        _(
            "A value of 1 means full agreement. For κ and α, 0 is the agreement expected by chance."
            " F1 is pooled over all pairs of annotators, and Cohen’s κ is the mean over the pairs."
        )
    )


def format_coefficient(value: float | None) -> str:
    """Return `value` with three decimals, or a placeholder if it is None."""
    return MISSING_VALUE if value is None else f"{value:.3f}"


def _show_coefficient_table(report: AgreementReport) -> None:
    header = (
        _("Measure"),
        _("Word boundaries, at each gap between characters"),
        _("Tags, on identically segmented words"),
    )
    titles = _("Observed agreement"), _("Cohen’s κ"), _("Fleiss’s κ"), _("Krippendorff’s α")
    rows = [
        (title, format_coefficient(boundary_value), format_coefficient(tag_value))
        for title, boundary_value, tag_value in zip(
            titles, report.boundaries, report.tags, strict=True
        )
    ]
    show_score_table(_("Agreement"), header, rows)
