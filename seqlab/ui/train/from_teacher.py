"""The view that trains a new model on gold data and on raw text that a teacher model labels."""

from collections.abc import Mapping
from typing import NamedTuple

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from seqcore import InputError
from seqcore.i18n import _
from seqcore.models.loading import CUSTOM_PREFIX, list_models
from seqcore.models.metadata import ModelMetadata
from seqcore.training.from_teacher import DistillationConfig
from seqcore.training.raw_text import MAX_RAW_CHARACTER_COUNT
from seqlab.services import app_state, corpus_training
from seqlab.ui.choices import bind_choice
from seqlab.ui.errors import display_input_errors
from seqlab.ui.train.job_view import show_training_job
from seqlab.ui.train.training_form import TrainingForm


class _TeacherFields(NamedTuple):
    teacher_name: str | None
    raw_upload: UploadedFile | None
    max_sentence_count: int | None
    raw_credit: str
    raw_column: str
    segmenter_name: str | None
    pretokenized: bool


def show_teacher_view() -> None:
    """Draw the running training job, or else the last job's result and the distillation form."""
    is_running = show_training_job()
    if is_running:
        return
    st.write(
        _(
            "An accurate teacher model labels your raw text. A fast student model then learns from"
            " those labels and from your gold sentences. The teacher can be a starter model, or a"
            " neural network that you have trained under “From a corpus”."
        )
    )
    models = list_models()
    form = TrainingForm()
    with st.container(border=True):
        fields = _show_teacher_fields(models)
        st.subheader(_("Student and gold data"), anchor=False)
        with st.container(horizontal=True):
            form.show_model_fields("student-1")
            form.show_gold_menus()
        form.show_uploads()
        form.show_settings()
        form.show_templates()
        is_submitted = st.button(_("Start training"), type="primary")
    if is_submitted:
        with display_input_errors():
            _start_distillation(form, fields, models)
            st.rerun()


def _show_teacher_fields(models: Mapping[str, ModelMetadata]) -> _TeacherFields:
    names = sorted(models, key=lambda name: not name.startswith(CUSTOM_PREFIX))
    labels = {name: f"{name} · {_(models[name].task.title)}" for name in names}
    st.subheader(_("Teacher and raw text"), anchor=False)
    teacher_column, raw_column = st.columns(2)
    teacher_name = teacher_column.selectbox(
        _("Teacher model"),
        labels,
        index=None,
        format_func=labels.__getitem__,
        placeholder=_("none"),
        **bind_choice("teacher-model", [None, *labels]),
    )
    raw_upload = raw_column.file_uploader(
        _(
            "Raw text: up to {count:,} characters, in any format, plain or gzipped",
            count=MAX_RAW_CHARACTER_COUNT,
        ),
        key="raw-file",
    )
    with st.expander(_("Options for the raw text")):
        with st.container(horizontal=True):
            max_sentence_count = st.number_input(
                _("Sentences to label"),
                min_value=1,
                value=None,
                step=1000,
                placeholder=_("all"),
                key="raw-sentence-count",
            )
            table_column = st.text_input(
                _("Text column of a table: its header or number"), key="raw-column"
            )
            segmenter_name = st.selectbox(
                _("Segmenter, if the teacher is a tagger"),
                [name for name in names if models[name].task.finds_words],
                index=None,
                placeholder=_("the teacher’s own"),
                key="raw-segmenter",
            )
        credit = st.text_input(_("Authors and licence, for the model card"), key="raw-credit")
        pretokenized = st.checkbox(
            _("The text is already segmented: keep its words"), key="raw-pretokenized"
        )
    return _TeacherFields(
        teacher_name,
        raw_upload,
        max_sentence_count,
        credit.strip(),
        table_column.strip(),
        segmenter_name,
        pretokenized,
    )


def _start_distillation(
    form: TrainingForm, fields: _TeacherFields, models: Mapping[str, ModelMetadata]
) -> None:
    if fields.teacher_name is None or fields.raw_upload is None:
        raise InputError(_("Choose a teacher, and upload the raw text."))
    config, contents = form.create_config(models[fields.teacher_name].task.name)
    templates = form.read_templates(config.task)
    raw_path = corpus_training.get_upload_path("raw", fields.raw_upload.name)
    contents[raw_path] = fields.raw_upload.getvalue()
    distillation = DistillationConfig(
        teacher_name=fields.teacher_name,
        raw_path=str(raw_path),
        segmenter_name=fields.segmenter_name,
        raw_column=fields.raw_column or None,
        raw_credit=fields.raw_credit,
        pretokenized=fields.pretokenized,
        max_sentence_count=fields.max_sentence_count,
    )
    database = app_state.get_database()
    corpus_training.start_training(database, config, contents, distillation, templates=templates)
