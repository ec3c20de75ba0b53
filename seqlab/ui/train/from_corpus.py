"""The view that trains a new model on a corpus."""

import streamlit as st

from seqcore.i18n import _
from seqcore.models.task import TASKS
from seqlab.services import app_state, corpus_training
from seqlab.ui.choices import bind_choice
from seqlab.ui.errors import display_input_errors
from seqlab.ui.train.job_view import show_training_job
from seqlab.ui.train.training_form import TrainingForm


def show_corpus_view() -> None:
    """Draw the running training job, or else the last job's result and the form for a new job."""
    is_running = show_training_job()
    if is_running:
        return
    form = TrainingForm()
    task_titles = {name: _(task.title) for name, task in TASKS.items()}
    with st.container(border=True):
        with st.container(horizontal=True):
            form.show_model_fields("model-1")
            task = st.selectbox(
                _("Task"),
                task_titles,
                format_func=task_titles.__getitem__,
                **bind_choice("training-task", task_titles),
            )
            form.show_gold_menus()
        form.show_uploads()
        form.show_settings()
        form.show_templates()
        is_submitted = st.button(_("Start training"), type="primary")
    if is_submitted:
        with display_input_errors():
            config, contents = form.create_config(task)
            templates = form.read_templates(task)
            database = app_state.get_database()
            corpus_training.start_training(database, config, contents, templates=templates)
            st.rerun()
