"""Keep the selection of a menu when the user changes the page or the language."""

from collections.abc import Collection
from typing import Any

import streamlit as st

from seqcore.i18n import get_language


def get_choice[Choice](name: str, choices: Collection[Choice]) -> Choice:
    """Return the selection of the menu `name` if it is among `choices`, or else the first."""
    choice: Choice | None = st.session_state.get(name)
    return choice if choice is not None and choice in choices else next(iter(choices))


def bind_choice(name: str, choices: Collection[object]) -> dict[str, Any]:
    """Return the keyword arguments that make a widget the menu `name`, which has `choices`.

    The first of `choices` is the default. It is None for a menu that starts without a selection.
    """
    # Streamlit identifies an option by its label, so each language needs a widget of its own.
    widget_key = f"{name}-{get_language()}"
    st.session_state[widget_key] = get_choice(name, choices)

    def store_choice() -> None:
        st.session_state[name] = st.session_state[widget_key]

    return {"key": widget_key, "on_change": store_choice}
