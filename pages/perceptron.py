"""The Perceptron page: one update, applied to a copy of the model, and weight averaging."""

import streamlit as st

from seqcore import charts
from seqcore.i18n import _
from seqcore.models.registry import get_algorithm
from seqlab.ui.demo.demo_input import DemoInput, LanguageDefaults
from seqlab.ui.demo.model_options import list_model_names
from seqlab.ui.demo.saved_update import show_saved_update
from seqlab.ui.demo.views import View, show_introduction
from seqlab.ui.errors import display_input_errors
from seqlab.ui.session import require_owner

if "update" in st.query_params:
    require_owner()
    show_saved_update(st.query_params.get("project", ""), st.query_params["update"])
    st.stop()

demo = DemoInput.show_header(
    _("Perceptron"),
    list_model_names(lambda metadata: get_algorithm(metadata.algorithm).is_perceptron),
    default_model="en-upos",
    chinese=LanguageDefaults("zh-seg", "结婚的和尚未结婚的"),
    english=LanguageDefaults("en-upos", "The old man the boat"),
)
views = {
    "update": View(
        _("One update"),
        _(
            "The textbook’s update adds 1 to the weight of each feature of the right answer, and"
            " subtracts 1 for each feature of the prediction ŷ; Φ counts the features. seqlab’s"
            " update changes a feature k less if it is common, as its count n shows. Its step size"
            " τ is just large enough for the right answer to win. Only a copy of the model changes."
        ),
        r"\begin{aligned} \text{textbook: } w &\mathrel{+}= \Phi(\text{gold}) - \Phi(\hat y) \\"
        r" \text{seqlab: } w_k &\mathrel{+}= \tau\, (1 + n_k)^{-0.45}\, \Delta\Phi_k \end{aligned}",
    ),
    "others": View(
        _("Other sentences"),
        _(
            "Sentences share features, so an update for one sentence can change the prediction for"
            " another sentence x′. Dashed boxes mark the words or tags that the textbook’s update"
            " or seqlab’s update changed."
        ),
        r"\Delta \operatorname{score}(x', y) = \Delta w \cdot \Phi(x', y)",
    ),
    "averaging": View(
        _("Averaging"),
        _(
            "During training, the current weights are biased towards the most recent mistakes."
            " The average of the weights over all N training steps is more stable and more"
            " accurate, so the trained model keeps the average."
        ),
        r"\bar w = \textstyle\frac{1}{N} \sum_{n=1}^{N} w^{(n)}",
    ),
}

introduction_container = st.container()  # filled later, because it depends on the view
with st.container(horizontal=True, vertical_alignment="center"):
    view_name = demo.show_view_switch(views)
    gold_annotation = demo.show_gold_input()
with introduction_container:
    show_introduction(views[view_name].explanation, views[view_name].equation)


def plot_figure() -> charts.Figure:
    """Return the figure of the page's current inputs."""
    match view_name:
        case "update":
            return charts.update(*demo.load_model_and_sentence(), gold_annotation)
        case "others":
            return charts.side_effects(*demo.load_model_and_sentence(), gold_annotation)
        case _:
            return charts.curves(demo.model_name)


with display_input_errors():
    demo.show_figure(plot_figure)
