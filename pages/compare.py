"""The Compare page: several models on one sentence, and on a gold file."""

import functools
from collections.abc import Sequence

import streamlit as st

from seqcore import InputError, charts
from seqcore.i18n import _
from seqcore.models.loading import list_models_and_baselines
from seqcore.models.standards import STANDARDS
from seqcore.text.sentence import is_chinese
from seqlab.ui.demo.demo_input import DemoInput
from seqlab.ui.demo.linked_figures import load_linked_figure
from seqlab.ui.demo.scoring import show_gold_scores
from seqlab.ui.demo.sentence_input import show_sentence_input, validate_sentence
from seqlab.ui.demo.views import View, show_introduction
from seqlab.ui.errors import display_input_errors
from seqlab.ui.figure import show_serialized_figure
from seqlab.ui.query_params import QueryParams
from seqlab.ui.session import get_current_user

DEFAULT_CHINESE_MODELS = [
    "zh-seg:forward-match",
    "zh-seg:backward-match",
    "zh-seg:unigram",
    "zh-seg:hmm",
    "zh-seg",
    "zh-seg:crf",
    "zh-seg:word-beam",
]
DEFAULT_ENGLISH_MODELS = ["en-upos:most-frequent-tag", "en-upos:hmm", "en-upos", "en-upos:crf"]

VIEWS = {
    "rows": View(
        _("Side by side"),
        _(
            "Each row is one model’s prediction, aligned by character. Dashed boxes mark the words"
            " or tags that at least half of the models disagree with."
        ),
        "",
    ),
    "scores": View(
        _("Precision, recall and F1"),
        _(
            "A predicted word is correct only if the right answer has the same span. F1 combines"
            " precision P and recall R. OOV (out of vocabulary) marks a word that is not in the"
            " model’s training data or word list."
        ),
        r"F_1 = 2PR / (P + R)",
    ),
}


def show_model_menu(params: QueryParams, text: str) -> list[str]:
    """Show the menu of the compared models, whose default suits `text`. Return their names."""
    model_names = list(list_models_and_baselines())
    default_names = DEFAULT_CHINESE_MODELS if is_chinese(text) else DEFAULT_ENGLISH_MODELS
    return st.multiselect(
        _("Models"),
        model_names,
        placeholder=_("Choose models"),
        label_visibility="collapsed",
        width=420,
        **params.bind_widget("models", default_names, model_names, in_popover=True),
    )


def list_segmenters(model_names: Sequence[str]) -> list[str]:
    """Return the name of the segmenter that finds the words for each of `model_names`, if any."""
    models = list_models_and_baselines()
    names = [
        name if models[name].task.finds_words else models[name].segmenter for name in model_names
    ]
    return [name for name in dict.fromkeys(names) if name in models]


def plot_word_scores(text: str, segmenter_name: str | None, gold: str) -> charts.Figure:
    """Return how the model `segmenter_name` scores on `text`, whose right answer is `gold`."""
    if not segmenter_name:
        raise InputError(_("Choose a model that segments text."))
    if not gold.strip():
        raise InputError(_("Type the right answer: the sentence, with spaces between its words."))
    return charts.plot_word_scores(segmenter_name, text, gold)


def show_page() -> None:
    """Draw the controls, the figure of one sentence, and the scores on a gold file."""
    params = QueryParams()
    with st.container(horizontal=True, vertical_alignment="center", key="demo-header"):
        st.title(_("Compare"), anchor=False, width="content")
        text = show_sentence_input(params, "研究生命起源的网红")
        with st.popover(_("Models")):
            model_names = show_model_menu(params, text)
    # The right answer is a segmentation, whichever segmenter is scored against it.
    demo = DemoInput(params, STANDARDS["zh"].segmenter, text)
    with st.container(horizontal=True, vertical_alignment="center"):
        view_name = demo.show_view_switch(VIEWS)
        if view_name == "scores":
            labels = {name: name for name in list_segmenters(model_names)}
            segmenter = demo.show_menu("scored", _("Model"), labels, width=230) if labels else None
            gold = demo.show_gold_input()
    show_introduction(VIEWS[view_name].explanation, VIEWS[view_name].equation)

    with display_input_errors():
        validate_sentence(text)
        if not model_names:
            raise InputError(_("Choose at least one model."))
        if view_name == "scores":
            plot = functools.partial(plot_word_scores, text, segmenter, gold)
            identity = f"{segmenter}: {text}"
        else:
            plot = functools.partial(charts.compare, model_names, text)
            identity = text
        show_serialized_figure(load_linked_figure(params, plot, identity))

    if model_names and get_current_user().is_owner:
        st.header(_("Scores on a gold file"), anchor=False)
        with display_input_errors():
            show_gold_scores(model_names)


show_page()
