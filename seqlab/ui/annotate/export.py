"""The Export view: download a project's sentences as a corpus, or the project as an archive."""

import functools
from typing import NamedTuple

import streamlit as st

from db import annotators, projects
from db.schema import Project, StatusFilter
from seqcore.formats import FORMATS, WRITABLE_FORMATS
from seqcore.formats.round_trip import LossyWriteError
from seqcore.i18n import _, ngettext
from seqlab.services import app_state, archives, corpus_export, teams
from seqlab.services.corpus_export import ExportResult
from seqlab.ui.choices import bind_choice
from seqlab.ui.downloads import get_file_stem, show_download
from seqlab.ui.errors import display_input_errors, show_input_error
from seqlab.ui.query_params import QueryParams
from seqlab.ui.statuses import STATUS_TITLES, choose_statuses

_ANNOTATOR_MENU_WIDTH = 360  # pixels
_MAX_SEED = 10**9
_UNSPLIT = ""  # the key in `ExportResult.files` of a corpus that is not split


class _ExportOptions(NamedTuple):
    format_name: str
    statuses: list[StatusFilter]
    split: str  # as typed, such as "80/10/10"; empty for a single file
    seed: int
    include_predictions: bool
    annotator: str | None  # None for the adjudicated corpus


def show_view(project: Project) -> None:
    """Draw the export form and the archive button for `project`."""
    options = _choose_options(_choose_annotator(project))
    if options:
        with display_input_errors():
            result = _export_corpus(project, options)
            file_stem = get_file_stem(project, options.annotator or "")
            _show_result(result, file_stem, FORMATS[options.format_name].extension)
    _show_archive_download(project)


def _choose_annotator(project: Project) -> str | None:
    """If `project` has a team, draw its menu. Return a name, or None for the adjudicated corpus."""
    team = annotators.list_annotators(app_state.get_database(), project.id)
    if not team:
        return None
    labels = {"": _("The adjudicated corpus"), teams.OWNER_NAME: _("My own annotations")}
    labels |= {member.name: _("Annotations by {name}", name=member.name) for member in team}
    name: str = st.selectbox(
        _("What to export"),
        labels,
        format_func=labels.__getitem__,
        width=_ANNOTATOR_MENU_WIDTH,
        **QueryParams().bind_widget("annotator", "", labels),
    )
    if not name:
        st.caption(
            _(
                "Each sentence has its adjudicated annotation, or else the one that none of its"
                " annotators contradicts."
            )
        )
    return name or None


def _choose_options(annotator: str | None) -> _ExportOptions | None:
    """Draw the export form, and return its values with `annotator` if it was just submitted."""
    # Running text is written with one sentence on each line, so it would duplicate that format.
    labels = {
        name: _(FORMATS[name].title)
        for name in WRITABLE_FORMATS
        if not FORMATS[name].is_running_text
    }
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            format_name = st.selectbox(
                _("Format"),
                labels,
                format_func=labels.__getitem__,
                width=210,
                **bind_choice("export-format", labels),
            )
            statuses = choose_statuses(default=list(STATUS_TITLES), key="export-statuses")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            split = st.text_input(
                _("Train/dev/test split (optional)"),
                placeholder="80/10/10",
                width=210,
                key="export-split",
            )
            seed = st.number_input(_("Random seed"), 0, _MAX_SEED, width=130, key="export-seed")
            include_predictions = st.checkbox(
                _("Fill in missing words and tags with the model’s predictions"),
                wrap=True,
                key="export-predictions",
            )
        if not st.button(_("Prepare the file"), type="primary"):
            return None
    return _ExportOptions(format_name, statuses, split, seed, include_predictions, annotator)


def _export_corpus(project: Project, options: _ExportOptions) -> ExportResult:
    split = corpus_export.parse_split(options.split) if options.split.strip() else None
    database = app_state.get_database()
    model = None
    if options.include_predictions:
        workspace_id = teams.get_workspace_id(database, project.id, options.annotator)
        workspace = projects.get_project(database, workspace_id)
        model = app_state.get_project_model(workspace).wait_until_synchronized().learner
    export_corpus = functools.partial(
        corpus_export.export_corpus,
        database,
        project,
        options.format_name,
        options.statuses,
        split=split,
        seed=options.seed,
        model=model,
        annotator=options.annotator,
    )
    try:
        return export_corpus()
    except LossyWriteError as error:
        result = export_corpus(lossy=True)
        show_input_error(error)
        st.caption(_("Choose another format, or download the file with such changes."))
        return result


def _show_result(result: ExportResult, file_stem: str, extension: str) -> None:
    if _UNSPLIT in result.files:
        content = result.files[_UNSPLIT]
        file_name = f"{file_stem}.{extension}"
    else:
        content = result.to_zip(file_stem, extension)
        file_name = f"{file_stem}.zip"
    label = ngettext(
        "Download {count:,} sentence", "Download {count:,} sentences", result.sentence_count
    )
    show_download(label, lambda: content, file_name)
    if result.disputed_count:
        message = ngettext(
            "{count:,} disputed sentence is omitted until you adjudicate it, in the Team view.",
            "{count:,} disputed sentences are omitted until you adjudicate them, in the Team view.",
            result.disputed_count,
        )
        st.warning(message)
    if result.omitted_count:
        message = ngettext(
            "{count:,} sentence is omitted because it is not segmented yet.",
            "{count:,} sentences are omitted because they are not segmented yet.",
            result.omitted_count,
        )
        st.caption(message)
    if result.respaced_count:
        message = ngettext(
            "This format keeps all words and tags, but changes the spacing of {count:,} sentence.",
            "This format keeps all words and tags, but changes the spacing of {count:,} sentences.",
            result.respaced_count,
        )
        st.caption(message)


def _show_archive_download(project: Project) -> None:
    database = app_state.get_database()
    st.header(_("Project archive"), anchor=False)
    st.caption(
        _(
            "An archive is one file with the project’s sentences, correction history, settings"
            " and model versions. You can restore an archive in the Project view."
        )
    )
    show_download(
        _("Download the archive"),
        lambda: archives.create_archive(database, project),
        f"{get_file_stem(project)}.{archives.EXTENSION}",
        icon=":material/archive:",
    )
