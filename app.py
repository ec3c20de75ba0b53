"""The app's entry point and navigation. Start it with `seqlab`, or with `streamlit run app.py`."""

import copy
import functools
import itertools
from collections.abc import Sequence

import streamlit as st
from starlette.middleware import Middleware

from seqcore.i18n import N_, _, get_language, language, set_language_provider
from seqlab.server import lifecycle, permissions, routes
from seqlab.server.auth import AuthorizationMiddleware
from seqlab.server.identity import IdentityMiddleware
from seqlab.server.language_links import LanguageCodeMiddleware
from seqlab.server.request_queue import request_queue
from seqlab.ui import errors, session
from seqlab.ui.account import show_sign_out_link
from seqlab.ui.closed_page import show_closed_page
from seqlab.ui.components import read_static_files
from seqlab.ui.language import get_session_language, show_language_switch
from seqlab.ui.session_watcher import watch_session
lazy from db.database import StorageError
lazy from seqlab.services.accounts import Principal

# The title of each page, by menu. A page's key is the name of its script in pages/, and also its
# URL path. The pages of the untitled menu are tabs, and the first allowed one is the home page.
MENUS = frozendict(
    {
        "": frozendict(
            assignments=N_("Assignments"),
            homework=N_("Homework"),
            tag=N_("Tag"),
            course=N_("Course"),
            classroom=N_("Class"),
            annotate=N_("Annotate"),
            train=N_("Train"),
            sign_ins=N_("Sign-ins"),
        ),
        N_("Algorithms"): frozendict(
            dictionary=N_("Dictionary"),
            hmm=N_("HMM"),
            viterbi=N_("Viterbi"),
            beam=N_("Beam search"),
            crf=N_("CRF"),
            marginals=N_("CRF marginals"),
            perceptron=N_("Perceptron"),
            gates=N_("LSTM gates"),
        ),
        N_("Evaluation"): frozendict(
            compare=N_("Compare"),
            models=N_("Models"),
        ),
    }
)


def list_allowed_pages(user: Principal) -> list[str]:
    """Return the names of the pages that `user` may open, the home page first."""
    audiences = permissions.list_audiences(user)
    names = itertools.chain.from_iterable(MENUS.values())
    return [name for name in names if permissions.get_page_audience(name) in audiences]


@request_queue.run_in_order()
def main() -> None:
    """Draw the header that all pages share, then run the requested page."""
    st.set_page_config(page_icon=read_static_files("icon.svg"), layout="wide")
    st.logo(read_static_files("logo.svg"), size="large")
    st.html(f"<style>{read_static_files('scale.css', 'app.css', 'account.css')}</style>")
    show_language_switch()
    try:
        # Otherwise, each translated message would read the language from the session's state.
        with language.set(get_session_language()):
            run_page()
    except StorageError as error:  # not a bug, so the terminal needs no traceback
        errors.show_error(error)


@functools.cache  # creating the pages takes a hundred file system calls
def create_menus(allowed_names: Sequence[str], _language: str) -> dict[str, list[st.Page]]:
    """Return all pages, by the translated title of their menu.

    A page outside `allowed_names` is hidden from its menu, and its URL shows the reason.
    """
    menus: dict[str, list[st.Page]] = {}
    for menu_title, page_titles in MENUS.items():
        # gettext translates the empty string to the header of its catalogue.
        pages = menus.setdefault(_(menu_title) if menu_title else "", [])
        for name, title in page_titles.items():
            create_page = functools.partial(st.Page, title=_(title), url_path=name)
            script_path = f"pages/{name}.py"
            if name not in allowed_names:
                show_page = functools.partial(show_closed_page, name, _(title))
                pages.append(create_page(show_page, visibility="hidden"))
            elif name == allowed_names[0]:
                # Streamlit serves the default page only at "/", so a hidden copy has its own path.
                pages.append(create_page(script_path, url_path="home", default=True))
                pages.append(create_page(script_path, visibility="hidden"))
            else:
                pages.append(create_page(script_path))
    return menus


def copy_menus(allowed_names: Sequence[str]) -> dict[str, list[st.Page]]:
    """Return the result of `create_menus` for one run, because `st.navigation` changes a page."""
    menus = create_menus(tuple(allowed_names), get_language())
    return {title: list(map(copy.copy, pages)) for title, pages in menus.items()}


def run_page() -> None:
    """Draw the navigation, and run the requested page."""
    user = session.get_current_user()
    allowed_names = list_allowed_pages(user)
    page = st.navigation(copy_menus(allowed_names), position="top")
    st.set_page_config(page_title=f"{page.title} · seqlab")
    page_name = page.url_path or allowed_names[0]
    if user.is_signed_in:
        show_sign_out_link()
    watch_session(user, page_name, allowed_names)
    session.wait_until_ready(page_name)
    with session.get_download_registry().track_run(page_name, user):
        page.run()


set_language_provider(get_session_language)
app = st.App(
    main,
    routes=routes.create_routes(),
    middleware=[
        Middleware(AuthorizationMiddleware),
        Middleware(IdentityMiddleware),
        Middleware(LanguageCodeMiddleware),
        Middleware(routes.NoCompressionMiddleware),
    ],
    lifespan=lifecycle.run_lifespan,
    on_script_error=errors.show_error,
)
