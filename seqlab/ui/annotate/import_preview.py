"""Parse the files of the Import view, and preview how each one was read."""

import itertools
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import streamlit as st

from db.schema import Project
from seqcore.errors import InputError
from seqcore.formats import FORMATS, ReadOptions
from seqcore.formats.encoding import ENCODINGS
from seqcore.formats.table_layout import Layout
from seqcore.i18n import _, ngettext
from seqlab.services import corpus_import
from seqlab.services.corpus_import import Upload
from seqlab.ui.annotate.table_columns import get_chosen_columns, show_column_menus
from seqlab.ui.choices import bind_choice
from seqlab.ui.formatting import MISSING_VALUE, format_corpus_size
from seqlab.ui.sentence_list import SentenceNote, show_sentences
from seqlab.ui.tag_guide import get_project_guide

_CACHE_KEY = "parsed-uploads"  # in the session state
_MAX_LISTED_NOTICE_COUNT = 5
_MAX_LISTED_FIELD_COUNT = 20


class Source(NamedTuple):
    """An uploaded file, or pasted text."""

    id: str
    name: str
    content: bytes
    fixed_encoding: str | None = None  # None if the encoding is detected or chosen

    @property
    def encoding_widget_key(self) -> str:
        """The session state key of the encoding that the user chose."""
        return f"encoding-{self.id}"

    @property
    def format_key(self) -> str:
        """The session state key of the format that the user chose."""
        return f"format-{self.id}"

    @property
    def wrapping_widget_key(self) -> str:
        """The session state key of the choice to join hard-wrapped lines."""
        return f"join-lines-{self.id}"

    @property
    def table_key(self) -> str:
        """Identifies the chosen columns, which do not apply in another encoding or format."""
        encoding = st.session_state.get(self.encoding_widget_key)
        format_name = st.session_state.get(self.format_key)
        return f"columns-{self.id}-{encoding}-{format_name}"


class _Choices(NamedTuple):
    """How the user wants one source to be read. None means detection."""

    encoding: str | None
    format_name: str | None
    table_columns: frozendict[str, str]
    join_wrapped_lines: bool
    keep_tags: bool


@dataclass
class _ParseResult:
    upload: Upload | None = None
    error_message: str = ""
    layouts: list[Layout] = field(default_factory=list)  # of each table that was read
    notices: list[str] = field(default_factory=list)  # about the first parts that were skipped
    unlisted_notice_count: int = 0

    def add_notice(self, message: str) -> None:
        """Record `message`, or only count it if there are many."""
        if len(self.notices) < _MAX_LISTED_NOTICE_COUNT:
            self.notices.append(message)
        else:
            self.unlisted_notice_count += 1


def show_previews(project: Project, sources: Sequence[Source], *, keep_tags: bool) -> list[Upload]:
    """Draw a preview of each of `sources`, and return those that parse without an error.

    Tags are matched to the tag set of `project`, or are discarded if `keep_tags` is false.
    """
    # Parsing a large file takes seconds, so each run reuses the results of the previous run.
    previous_results: dict[Hashable, _ParseResult] = st.session_state.get(_CACHE_KEY, {})
    current_results: dict[Hashable, _ParseResult] = {}
    st.session_state[_CACHE_KEY] = current_results
    uploads = []
    for source in sources:
        choices = _Choices(
            encoding=source.fixed_encoding or st.session_state.get(source.encoding_widget_key),
            format_name=st.session_state.get(source.format_key),
            table_columns=get_chosen_columns(source.table_key),
            join_wrapped_lines=st.session_state.get(source.wrapping_widget_key, False),
            keep_tags=keep_tags,
        )
        cache_key = project.uid, tuple(project.tags), source.id, choices
        result = previous_results.get(cache_key) or _parse_source(project, source, choices)
        current_results[cache_key] = result
        with st.container(border=True):
            _show_preview(project, source, result)
        if result.upload:
            uploads.append(result.upload)
    return uploads


def clear_previews() -> None:
    """Release the parsed files that `show_previews` keeps in the session state."""
    st.session_state.pop(_CACHE_KEY, None)


def _parse_source(project: Project, source: Source, choices: _Choices) -> _ParseResult:
    result = _ParseResult()
    options = ReadOptions(
        table_columns=choices.table_columns,
        join_wrapped_lines=choices.join_wrapped_lines,
        on_skip=result.add_notice,
        on_table=result.layouts.append,
    )
    try:
        with st.spinner(_("Reading"), show_time=True):
            result.upload = corpus_import.parse_upload(
                project,
                source.content,
                source.name,
                choices.encoding,
                choices.format_name,
                keep_tags=choices.keep_tags,
                options=options,
            )
    except InputError as error:
        result.error_message = str(error)
    return result


def _show_preview(project: Project, source: Source, result: _ParseResult) -> None:
    upload = result.upload
    _show_header(source, upload)
    show_column_menus(source.table_key, result.layouts[0] if result.layouts else None)
    # The checkbox stays after an error that joining caused, so that it can be cleared.
    if (upload and upload.is_hard_wrapped) or st.session_state.get(source.wrapping_widget_key):
        label = _("The lines seem to be hard-wrapped: join them")
        st.checkbox(label, key=source.wrapping_widget_key)
    _show_notices(result)
    if not upload:
        st.text(f"⚠ {result.error_message}")
        return
    if upload.field_names:
        names = " · ".join(itertools.islice(upload.field_names, _MAX_LISTED_FIELD_COUNT))
        st.text(_("Metadata that stays with each sentence: {names}", names=names))
    notes = [SentenceNote(_("line {number}", number=sentence.line)) for sentence in upload.preview]
    show_sentences(upload.preview, get_project_guide(project), f"preview-{source.id}", notes=notes)


def _show_notices(result: _ParseResult) -> None:
    messages = list(result.notices)
    if result.unlisted_notice_count:
        message = ngettext(
            "{count:,} more part of the file was skipped",
            "{count:,} more parts of the file were skipped",
            result.unlisted_notice_count,
        )
        messages.append(message)
    if messages:
        st.text("\n".join(f"⚠ {message}" for message in messages))


def _show_header(source: Source, upload: Upload | None) -> None:
    """Draw the name and size of `source`, and the menus that override what was detected."""
    format_labels = {name: _(file_format.title) for name, file_format in FORMATS.items()}
    size = _format_size(upload) if upload else ""
    detected_encoding = upload.encoding if upload else None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text(f"{source.name}\n{size}", width="stretch")
        if not source.fixed_encoding:
            st.selectbox(
                _("Encoding"),
                ENCODINGS,
                index=None,
                placeholder=detected_encoding or MISSING_VALUE,
                accept_new_options=True,
                key=source.encoding_widget_key,
                width=170,
            )
        st.selectbox(
            _("Format"),
            format_labels,
            index=None,
            format_func=format_labels.__getitem__,
            placeholder=format_labels[upload.format] if upload else MISSING_VALUE,
            width=210,
            **bind_choice(source.format_key, [None, *format_labels]),
        )


def _format_size(upload: Upload) -> str:
    if upload.token_count:
        return format_corpus_size(len(upload.rows), upload.token_count)
    return ngettext(
        "{count:,} sentence of raw text", "{count:,} sentences of raw text", len(upload.rows)
    )
