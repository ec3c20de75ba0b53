"""The form that imports a colleague's file as their annotations."""

import streamlit as st

from db.schema import Project
from seqcore.errors import InputError
from seqcore.i18n import _, ngettext
from seqlab.services import annotator_import, app_state, corpus_import
from seqlab.services.annotator_import import ImportResult
from seqlab.ui.errors import display_input_errors

_RESULT_KEY = "annotator-import-result"


def show_form(project: Project) -> None:
    """Draw the form for `project`. It has no preview, which would show the annotations."""
    with st.expander(_("Import a colleague’s file")), st.form("annotator-import", border=False):
        st.caption(
            _(
                "The file’s words and tags become this person’s annotations of the project’s"
                " sentences that have the same text."
            )
        )
        name = st.text_input(_("Colleague’s name"), key="colleague-name", persist_state="session")
        file = st.file_uploader(_("Annotated file"), key="colleague-file")
        if st.form_submit_button(_("Import the annotations")):
            with display_input_errors():
                if file is None:
                    raise InputError(_("Choose a file first."))
                upload = corpus_import.parse_upload(project, file.getvalue(), file.name)
                st.session_state[_RESULT_KEY] = annotator_import.import_annotations(
                    app_state.get_database(), project.id, name, [upload]
                )
                st.rerun()
        result: ImportResult | None = st.session_state.pop(_RESULT_KEY, None)
        if result:
            _show_result(result)


def _show_result(result: ImportResult) -> None:
    st.success(
        ngettext(
            "Imported the annotation of {count:,} sentence.",
            "Imported the annotations of {count:,} sentences.",
            result.sentence_count,
        )
    )
    if result.unmatched_texts:
        st.text(f"⚠ {result.describe_unmatched()}")
