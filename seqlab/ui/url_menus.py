"""Menus of stored objects, such as projects. A selection changes only when the user changes it."""

import json
from collections.abc import Collection, Mapping

import streamlit as st

from seqcore.i18n import get_language
from seqlab.ui.components import get_component
from seqlab.ui.query_params import has_missed_change

_MENU_WIDTH = 250  # pixels


def resolve_selection(param: str, session_key: str, options: Collection[str]) -> str:
    """Return the one of `options` that `param` or `session_key` selects, or else the first.

    The result is stored in both the URL and the session, so that it survives a reload, a visit to
    another page, and a new first option.
    """
    candidates = st.query_params.get(param), st.session_state.get(session_key), *options
    selection = next(str(candidate) for candidate in candidates if candidate in options)
    st.session_state[session_key] = selection
    # Each write to `st.query_params` adds a history entry, which would cost a press of Back.
    data = {"param": param, "value": selection, "requested": st.query_params.to_dict()}
    get_component("url-writer")(key=f"url-writer-{param}", data=json.dumps(data).encode())
    return selection


def show_menu(label: str, param: str, labels: Mapping[str, str], selection: str) -> None:
    """Draw the menu `label` at the key `selection` of `labels`. A change goes to `param`."""
    # Streamlit identifies an option by its label, so a changed label needs a new widget.
    widget_key = f"{param}-menu-{get_language()}-{hash(tuple(labels.items()))}"

    def store_selection() -> None:
        st.query_params[param] = st.session_state[widget_key]

    if has_missed_change(widget_key, selection):
        store_selection()
        st.rerun()
    st.session_state[widget_key] = selection
    st.selectbox(
        label,
        labels,
        format_func=labels.__getitem__,
        key=widget_key,
        on_change=store_selection,
        label_visibility="collapsed",
        width=_MENU_WIDTH,
    )
