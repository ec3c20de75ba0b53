"""The input of the HMM page: an example, whose corpus, sentences and smoothing can be changed."""

from dataclasses import dataclass
from typing import override

import streamlit as st

from seqcore.errors import InputError
from seqcore.explain import hmm_counting
from seqcore.explain.baum_welch import compute_posterior
from seqcore.explain.hmm_examples import HMM_EXAMPLES, HmmExample
from seqcore.explain.hmm_tables import HmmTables
from seqcore.formats.lines import iter_numbered_lines
from seqcore.i18n import _
from seqcore.models.model import Model
from seqlab.ui.demo.demo_input import DemoInput
from seqlab.ui.demo.label_legend import translate_meanings
from seqlab.ui.query_params import (
    CONSTRAINTS_PARAM,
    ParamValues,
    QueryParams,
    remove_params,
    swap_params,
)

_SMOOTHING_OPTIONS = (0.0, 0.01, 0.1, 0.5, 1.0)
_EXAMPLE_PARAMS = ("text", "corpus", "untagged", "smoothing")  # their defaults are an example's
_EDITOR_WIDTH = 460
_TEXT_AREA_HEIGHT = 122  # fixed, so that a long text does not push its error out of view


@dataclass(kw_only=True)
class HmmInput(DemoInput):
    """The texts and the smoothing that the HMM page's figures are computed from."""

    example: HmmExample
    corpus: str
    untagged: str
    smoothing: float

    @override
    def load_model_and_sentence(self) -> tuple[Model, list[str]]:
        """Return the counted HMM and the sentence's words. Invalid input raises `InputError`."""
        tables = hmm_counting.estimate_hmm(self.corpus, self.smoothing)
        words = self.split_sentence(tables)
        compute_posterior(tables, [words])  # its error explains why a sentence is impossible
        return tables.create_tagger(words), words

    @override
    def get_label_meanings(self) -> dict[str, str]:
        """Return the translated meaning of each tag of the example."""
        return translate_meanings(self.example.tag_descriptions)

    def split_sentence(self, tables: HmmTables) -> list[str]:
        """Return the words of the sentence for the HMM `tables`, or raise `InputError`."""
        hmm_counting.check_text_length(self.text, _("Sentence"))
        words = tables.split_words(self.text)
        if not words:
            raise InputError(_("Type a sentence."))
        hmm_counting.check_corpus_size([words], _("Sentence"))
        return words

    def split_untagged(self, tables: HmmTables) -> list[list[str]]:
        """Return the words of each untagged sentence for the HMM `tables`."""
        hmm_counting.check_text_length(self.untagged, _("Untagged sentences"))
        lines = [line for _line_number, line in iter_numbered_lines(self.untagged)]
        return [tables.split_words(line) for line in lines if line.strip()]


def show_hmm_header() -> HmmInput:
    """Show the title, the menu of examples, the sentence and the corpus editor; return them."""
    params = QueryParams()

    def swap_edits(values: ParamValues) -> None:
        # This runs before the next rerun, so `name` is still the previous example.
        swap_params(values, _EXAMPLE_PARAMS, st.session_state.setdefault("hmm-edits", {}), name)
        _remove_constraints(values)

    titles = {name: _(example.title) for name, example in HMM_EXAMPLES.items()}
    with st.container(horizontal=True, vertical_alignment="center", key="demo-header"):
        st.title(_("HMM"), anchor=False, width="content")
        name: str = st.selectbox(
            _("Examples"),
            list(titles),
            format_func=titles.__getitem__,
            label_visibility="collapsed",
            width=210,
            **params.bind_widget("model", next(iter(titles)), titles, swap_edits),
        )
        example = HMM_EXAMPLES[name]
        binding = params.bind_widget("text", example.sentence, on_change=_remove_constraints)
        text: str = st.text_input(_("Sentence"), label_visibility="collapsed", **binding)
        with st.popover(_("Edit the corpus"), key="corpus-editor"):
            return _show_editor(DemoInput(params, name, text), example)


def _show_editor(demo: DemoInput, example: HmmExample) -> HmmInput:
    params = demo.params
    label = _("Tagged corpus: word/TAG items, with one sentence on each line")
    corpus = _show_text_area(demo, "corpus", label, example.corpus)
    try:
        hmm_counting.count_corpus(corpus)
    except InputError as error:  # the page shows it too, but the editor may cover that
        st.text(f"⚠ {error}", width=_EDITOR_WIDTH)
    label = _("More untagged sentences, for Baum-Welch")
    untagged = _show_text_area(demo, "untagged", label, example.untagged)
    smoothing: float = st.segmented_control(
        _("Smoothing λ, which is added to every count"),
        _SMOOTHING_OPTIONS,
        format_func="{:g}".format,
        required=True,
        **params.bind_widget("smoothing", example.smoothing, _SMOOTHING_OPTIONS, in_popover=True),
    )
    with st.container(horizontal=True):
        st.button(_("Apply"), type="primary")  # a text area sends its text when it loses the focus
        st.button(_("Restore the example"), on_click=_restore_example, args=[demo])
    limits = _(
        "Each text may have {sentence_count} sentences of {word_count} words, {vocabulary_size}"
        " different words, {tag_count} different tags and {length:,} characters.",
        sentence_count=hmm_counting.MAX_SENTENCE_COUNT,
        word_count=hmm_counting.MAX_SENTENCE_WORD_COUNT,
        vocabulary_size=hmm_counting.MAX_VOCABULARY_SIZE,
        tag_count=hmm_counting.MAX_TAG_COUNT,
        length=hmm_counting.MAX_TEXT_LENGTH,
    )
    st.caption(limits, width=_EDITOR_WIDTH)
    return HmmInput(
        params,
        demo.model_name,
        demo.text,
        example=example,
        corpus=corpus,
        untagged=untagged,
        smoothing=smoothing,
    )


def _show_text_area(demo: DemoInput, param: str, label: str, default: str) -> str:
    """Show a text area with `label` for the query parameter `param`, and return its text."""
    binding = demo.params.bind_widget(
        param, default, on_change=_remove_constraints, in_popover=True
    )
    text: str = st.text_area(label, height=_TEXT_AREA_HEIGHT, width=_EDITOR_WIDTH, **binding)
    return text


def _restore_example(demo: DemoInput) -> None:
    demo.params.update_url(
        lambda values: remove_params(values, CONSTRAINTS_PARAM, *_EXAMPLE_PARAMS)
    )


def _remove_constraints(values: ParamValues) -> None:
    remove_params(values, CONSTRAINTS_PARAM)
