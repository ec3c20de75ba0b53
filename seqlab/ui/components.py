"""Components that several pages share. They insert users' text only as text nodes."""

import functools
from collections.abc import Callable

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from seqcore.i18n import _
from seqlab.frontend.urls import get_url_path
from seqlab.paths import STATIC_DIRECTORY

# A word's confidence is also displayed as a number if it is below this.
LOW_CONFIDENCE_THRESHOLD = 0.8

_STYLE_SHEETS = frozendict(
    sentences=("words.css", "sentences.css"),
    concordance=("words.css", "concordance.css"),
    figure=("words.css", "figure.css"),
    course=("words.css", "figure.css", "course.css"),
    homework=("words.css", "figure.css", "course.css", "homework.css"),
    editor=("words.css", "editor.css", "editor-details.css"),
)
_CONFIRMATION_WIDTH = 320  # pixels


@functools.cache
def read_static_files(*file_names: str) -> str:
    """Return the joined text of the files `file_names` in ui/static."""
    paths = [STATIC_DIRECTORY / file_name for file_name in file_names]
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


@functools.cache
def get_component(name: str) -> ComponentRenderer:
    """Return the component that ui/static/`name`.js exports.

    Pass its `data` as JSON bytes. For any other type, Streamlit imports pandas to look for
    data frames.
    """
    # Streamlit accepts one inline script. This one imports a module, which can import others.
    module_path = get_url_path(f"/seqlab/static/{name}.js")
    loader = f"""
        const module = await import(new URL("{module_path}", location.href));
        const parseData = (bytes) => JSON.parse(new TextDecoder().decode(bytes));
        export default (component) =>
            module.default({{ ...component, data: parseData(component.data) }});
    """
    css = read_static_files(*_STYLE_SHEETS.get(name, ()))
    return st.components.v2.component(
        f"seqlab.{name}", html='<div class="root"></div>', css=css, js=loader
    )


def confirm_deletion(label: str, description: str | Callable[[], str], key: str) -> bool:
    """Draw a button called `label` that asks for confirmation. Return whether it was just given.

    `description` is plain text that says what is deleted, with counts. If it is a function, it is
    called only while the confirmation is open. `key` identifies the object to delete.
    """
    confirm_key = f"{key}-confirm"

    def close_confirmation() -> None:
        st.session_state[key] = False

    confirmation = st.popover(label, key=key, on_change="rerun")
    if confirmation.open:
        with confirmation, st.container(width=_CONFIRMATION_WIDTH):
            st.text(description if isinstance(description, str) else description())
            with st.container(horizontal=True):
                st.button(_("Cancel"), key=f"{key}-cancel", on_click=close_confirmation)
                st.button(
                    _("Delete permanently"),
                    key=confirm_key,
                    type="primary",
                    on_click=close_confirmation,
                )
    # The click has closed the confirmation, so this run does not draw the button.
    return bool(st.session_state.get(confirm_key))
