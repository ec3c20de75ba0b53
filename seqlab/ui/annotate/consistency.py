"""The Consistency view: strings with conflicting annotations, and suspected annotation errors."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from db import corrections, projects
from db.corrections import Example
from db.schema import Project
from seqcore.annotation.consistency import (
    Reading,
    SuspectedError,
    Variation,
    find_suspected_errors,
    find_variations,
)
from seqcore.i18n import _, ngettext
from seqcore.text.annotations import is_complete, to_annotation
from seqlab.services import app_state
from seqlab.ui.annotate.pagination import Paginator
from seqlab.ui.navigation import make_sentence_opener
from seqlab.ui.sentence_list import SentenceNote, show_sentences
from seqlab.ui.tag_guide import get_project_guide

_PAGE_SIZE = 10  # suspected errors
_EXAMPLES_PER_READING = 5
_MAX_LISTED_VARIATIONS = 500
_MAX_DISPLAYED_CONFIDENCE = 0.99  # so that rounding never shows 100%


class _Revision(NamedTuple):
    """Identifies the state of a project's annotations. A save or an undo changes it."""

    project_uid: str
    last_correction_id: int
    revert_count: int


class _Findings(NamedTuple):
    """The result of one check. Variations and errors refer to `examples` by index."""

    revision: _Revision
    examples: list[Example]
    variations: list[Variation]
    suspected_errors: list[SuspectedError]


def show_view(project: Project) -> None:
    """Draw the button that checks `project`, and the findings of its last check."""
    revision = _get_revision(project)
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(_("Check the annotations"), type="primary"):
            with st.spinner(_("Checking"), show_time=True):
                st.session_state["findings"] = _check_project(project, revision)
        findings: _Findings | None = st.session_state.get("findings")
        if findings is None or findings.revision.project_uid != project.uid:
            st.caption(
                _(
                    "The check reads the saved and imported annotations. It finds strings that are"
                    " segmented or tagged inconsistently, and annotations that the model"
                    " confidently disagrees with."
                )
            )
            return
        category = _choose_category(findings)
        if findings.revision != revision:
            st.caption(_("Annotations have changed since this check."))

    if category == "variations" and findings.variations:
        _show_variations(project, findings)
    elif category == "errors" and findings.suspected_errors:
        _show_suspected_errors(project, findings)
    else:
        message = ngettext(
            "The check found no problem of this kind in {count:,} sentence.",
            "The check found no problem of this kind in {count:,} sentences.",
            len(findings.examples),
        )
        st.info(message)


def _get_revision(project: Project) -> _Revision:
    database = app_state.get_database()
    last_correction_id = corrections.get_last_id(database)
    revert_count = projects.get_project(database, project.id).revert_count
    return _Revision(project.uid, last_correction_id, revert_count)


def _check_project(project: Project, revision: _Revision) -> _Findings:
    database = app_state.get_database()
    examples = [
        example
        for example in corrections.list_latest_examples(database, project.id, confirmed=False)
        if is_complete(example.sentence.text, to_annotation(example.sentence))
    ]
    sentences = [example.sentence for example in examples]
    variations = find_variations(sentences)
    suspected_errors = find_suspected_errors(app_state.get_project_model(project).base, sentences)
    return _Findings(revision, examples, variations, suspected_errors)


def _choose_category(findings: _Findings) -> str:
    labels = {
        "variations": _("Inconsistent strings ({count:,})", count=len(findings.variations)),
        "errors": _("Suspected errors ({count:,})", count=len(findings.suspected_errors)),
    }
    return st.segmented_control(
        _("Consistency"),
        list(labels),
        default="variations",
        format_func=labels.__getitem__,
        required=True,
        label_visibility="collapsed",
        key=f"findings-{findings.revision}",
        persist_state="session",
    )


def _format_reading(reading: Reading) -> str:
    return " · ".join(f"{word}/{tag}" if tag else word for word, tag in reading)


def _format_variation(variation: Variation) -> str:
    summary = "   |   ".join(
        f"{_format_reading(reading)} × {len(occurrences)}"
        for reading, occurrences in variation.readings.items()
    )
    return f"⚠ {summary}" if variation.has_shared_context else summary


def _show_variations(project: Project, findings: _Findings) -> None:
    variation_index = st.selectbox(
        _(
            "Inconsistent strings, the most likely errors first."
            " ⚠ marks a string that is annotated in two ways between the same neighbouring words."
        ),
        range(min(len(findings.variations), _MAX_LISTED_VARIATIONS)),
        format_func=lambda index: _format_variation(findings.variations[index]),
        key=f"variation-{findings.revision}",
        persist_state="session",
    )
    examples = []
    notes = []
    # The rarest reading comes first, because it is the most likely error.
    for reading, occurrences in reversed(findings.variations[variation_index].readings.items()):
        for example_index, start_token, end_token in occurrences[:_EXAMPLES_PER_READING]:
            example = findings.examples[example_index]
            token_spans = example.sentence.spans[start_token:end_token]
            span = token_spans[0][0], token_spans[-1][1]
            examples.append(example)
            notes.append(SentenceNote(_format_reading(reading), "", [span]))
    _show_examples(project, examples, notes)


def _show_suspected_errors(project: Project, findings: _Findings) -> None:
    paginator = Paginator("suspected-errors-page", _PAGE_SIZE, findings.revision)
    page_end = paginator.offset + _PAGE_SIZE
    examples = []
    notes = []
    for error in findings.suspected_errors[paginator.offset : page_end]:
        example = findings.examples[error.sentence_index]
        difference = error.difference
        text = example.sentence.text
        predicted = tuple((text[span.start : span.end], span.tag) for span in difference.after)
        label = f"{min(error.confidence, _MAX_DISPLAYED_CONFIDENCE):.0%}"
        comment = _("The model predicts {words}", words=_format_reading(predicted))
        examples.append(example)
        notes.append(SentenceNote(label, comment, [(difference.start, difference.end)]))
    _show_examples(project, examples, notes)
    paginator.show_buttons(has_next_page=len(findings.suspected_errors) > page_end)


def _show_examples(
    project: Project, examples: Sequence[Example], notes: Sequence[SentenceNote]
) -> None:
    sentences = [example.sentence for example in examples]
    open_sentence = make_sentence_opener(project, [example.sentence_id for example in examples])
    show_sentences(sentences, get_project_guide(project), "findings-list", open_sentence, notes)
