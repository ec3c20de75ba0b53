"""The view that retrains a project's model on its corrections, and lists its versions."""

import functools

import streamlit as st

from db import jobs, projects, sentences, versions
from db.job_schema import Job
from db.schema import STATUS_NEW, VERSION_WITH_CORPUS, Project
from seqcore.i18n import _, ngettext
from seqlab.server.auth import is_classroom
from seqlab.services import app_state, base_models
from seqlab.services.retraining_job import start_retraining
from seqlab.ui.train.first_steps import show_annotate_link, show_first_steps
from seqlab.ui.train.reports import show_report
from seqlab.ui.train.version_list import show_model_download, show_versions

_POLL_INTERVAL_SECONDS = 0.25


def show_corrections_view(project: Project) -> None:
    """Draw the retraining controls, the latest report and the versions of `project`."""
    database = app_state.get_database()
    counts = sentences.count_by_status(database, project.id)
    confirmed_count = sentences.count_confirmed(counts)
    job = jobs.get_latest_job(database, project.id)
    is_running = job is not None and job.is_running
    # These are read after the job, so that the version of a job that just finished is included.
    project = projects.get_project(database, project.id)
    stored_versions = versions.list_versions(database, project.id)
    if not confirmed_count and not stored_versions:
        show_first_steps(project, counts[STATUS_NEW])
        return

    st.write(
        ngettext("{count:,} sentence is saved.", "{count:,} sentences are saved.", confirmed_count),
        _(
            "The model learns each sentence when you save it."
            " Retraining starts again from the base model, and learns all saved sentences together."
        ),
    )
    if not stored_versions and not is_running:
        st.info(
            _(
                "Press Retrain to make the first version of your model, and to see what your"
                " corrections changed. You can return to the base model at any time."
            )
        )
    uses_corpus = any(
        version.number == project.version and version.kind == VERSION_WITH_CORPUS
        for version in stored_versions
    )
    _show_controls(
        project, can_retrain=confirmed_count > 0 and not is_running, uses_corpus=uses_corpus
    )
    if is_running:
        _poll_progress(project.id)
    else:
        if job:
            _show_failure(job)
        reported_version = next((version for version in stored_versions if version.report), None)
        if reported_version:
            is_newest = reported_version is stored_versions[0]
            show_report(project, reported_version, is_newest=is_newest)
    show_annotate_link(project, _("Correct more sentences"))
    show_versions(project, stored_versions, is_locked=is_running)


def _show_controls(project: Project, *, can_retrain: bool, uses_corpus: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        button_container = st.container(width="content")  # filled once the checkbox is read
        show_model_download(project, None)
        missing_corpus = base_models.find_missing_corpus(project)
        with_corpus = st.checkbox(
            _("Also train the base model again"),
            # Retraining without the corpus would discard the active version's base model.
            value=uses_corpus and missing_corpus is None,
            disabled=missing_corpus is not None,
            key=f"with-corpus-{project.uid}-{uses_corpus}",
            help=_(
                "Trains the base model on its original corpus, if it has one, together with the"
                " saved sentences. This takes several seconds longer."
            ),
        )
        if missing_corpus:
            st.caption(
                _(
                    "To retrain the base model, download its corpus: `seqlab corpora get {name}`",
                    name=missing_corpus,
                )
            )
        button_container.button(
            _("Retrain"),
            type="primary",
            disabled=not can_retrain,
            on_click=functools.partial(
                start_retraining,
                app_state.get_project_model(project),
                with_corpus=with_corpus,
                in_subprocess=is_classroom(),
            ),
        )


@st.fragment(run_every=_POLL_INTERVAL_SECONDS)
def _poll_progress(project_id: int) -> None:
    job = jobs.get_latest_job(app_state.get_database(), project_id)
    if job is None or not job.is_running:
        st.rerun()
    st.progress(job.progress, _("Retraining. You can leave this page and keep annotating."))


def _show_failure(job: Job) -> None:
    if job.status == "failed":
        st.error(_("Retraining failed, so the model is unchanged."))
        st.text(job.error_message or _("The server’s terminal shows the cause."))
    elif job.status == "stopped":
        st.error(_("The retraining process stopped before it finished, so the model is unchanged."))
