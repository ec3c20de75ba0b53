"""The line under a teaching page's figure that says what its labels mean."""

from collections.abc import Mapping

import streamlit as st

from seqcore.explain.hmm_examples import HMM_EXAMPLES
from seqcore.i18n import N_, _
from seqcore.models.task import Task
from seqlab.ui.figure import SerializedFigure
from seqlab.ui.tag_guide import get_tag_guide

_BOUNDARY_MEANINGS = frozendict(
    B=N_("begins a word"),
    I=N_("inside a word"),
    E=N_("ends a word"),
    S=N_("a single-character word"),
)
_WEATHER_MEANINGS = HMM_EXAMPLES["eisner"].tag_descriptions
_BOX_MEANINGS = frozendict(
    {
        "1": N_("the first box"),
        "2": N_("the second box"),
        "3": N_("the third box"),
        "红": N_("a red ball is drawn"),
        "白": N_("a white ball is drawn"),
    }
)
# The textbook cases whose labels are not Penn tags.
_MEANINGS_BY_CASE = frozendict(
    {
        "ice-cream": _WEATHER_MEANINGS,
        "ice-cream-older": _WEATHER_MEANINGS,
        "eisner-33-days": _WEATHER_MEANINGS,
        "li-hang-boxes": _BOX_MEANINGS,
    }
)


def get_label_meanings(task: Task, model_name: str = "") -> dict[str, str]:
    """Return the translated meaning of each known label of `task`, or of the case `model_name`."""
    if model_name in _MEANINGS_BY_CASE:
        return translate_meanings(_MEANINGS_BY_CASE[model_name])
    if task.finds_words:
        return translate_meanings(_BOUNDARY_MEANINGS)
    return {tag: entry["meaning"] for tag, entry in get_tag_guide(task).items()}


def translate_meanings(meanings: Mapping[str, str]) -> dict[str, str]:
    """Return `meanings` with each value in the current language."""
    return {label: _(meaning) for label, meaning in meanings.items()}


def show_label_legend(figure: SerializedFigure, meanings: Mapping[str, str]) -> None:
    """Show the entries of `meanings` whose label occurs in a text of `figure`."""
    entries = [
        _("{tag}: {description}", tag=label, description=meaning)
        for label, meaning in meanings.items()
        if label in figure.drawn_words
    ]
    if entries:
        # Penn tags such as $ and `` would be Markdown in a caption.
        st.container(key="label-legend").text(" · ".join(entries))
