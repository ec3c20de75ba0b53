"""The Dictionary page: maximum matching, the graph of listed words, and where they fail."""

import streamlit as st

from seqcore import charts
from seqcore.charts.dictionary_errors import REFERENCE_SEGMENTER
from seqcore.i18n import _
from seqcore.models.dictionary import (
    DEFAULT_COUNT,
    Dictionary,
    create_empty_dictionary,
    load_jieba_dictionary,
)
from seqlab.ui.demo.demo_input import DemoInput
from seqlab.ui.demo.linked_figures import load_linked_figure
from seqlab.ui.demo.sentence_input import show_sentence_input, validate_sentence
from seqlab.ui.demo.views import View, show_introduction
from seqlab.ui.errors import display_input_errors
from seqlab.ui.figure import show_serialized_figure
from seqlab.ui.query_params import QueryParams

# It has an overlapping ambiguity, 研究生命, and a word that jieba's list lacks, 网红.
DEFAULT_TEXT = "研究生命起源的网红"
EDITOR_KEY = "word-list-editor"

VIEWS = {
    "forward": View(
        _("Forward matching"),
        _(
            "Start at the left, take the longest word in the word list, and continue after it."
            " Step through the lookups, and watch for a long word that takes a character from the"
            " next word."
        ),
        "",
    ),
    "backward": View(
        _("Backward matching"),
        _(
            "Start at the right, take the longest word in the word list, and continue before it."
            " Will the words be the same as from the left?"
        ),
        "",
    ),
    "graph": View(
        _("Most probable path"),
        _(
            "Each listed word w is an edge from a node i to a node j, and a frequent word has a low"
            " cost. The cheapest path is the most probable; best(i) is its cost from node i to the"
            " end."
        ),
        r"\mathrm{best}(i) = \min_{w:\, i \to j} \big[ \mathrm{cost}(w) + \mathrm{best}(j) \big]",
    ),
    "disagreements": View(
        _("Disagreements"),
        _(
            "The three methods use the same word list, so they can differ only where listed words"
            " compete for a character. Find those characters, then step forward."
        ),
        "",
    ),
    "unlisted": View(
        _("Unlisted words"),
        _(
            "No word list has every name and new word. Look for the right answer among the edges,"
            " which are the listed words, then step forward."
        ),
        "",
    ),
}


def show_word_list_editor(params: QueryParams) -> tuple[bool, str]:
    """Show the word list's editor. Return whether jieba's list is used, and the typed entries."""

    def close_editor() -> None:
        st.session_state[EDITOR_KEY] = False

    with st.popover(_("Edit the word list"), key=EDITOR_KEY, on_change="rerun"):
        binding = params.bind_widget("jieba", True, in_popover=True)
        uses_jieba = st.toggle(_("Start from jieba’s word list"), **binding)
        edits = st.text_area(
            _("Your entries: a word and its count on each line"),
            placeholder="网红 500\n研究生 0",
            **params.bind_widget("words", "", in_popover=True),
        )
        st.caption(
            _(
                "The count 0 removes a word. A new word without a count gets {count:,}.",
                count=DEFAULT_COUNT,
            )
        )
        # A click ends the editing of the text area, which submits it.
        st.button(_("Apply"), type="primary", on_click=close_editor)
    return uses_jieba, edits or ""


def create_figure(view_name: str, text: str, gold: str, dictionary: Dictionary) -> charts.Figure:
    """Return the figure of the view `view_name` for the sentence `text` and its `gold` words."""
    match view_name:
        case "graph":
            return charts.plot_word_graph(text, dictionary)
        case "disagreements":
            return charts.plot_disagreements(text, dictionary)
        case "unlisted":
            return charts.plot_unlisted_words(text, gold, dictionary)
        case _:
            return charts.plot_maximum_matching(text, dictionary, backward=view_name == "backward")


def show_page() -> None:
    """Draw the controls and the selected figure."""
    params = QueryParams()
    with st.container(horizontal=True, vertical_alignment="center", key="demo-header"):
        st.title(_("Dictionary"), anchor=False, width="content")
        text = show_sentence_input(params, DEFAULT_TEXT)
        uses_jieba, edits = show_word_list_editor(params)
    demo = DemoInput(params, REFERENCE_SEGMENTER, text)
    with st.container(horizontal=True, vertical_alignment="center"):
        view_name = demo.show_view_switch(VIEWS)
        gold = demo.show_gold_input() if view_name == "unlisted" else ""
    show_introduction(VIEWS[view_name].explanation, VIEWS[view_name].equation)

    def plot_figure() -> charts.Figure:
        dictionary = load_jieba_dictionary() if uses_jieba else create_empty_dictionary()
        dictionary = dictionary.apply_edits(edits)
        return create_figure(view_name, validate_sentence(text), gold, dictionary)

    with display_input_errors():
        show_serialized_figure(load_linked_figure(params, plot_figure, text))
    if not uses_jieba:
        st.caption(_("The word list has only your entries."))
    elif edits.strip():
        st.caption(_("The word list is jieba’s, with your entries."))
    if view_name == "unlisted" and not gold.strip():
        message = _("No right answer was typed, so the words of the model {model} are used.")
        st.caption(message.format(model=REFERENCE_SEGMENTER))
    if text == DEFAULT_TEXT:
        st.caption(
            _(
                "The example means “the influencer who studies the origin of life”: 研究 study,"
                " 生命 life, 起源 origin, 的 who, 网红 influencer. 研究生 is a graduate student."
            )
        )


show_page()
