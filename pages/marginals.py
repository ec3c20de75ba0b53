"""The CRF marginals page: the probabilities of labels, label pairs, words and whole paths."""

import streamlit as st

from seqcore import charts
from seqcore.i18n import _
from seqlab.ui.demo.demo_input import DemoInput, LanguageDefaults
from seqlab.ui.demo.model_options import has_lattice, list_model_names
from seqlab.ui.demo.views import View, show_introduction
from seqlab.ui.errors import display_input_errors

demo = DemoInput.show_header(
    _("CRF marginals"),
    list_model_names(has_lattice, include_textbook=True),
    default_model="zh-seg:crf",
    chinese=LanguageDefaults("zh-seg:crf", "乒乓球拍卖完了"),
    english=LanguageDefaults("en-upos:crf", "Fruit flies like a banana"),
)
views = {
    "labels": View(
        _("Labels"),
        _(
            "Each cell is the probability that position t has label j, summed over all paths."
            " The outlined cells form the most probable path. The last row is the entropy of each"
            " position in bits, which is higher where the model is less certain."
        ),
        r"P(y_t = j \mid x) = \alpha_t(j)\, \beta_t(j) / Z",
    ),
    "pairs": View(
        _("Pairs"),
        _(
            "Each line joins label i at one position to label j at the next position, and a thicker"
            " line is a more probable pair. The probabilities of the lines that enter a cell add up"
            " to the probability in that cell."
        ),
        r"P(i, j \mid x) = \alpha_{t-1}(i)\, e^{t(i,j) + s(j,x,t)} \beta_t(j) / Z",
    ),
    "words": View(
        _("Words"),
        _(
            "Each box is a possible word, with its probability. The top row holds the words of the"
            " most probable path. The probabilities of all words that contain any one character add"
            " up to 1."
        ),
        r"P(\text{word}_{a..b}) = P(y_a \ldots y_b = \mathrm{B\,I \ldots E} \mid x)",
    ),
    "paths": View(
        _("Best paths"),
        _(
            "Each row is one complete path y with its probability, the most probable first. Dashed"
            " boxes mark where a path differs from the most probable path. T is the temperature"
            " that calibrates the model’s probabilities."
        ),
        r"P(y \mid x) = e^{\operatorname{score}(y) / T} / Z",
    ),
    "transitions": View(
        _("Transitions"),
        _(
            "Each cell is the transition score that a path receives when the row’s label is"
            " followed by the column’s label. A pair of labels with the score −∞ cannot occur."
        ),
        r"\operatorname{score}(y) = \textstyle\sum_t t(y_{t-1}, y_t) + s(y_t, x, t)",
    ),
}
if not demo.metadata.task.finds_words:
    del views["words"]

introduction_container = st.container()  # filled later, because it depends on the view
with st.container(horizontal=True, vertical_alignment="center"):
    view_name = demo.show_view_switch(views)
    demo.show_table_editor()
    constraints = demo.load_constraints()
with introduction_container:
    show_introduction(views[view_name].explanation, views[view_name].equation)


def plot_figure() -> charts.Figure:
    """Return the figure of the page's current inputs."""
    model, sentence = demo.load_model_and_sentence()
    match view_name:
        case "words":
            return charts.words(model, demo.text, constraints)
        case "paths":
            return charts.best_paths(model, sentence, constraints)
        case "transitions":
            return charts.transitions(model, sentence)
        case _:
            return charts.marginals(model, sentence, constraints, pairs=view_name == "pairs")


with display_input_errors():
    demo.show_figure(plot_figure)
