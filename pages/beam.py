"""The Beam search page: a search over words, or over the labels of a lattice."""

import streamlit as st

from seqcore import charts
from seqcore.i18n import _
from seqcore.models.registry import get_algorithm
from seqlab.ui.demo.demo_input import DemoInput, LanguageDefaults
from seqlab.ui.demo.model_options import list_model_names
from seqlab.ui.demo.views import show_introduction
from seqlab.ui.errors import display_input_errors

BEAM_WIDTHS = range(1, 17)

demo = DemoInput.show_header(
    _("Beam search"),
    list_model_names(include_textbook=True),
    default_model="zh-seg:word-beam",
    chinese=LanguageDefaults("zh-seg:word-beam", "研究生命的起源"),
    english=LanguageDefaults("en-xpos:hmm", "Janet will back the bill"),
)
if get_algorithm(demo.metadata.algorithm).uses_beam_search:
    explanation = _(
        "At position t, each path y makes a choice c: the next character joins its last word (solid"
        " line) or starts a new word (dashed line). The beam B keeps the K best results, and the"
        " others are pruned (✗). ★ marks the right answer, or the best path if that field is empty."
    )
else:
    explanation = _(
        "At position t, each path y is extended by every label c. The beam B keeps the K best"
        " results, and the others are pruned (✗). ★ marks the right answer, or the best path if"
        " that field is empty."
    )
show_introduction(explanation, r"B_t = \operatorname{top}_K \{\, y \cdot c : y \in B_{t-1} \}")

with st.container(horizontal=True, vertical_alignment="center"):
    st.text(_("Beam width K"))
    beam_width = st.select_slider(
        _("Beam width"),
        BEAM_WIDTHS,
        label_visibility="collapsed",
        width=240,
        **demo.params.bind_widget("width", 1, BEAM_WIDTHS),
    )
    gold_annotation = demo.show_gold_input()
    demo.show_table_editor()


def plot_figure() -> charts.Figure:
    """Return the figure of the page's current inputs."""
    return charts.beam(*demo.load_model_and_sentence(), beam_width, gold_annotation)


with display_input_errors():
    demo.show_figure(plot_figure)
