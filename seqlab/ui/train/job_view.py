"""The progress and the result of the job that trains a new model."""

from pathlib import PurePath

import streamlit as st

from db.job_schema import Job
from db.jobs import request_cancellation
from seqcore import charts
from seqcore.i18n import _, ngettext
from seqcore.models.loading import CUSTOM_PREFIX
from seqcore.models.task import get_task
from seqcore.training.from_teacher import ROLE_TITLES, STAGE_TITLES
from seqlab.services import app_state, corpus_training
from seqlab.ui.figure import show_figure
from seqlab.ui.formatting import format_percentage

_POLL_INTERVAL_SECONDS = 1


def show_training_job() -> bool:
    """Draw the progress or the result of the latest job, and return whether it is running."""
    job = corpus_training.find_training_job(app_state.get_database())
    if job and job.is_running:
        _poll_progress()
        return True
    if job:
        _show_result(job)
    return False


@st.fragment(run_every=_POLL_INTERVAL_SECONDS)
def _poll_progress() -> None:
    database = app_state.get_database()
    job = corpus_training.find_training_job(database)
    if job is None or not job.is_running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        message = _("Training is running. It continues if you close this tab or stop the app.")
        st.progress(min(job.progress, 1.0), message)
        st.button(_("Cancel"), on_click=request_cancellation, args=(database, job.uid))
    stage = corpus_training.read_stage(job)
    if stage:
        st.caption(
            _(
                "Step {number} of {count}: {title} ({fraction:.0%})",
                number=list(STAGE_TITLES).index(stage) + 1,
                count=len(STAGE_TITLES),
                title=_(STAGE_TITLES[stage]),
                fraction=job.progress,
            )
        )
    _show_curves(job)


def _show_result(job: Job) -> None:
    model_name = CUSTOM_PREFIX + PurePath(corpus_training.read_config(job).output_directory).name
    if job.status == "done":
        st.success(
            _(
                "The model `{name}` is trained. You can select it in the model menus.",
                name=model_name,
            )
        )
        _show_comparison(job)
    elif job.status == "failed":
        st.error(_("Training failed."))
        # The user knows an upload by its own name, and not by the directory of its copy.
        error_message = corpus_training.remove_upload_directories(job.error_message)
        st.text(error_message or _("The server’s terminal shows the cause."))
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(_("The training of `{name}` was stopped.", name=model_name))
            st.button(
                _("Resume"),
                on_click=corpus_training.resume_training,
                args=(app_state.get_database(), job),
            )
    _show_curves(job)


def _show_comparison(job: Job) -> None:
    comparison = corpus_training.read_comparison(job)
    if comparison is None:
        return
    config = corpus_training.read_config(job)
    task = get_task(config.task)
    metric_title = _(task.metric_title)
    if config.dev_path:
        heading = ngettext(
            "{metric} on {count:,} dev sentence",
            "{metric} on {count:,} dev sentences",
            comparison.sentence_count,
            metric=metric_title,
        )
    else:
        heading = ngettext(
            "{metric} on {count:,} held-out gold sentence",
            "{metric} on {count:,} held-out gold sentences",
            comparison.sentence_count,
            metric=metric_title,
        )
    st.write(heading)
    with st.container(horizontal=True):
        for role, title in ROLE_TITLES.items():
            report = comparison.reports.get(role)
            if report:
                lower, upper = map(format_percentage, report.intervals[task.metric])
                interval = _("95% interval: {lower} to {upper}", lower=lower, upper=upper)
                st.metric(_(title), format_percentage(report.scores[task.metric]), help=interval)


def _show_curves(job: Job) -> None:
    metadata = corpus_training.read_metadata(job)
    if metadata is None:
        return
    score_column, loss_column = st.columns(2)
    with score_column:
        show_figure(charts.curves(metadata), "curve-score", "")
    if "loss" in metadata.curves:
        with loss_column:
            show_figure(charts.curves(metadata, loss=True), "curve-loss", "")
