"""Links to the pages that sign users in and out."""

import html
from urllib.parse import urlencode

import streamlit as st

from seqcore.i18n import LANGUAGES, _, get_language
from seqlab.frontend.urls import get_url_path
from seqlab.server.auth import SIGN_OUT_PATH


def show_route_link(label: str, path: str) -> None:
    """Draw a link called `label` that opens the route `path` in this tab, in this language."""
    url = get_url_path(f"{path}?{urlencode({'lang': LANGUAGES[get_language()]})}")
    st.html(f'<a href="{url}" target="_self" style="color: inherit">{html.escape(label)}</a>')


def show_sign_out_link() -> None:
    """Draw the header's link that signs the user out."""
    with st.container(key="account", width="content", gap=None):
        show_route_link(_("Sign out"), SIGN_OUT_PATH)
