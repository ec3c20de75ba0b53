"""The Import view: upload or paste files, check their previews, and store their sentences."""

import functools
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from db import imported_documents
from db.imported_documents import DocumentSummary
from db.schema import Project
from seqcore.formats import FORMATS
from seqcore.i18n import _, ngettext
from seqlab.services import app_state, corpus_import, document_removal
from seqlab.services.accounts import get_owner_name
from seqlab.services.corpus_import import Upload
from seqlab.ui import deletion_messages
from seqlab.ui.annotate.import_preview import Source, clear_previews, show_previews
from seqlab.ui.components import confirm_deletion
from seqlab.ui.errors import display_input_errors
from seqlab.ui.formatting import format_sentence_count
from seqlab.ui.paste_limit import check_paste_length

_MAX_LISTED_DOCUMENTS = 50
_MAX_LISTED_TAGS = 60

# Keys in the session state.
_IMPORTED_COUNT_KEY = "imported-sentence-count"
_FORM_VERSION_KEY = "import-form-version"
_DISCARD_TAGS_KEY = "discard-tags"


class _ImportOptions(NamedTuple):
    is_accepted: bool  # whether the annotations are confirmed, and so learned
    duplicate_policy: str  # "refuse", "skip" or "keep"


def show_view(project: Project) -> None:
    """Draw the inputs, the previews and the list of imported files for `project`."""
    imported_count = st.session_state.pop(_IMPORTED_COUNT_KEY, None)
    if imported_count is not None:
        st.success(
            ngettext(
                "Imported {count:,} sentence.", "Imported {count:,} sentences.", imported_count
            )
        )
    sources = _choose_sources(project)
    with display_input_errors():
        corpus_import.check_size(_("Files"), sum(len(source.content) for source in sources))
        if sources:
            _show_import_form(project, sources)
        else:
            clear_previews()
            _show_supported_formats()
    _show_imported_documents(project)


def _choose_sources(project: Project) -> list[Source]:
    # A file uploader cannot be cleared, so each import changes the keys to get empty widgets.
    form_version = st.session_state.setdefault(_FORM_VERSION_KEY, 0)
    key_suffix = f"{project.uid}-{form_version}"
    file_column, paste_column = st.columns(2)
    files = file_column.file_uploader(
        _("Files"), accept_multiple_files=True, key=f"files-{key_suffix}"
    )
    text = paste_column.text_area(
        _("Or paste text in any supported format"), key=f"pasted-{key_suffix}"
    )
    sources = [Source(file.file_id, file.name, file.getvalue()) for file in files]
    if text.strip() and check_paste_length(text):
        content = text.encode(errors="surrogatepass")
        sources.append(Source(str(hash(text)), _("Pasted text"), content, "utf-8"))
    return sources


def _show_supported_formats() -> None:
    titles = " · ".join(_(file_format.title) for file_format in FORMATS.values())
    st.caption(_("Supported formats: {formats}", formats=titles))
    st.caption(_("Each file is previewed first. Nothing is stored until you click Import."))


def _show_import_form(project: Project, sources: Sequence[Source]) -> None:
    # The controls appear above the previews, but depend on the files that the previews parse.
    controls = st.container()
    keep_tags = not st.session_state.get(_DISCARD_TAGS_KEY)
    uploads = show_previews(project, sources, keep_tags=keep_tags)
    has_errors = len(uploads) < len(sources)
    with controls:
        _warn_about_new_tags(uploads)
        has_duplicates = _warn_about_duplicates(project, uploads)
        with st.container(horizontal=True, vertical_alignment="center"):
            label = _("Fix or remove the file with errors") if has_errors else _("Import")
            is_clicked = st.button(label, key="store", type="primary", disabled=has_errors)
            options = _choose_options(uploads, keep_tags=keep_tags, has_duplicates=has_duplicates)
        if is_clicked:
            with display_input_errors(), st.spinner(_("Importing"), show_time=True):
                _store_uploads(project, uploads, options)


def _warn_about_new_tags(uploads: Sequence[Upload]) -> None:
    tag_counts = sum((upload.new_tags for upload in uploads), Counter[str]())
    if tag_counts:
        tags = " ".join(tag for tag, _count in tag_counts.most_common(_MAX_LISTED_TAGS))
        message = ngettext(
            "Importing adds this new tag to the project’s tag set: {tags}",
            "Importing adds these new tags to the project’s tag set: {tags}",
            len(tag_counts),
            tags=tags,
        )
        st.text(f"⚠ {message}")


def _warn_about_duplicates(project: Project, uploads: Sequence[Upload]) -> bool:
    """Warn about each upload that mostly repeats known sentences. Return whether there is one."""
    duplicate_counts = corpus_import.count_duplicates(app_state.get_database(), project.id, uploads)
    has_duplicates = False
    for upload, duplicate_count in zip(uploads, duplicate_counts, strict=True):
        if corpus_import.is_duplicate_file(upload, duplicate_count):
            message = ngettext(
                "{name}: {count:,} sentence of {total:,} is already in the project"
                " or in an earlier file.",
                "{name}: {count:,} sentences of {total:,} are already in the project"
                " or in an earlier file.",
                duplicate_count,
                name=upload.name,
                total=len(upload.rows),
            )
            st.text(f"⚠ {message}")
            has_duplicates = True
    return has_duplicates


def _choose_options(
    uploads: Sequence[Upload], *, keep_tags: bool, has_duplicates: bool
) -> _ImportOptions:
    """Draw the checkboxes that apply to `uploads`, and return their values."""
    is_accepted = False
    if any(upload.token_count for upload in uploads):
        is_accepted = st.checkbox(
            _("The annotations are correct: accept them, and train the model on them"),
            key="accept-import",
        )
    if not keep_tags or any(upload.has_tags for upload in uploads):
        st.checkbox(_("Import the words without their tags"), key=_DISCARD_TAGS_KEY)
    duplicate_policy = "refuse"
    if has_duplicates:
        keeps_duplicates = st.checkbox(_("Import duplicate sentences too"), key="keep-duplicates")
        duplicate_policy = "keep" if keeps_duplicates else "skip"
    return _ImportOptions(is_accepted, duplicate_policy)


def _store_uploads(project: Project, uploads: Sequence[Upload], options: _ImportOptions) -> None:
    sentence_counts = corpus_import.store_uploads(
        app_state.get_database(),
        project.id,
        uploads,
        get_owner_name(),
        accepted=options.is_accepted,
        repeats=options.duplicate_policy,
    )
    st.session_state[_IMPORTED_COUNT_KEY] = sum(sentence_counts)
    st.session_state[_FORM_VERSION_KEY] += 1
    st.rerun()


def _show_imported_documents(project: Project) -> None:
    database = app_state.get_database()
    documents = imported_documents.list_documents(database, project.id)
    if not documents:
        return
    with st.expander(_("Imported files ({count:,})", count=len(documents))):
        st.caption(
            _("Removing a file removes its sentences, except those that someone has worked on.")
        )
        for document in documents[:_MAX_LISTED_DOCUMENTS]:
            with st.container(horizontal=True, vertical_alignment="center"):
                size = format_sentence_count(document.sentence_count)
                st.text(f"{document.name} · {size}", width="stretch")
                description = functools.partial(_describe_removal, project, document)
                key = f"remove-{project.uid}-{document.id}"
                if confirm_deletion(_("Remove"), description, key):
                    document_removal.delete_document(database, project.id, document.id)
                    st.rerun()


def _describe_removal(project: Project, document: DocumentSummary) -> str:
    counts = document_removal.count_removable(app_state.get_database(), project.id, document.id)
    return deletion_messages.describe_document(
        document.name, counts.removed_count, counts.kept_count
    )
