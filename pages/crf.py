"""The CRF page: label bias, feature templates, and the gradient steps of the trainer."""

import streamlit as st

from seqcore import charts
from seqcore.i18n import _
from seqcore.models.task import SEGMENTATION, UPOS_TAGGING
from seqlab.ui.demo.crf_input import CrfInput, show_case_controls
from seqlab.ui.demo.label_legend import get_label_meanings, show_label_legend
from seqlab.ui.demo.linked_figures import load_linked_figure
from seqlab.ui.demo.views import View, show_introduction
from seqlab.ui.errors import display_input_errors
from seqlab.ui.figure import show_serialized_figure
from seqlab.ui.query_params import QueryParams

views = {
    "bias": View(
        _("Label bias"),
        _(
            "Step through the sentence, and watch the bars: can later input change a model’s"
            " choice? A path has a label at each position t, and ψ is the score of an arrow. Z"
            " sums the products of ψ over all paths."
        ),
        r"\underbrace{\textstyle\prod_t \frac{\psi_t}{\sum \psi_t}}_{\text{MEMM}} \qquad"
        r" \underbrace{\textstyle\frac{1}{Z} \prod_t \psi_t}_{\text{CRF}}",
    ),
    "features": View(
        _("Features"),
        _(
            "A template reads the input around position t: [-1] is the previous position, and +"
            " combines values. Each result is a feature f, and the weights w of those that fire"
            " add up to the score s of a label j. Edit the templates, and watch the features."
        ),
        r"s(j, t) = \textstyle\sum_{f \text{ at } t} w_{f,\,j}",
    ),
    "gradient": View(
        _("Gradient"),
        _(
            "A new CRF learns this one sentence x. To raise the probability P of the right path y,"
            " each weight w moves by its feature’s count on that path, less the count that the"
            " model expects. Watch the probability move into the outlined cells."
        ),
        r"\frac{\partial \log P(y \mid x)}{\partial w} = \text{observed} - \text{expected}",
    ),
}

params = QueryParams()
with st.container(horizontal=True, vertical_alignment="center", key="demo-header"):
    st.title(_("CRF"), anchor=False, width="content")
    view_name = st.segmented_control(
        _("View"),
        list(views),
        required=True,
        format_func=lambda name: views[name].title,
        label_visibility="collapsed",
        **params.bind_widget("view", "bias", views),
    )
    if view_name == "bias":
        case_name, critical_potential = show_case_controls(params)
    else:
        inputs = CrfInput.show_sentence(params)
show_introduction(views[view_name].explanation, views[view_name].equation)


def plot_figure() -> charts.Figure:
    """Return the figure of the page's current inputs."""
    match view_name:
        case "bias":
            return charts.plot_label_bias(case_name, critical_potential)
        case "features":
            return charts.plot_features(inputs.read_symbols(), inputs.read_templates())
        case _:
            gold = inputs.read_gold()
            return charts.plot_gradient_steps(gold, inputs.read_templates(), inputs.learning_rate)


match view_name:
    case "bias":
        figure = load_linked_figure(params, plot_figure, case_name)
        show_serialized_figure(figure)
        task = SEGMENTATION if case_name == "zh" else UPOS_TAGGING
        show_label_legend(figure, get_label_meanings(task))
    case "features":
        figure_column, editor_column = st.columns([4, 1])
        with editor_column:
            inputs.show_templates()
        with figure_column, display_input_errors():
            show_serialized_figure(load_linked_figure(params, plot_figure, inputs.text))
    case _:
        with st.container(horizontal=True, vertical_alignment="center"):
            inputs.show_training_controls()
        if not inputs.annotation.strip():
            st.caption(_("Until you type the right answer, a starter model predicts it."))
        with display_input_errors():
            figure = load_linked_figure(params, plot_figure, inputs.text)
            show_serialized_figure(figure)
            show_label_legend(figure, get_label_meanings(inputs.task))
