"""The Agreement section: inter-annotator agreement in a project's team."""

from collections.abc import Mapping, Sequence

import streamlit as st

from db.schema import Project
from seqcore.annotation.agreement_report import (
    PairAgreement,
    RatedText,
    measure_agreement,
    measure_pairs,
)
from seqcore.i18n import _
from seqlab.paths import STATIC_DIRECTORY
from seqlab.services import app_state, team_annotations
from seqlab.ui.classroom.agreement_report import format_coefficient, show_agreement
from seqlab.ui.score_table import show_score_table


def show_section(project: Project) -> None:
    """Draw the agreement on the sentences of `project` that several people have annotated."""
    database = app_state.get_database()
    st.caption(
        _(
            "How far the independent annotations of the team agree, including your own."
            " Adjudication does not change these figures."
        )
    )
    with st.spinner(_("Comparing the annotations"), show_time=True):
        sentences = team_annotations.list_sentences(database, project.id)
        texts = [RatedText(sentence.row.text, sentence.annotations) for sentence in sentences]
        report = measure_agreement(texts)
        pairs = measure_pairs(texts)
    if not report.sentence_count:
        st.info(_("Agreement needs a sentence that at least two people have annotated."))
        return
    st.html(STATIC_DIRECTORY / "score_table.css")
    show_agreement(report)
    _show_pair_table(pairs, team_annotations.get_rater_names(database, project.id))


def _show_pair_table(pairs: Sequence[PairAgreement], names: Mapping[int, str]) -> None:
    header = _("Pair of annotators"), _("Sentences"), _("Word F1"), _("Tag agreement")
    rows = [
        (
            " · ".join(names[rater] for rater in pair.raters),
            f"{pair.sentence_count:,}",
            format_coefficient(pair.word_f1),
            format_coefficient(pair.tag_agreement),
        )
        for pair in pairs
    ]
    show_score_table(_("Pair of annotators"), header, rows)
