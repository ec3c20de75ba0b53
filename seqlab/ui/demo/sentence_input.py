"""The sentence field of the teaching pages, with its menu of examples."""

import streamlit as st

from seqcore import InputError
from seqcore.i18n import _
from seqlab.ui.demo.examples import EXAMPLES
from seqlab.ui.query_params import (
    CONSTRAINTS_PARAM,
    ParamEditor,
    ParamValues,
    QueryParams,
    remove_params,
)

MAX_SENTENCE_LENGTH = 3000  # characters
_EXAMPLES_KEY = "examples"
_SENTENCE_DEPENDENT_PARAMS = (CONSTRAINTS_PARAM, "answer", "other")


def show_sentence_input(
    params: QueryParams, default_text: str, on_change: ParamEditor = lambda _values: None
) -> str:
    """Show the sentence field, bound through `params`, and return its text.

    When a sentence is typed or an example is chosen, `on_change` may edit the query parameters.
    """

    def handle_text_change(values: ParamValues) -> None:
        remove_params(values, *_SENTENCE_DEPENDENT_PARAMS)
        on_change(values)

    def select_example(values: ParamValues) -> None:
        values["text"] = st.session_state[_EXAMPLES_KEY]
        handle_text_change(values)

    binding = params.bind_widget("text", default_text, on_change=handle_text_change)
    text: str = st.text_input(_("Sentence"), label_visibility="collapsed", **binding)
    st.menu_button(
        _("Examples"),
        list(EXAMPLES),
        key=_EXAMPLES_KEY,
        on_click=params.update_url,
        args=[select_example],
    )
    return text


def validate_sentence(text: str) -> str:
    """Return `text`, or raise `InputError` if it is blank or too long."""
    if not text.strip():
        raise InputError(_("Type a sentence."))
    if len(text) > MAX_SENTENCE_LENGTH:
        raise InputError(
            _(
                "The text has {count:,} characters. This page takes one sentence of at most"
                " {limit:,} characters.",
                count=len(text),
                limit=MAX_SENTENCE_LENGTH,
            )
        )
    return text
