"""The Perceptron page for a saved correction. The editor links to it."""

import streamlit as st

from db import corrections
from seqcore import InputError, charts
from seqcore.i18n import _
from seqcore.online.component_learner import MAX_SNAPSHOT_COUNT
from seqlab.services import app_state
from seqlab.ui.demo.demo_input import LAST_STEP
from seqlab.ui.errors import display_input_errors
from seqlab.ui.figure import show_figure

_MAX_ID_DIGITS = 11
_NONEXISTENT_ID = 0


def show_saved_update(project_name: str, update: str) -> None:
    """Show how one correction changed the model of the project `project_name`.

    `update` is the correction's id, followed by "-words" or "-tags" to select the component.
    """
    id_text, _separator, requested_component = update.partition("-")
    is_valid_id = id_text.isdecimal() and len(id_text) <= _MAX_ID_DIGITS
    correction_id = int(id_text) if is_valid_id else _NONEXISTENT_ID
    component_titles = {"words": _("Words"), "tags": _("Tags")}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(_("Perceptron"), anchor=False, width="content")
        component = st.segmented_control(
            _("Task"),
            list(component_titles),
            default=requested_component if requested_component in component_titles else "tags",
            format_func=component_titles.__getitem__,
            required=True,
            label_visibility="collapsed",
            key=f"component-{update}",
        )
        st.caption(
            _(
                "The figure compares how your saved correction changed the project’s model with"
                " how the textbook’s update would change it."
            )
        )
    with display_input_errors():
        figure = _build_update_figure(project_name, correction_id, component)
        figure.notes = []  # they suggest typing another annotation, and this page has no field
        show_figure(figure, "figure", update + component, default_step=LAST_STEP)


def _build_update_figure(project_name: str, correction_id: int, component: str) -> charts.Figure:
    project = app_state.get_project(project_name)
    project_model = app_state.get_project_model(project)
    example = corrections.find_example(project_model.database, project.id, correction_id)
    learner = project_model.wait_until_synchronized().learner
    if not example or not learner.has_snapshot(example.sentence):
        raise InputError(
            _(
                "This correction’s update cannot be shown. Updates are kept only for the last"
                " {count} corrections that were saved since the current model version and were"
                " not undone.",
                count=MAX_SNAPSHOT_COUNT,
            )
        )
    sentence = example.sentence
    segmenter, tagger = learner.merge_weights(before=sentence).components
    if component == "words" or not all(sentence.tags):
        return charts.update(segmenter, sentence.text, sentence)
    return charts.update(tagger, sentence.words, sentence)
