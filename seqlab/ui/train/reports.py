"""Reports that compare models: their scores, and the sentences on which they differ."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from db.schema import Project, Version
from seqcore.i18n import _, ngettext
from seqcore.online import report_keys
from seqcore.text.annotations import to_sentence
from seqlab.services import app_state, retraining
from seqlab.ui.errors import display_input_errors
from seqlab.ui.sentence_list import SentenceNote, show_sentences
from seqlab.ui.tag_guide import get_project_guide


def get_version_title(version_number: int) -> str:
    """Return the display name of the version `version_number`."""
    return _("Version {number}", number=version_number)


def activate_and_rerun(project: Project, version_number: int) -> None:
    """Activate the version `version_number` of `project`, and draw the page again."""
    with display_input_errors():
        retraining.activate_version(app_state.get_project_model(project), version_number)
        st.rerun()


def show_report(project: Project, version: Version, *, is_newest: bool) -> None:
    """Draw the report of the retraining that produced `version` of `project`.

    If `version` `is_newest` and was not activated, offer to activate it.
    """
    report = version.report or {}
    st.header(
        _("Before and after retraining: version {number}", number=version.number), anchor=False
    )
    if report.get(report_keys.IS_WORSE) and is_newest and project.version != version.number:
        st.warning(
            _("The new version needs more edits on held-out sentences, so it was not activated.")
        )
        if st.button(_("Use the new version anyway"), key=f"use-anyway-{version.number}"):
            activate_and_rerun(project, version.number)
    elif report_keys.IS_BETTER in report:
        st.write(retraining.describe_trial(report))
    titles = {
        report_keys.BASE_MODEL: _("Base"),
        report_keys.BEFORE: _("Before"),
        report_keys.AFTER: _("After"),
    }
    held_out_titles = {report_keys.BEFORE: _("Before"), report_keys.AFTER: _("After")}
    if report_keys.BASELINE_VERSION in report:
        baseline_number = report[report_keys.BASELINE_VERSION]
        held_out_titles[report_keys.BEFORE] = get_version_title(baseline_number)
    no_held_out_message = retraining.describe_trial(report)
    show_comparison(project, "retrained", report, titles, held_out_titles, no_held_out_message)


def show_comparison(
    project: Project,
    key: str,
    report: Mapping[str, Any],
    titles: Mapping[str, str],
    held_out_titles: Mapping[str, str],
    no_held_out_message: str,
) -> None:
    """Draw `report`, a result of `compare_models` for `project`, under the widget key `key`.

    `titles` and `held_out_titles` have the column heading of each model, by its key in the report.
    `no_held_out_message` is shown if the report has no scores on held-out sentences.
    """
    saved_column, held_out_column = st.columns(2, gap="large")
    with saved_column:
        st.write(
            ngettext(
                "Scores on {count:,} saved sentence",
                "Scores on {count:,} saved sentences",
                report[report_keys.SENTENCE_COUNT],
            )
        )
        _show_scores(report, titles)
    with held_out_column:
        if report_keys.HELD_OUT in report:
            st.write(
                ngettext(
                    "Scores on {count:,} held-out sentence, an estimate for new text",
                    "Scores on {count:,} held-out sentences, an estimate for new text",
                    report[report_keys.HELD_OUT][report_keys.SENTENCE_COUNT],
                )
            )
            _show_scores(report[report_keys.HELD_OUT], held_out_titles)
        else:
            st.caption(no_held_out_message)
    if report[report_keys.CHANGED_COUNT]:
        _show_differences(project, key, report, titles)


def _show_scores(report: Mapping[str, Any], titles: Mapping[str, str]) -> None:
    edit_rates = [f"{report[model_key][report_keys.EDIT_RATE]:.1f}" for model_key in titles]
    exact_match_rates = [
        f"{report[model_key][report_keys.SENTENCE_ACCURACY]:.1f}%" for model_key in titles
    ]
    rows = [
        ["", *titles.values()],
        ["---", *["---:"] * len(titles)],
        [_("Edits for each 100 words"), *edit_rates],
        [_("Fully correct sentences"), *exact_match_rates],
    ]
    st.markdown("\n".join(f"| {' | '.join(row)} |" for row in rows))


def _show_differences(
    project: Project, key: str, report: Mapping[str, Any], titles: Mapping[str, str]
) -> None:
    predictions = []
    notes = []
    for before, after in report[report_keys.EXAMPLES]:  # each is a text and its annotation
        predictions += [to_sentence(*before), to_sentence(*after)]
        notes += [SentenceNote(titles[report_keys.BEFORE]), SentenceNote(titles[report_keys.AFTER])]
    with st.expander(
        _(
            "Sentences with different predictions ({count:,})",
            count=report[report_keys.CHANGED_COUNT],
        )
    ):
        show_sentences(predictions, get_project_guide(project), key, None, notes)
