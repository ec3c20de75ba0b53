"""The language of a browser session."""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from seqcore.i18n import LANGUAGES, SOURCE_LANGUAGE


def _get_browser_language() -> str:
    code = (st.context.locale or "").partition("-")[0].lower()
    return code if code in LANGUAGES else SOURCE_LANGUAGE


def get_session_language() -> str | None:
    """Return the language code of the session that this thread runs, or None outside a session."""
    if get_script_run_ctx(suppress_warning=True) is None:
        return None
    code = st.session_state.get("lang")
    return code if code in LANGUAGES else _get_browser_language()


def show_language_switch() -> None:
    """Draw the language switch. Its value is a query parameter, so a reload or a link keeps it."""
    st.segmented_control(
        "Language / 语言",
        list(LANGUAGES),
        default=_get_browser_language(),
        required=True,
        format_func=LANGUAGES.__getitem__,
        key="lang",
        bind="query-params",
        label_visibility="collapsed",
        size="small",
    )
