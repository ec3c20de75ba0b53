"""The form fields that every new model has: its name, algorithm, gold data and settings."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from db import projects, sentences
from db.schema import CONFIRMED_STATUSES
from seqcore import InputError
from seqcore.features.template_files import parse_templates
from seqcore.formats.files import decode_bytes
from seqcore.i18n import _
from seqcore.models.loading import get_custom_models_directory
from seqcore.models.registry import ALGORITHMS, DEFAULT_ALGORITHM
from seqcore.models.task import get_task
from seqcore.paths import get_corpora_directory
from seqcore.training.datasets import CORPORA, get_corpus_path
from seqcore.training.from_files import TrainingConfig
from seqcore.training.settings import parse_settings
from seqcore.training.train import check_capabilities
from seqlab.services import app_state, corpus_export
from seqlab.services.corpus_training import get_upload_path
from seqlab.ui.choices import bind_choice
from seqlab.ui.project_menu import get_project_labels

_MAX_MODEL_NAME_LENGTH = 40


@dataclass
class TrainingForm:
    """The values of the fields. Each `show_` method draws some of them."""

    model_name: str = ""
    algorithm: str = DEFAULT_ALGORITHM
    corpus: str | None = None
    project_name: str | None = None
    uploads: dict[str, UploadedFile] = field(default_factory=dict)  # by role, such as "dev"
    settings_text: str = ""
    templates_text: str = ""
    templates_upload: UploadedFile | None = None

    def show_model_fields(self, default_name: str) -> None:
        """Draw the name, which starts as `default_name`, and the algorithm."""
        self.model_name = st.text_input(_("Name"), default_name, key=f"name-{default_name}").strip()
        self.algorithm = st.selectbox(_("Algorithm"), ALGORITHMS, key="algorithm")

    def show_gold_menus(self) -> None:
        """Draw the menus of gold data that needs no upload."""
        directory = get_corpora_directory()
        corpora = [name for name in CORPORA if get_corpus_path(directory, name, "train").exists()]
        self.corpus = st.selectbox(
            _("Downloaded corpus"),
            corpora,
            index=None,
            placeholder=_("none"),
            help=_("This menu lists the corpora that you downloaded with `seqlab corpora get`."),
            key="gold-corpus",
        )
        labels = _list_annotated_projects()
        self.project_name = st.selectbox(
            _("Annotated project"),
            labels,
            index=None,
            format_func=labels.__getitem__,
            placeholder=_("none"),
            help=_("The sentences that you have saved in the project are the gold data."),
            **bind_choice("gold-project", [None, *labels]),
        )

    def show_uploads(self) -> None:
        """Draw the uploaders of the training file, the dev file and the vectors."""
        labels = {
            "train": _("Training file, in place of a downloaded corpus"),
            "dev": _("Dev file (optional)"),
            "vectors": _("Neural network vectors (optional)"),
        }
        for role, column in zip(labels, st.columns(len(labels)), strict=True):
            upload = column.file_uploader(labels[role], key=f"{role}-file")
            if upload:
                self.uploads[role] = upload

    def show_settings(self) -> None:
        """Draw the field of the hyperparameters."""
        self.settings_text = st.text_area(
            _("Training settings, one on each line (optional)"),
            placeholder="epochs = 10",
            height=68,
            key="training-settings",
        )

    def show_templates(self) -> None:
        """Draw the field and the uploader of the feature templates."""
        with st.expander(_("Feature templates (optional)")):
            st.caption(
                _(
                    "Templates replace the default features of a perceptron or a CRF. Write them"
                    " in the syntax of seqlab or of CRF++. The CRF page shows the features that"
                    " they fire."
                )
            )
            text_column, upload_column = st.columns(2)
            self.templates_text = text_column.text_area(
                _("Templates, one on each line"),
                placeholder="char[-1]+char\nU01:%x[0,0]",
                key="templates",
            )
            self.templates_upload = upload_column.file_uploader(
                _("Template file"), key="template-file"
            )

    def read_templates(self, task_name: str) -> list[str]:
        """Return the typed or uploaded templates for `task_name`, or [] if there are none.

        Raise `InputError` if one is invalid, or if the algorithm does not accept it.
        """
        task = get_task(task_name)
        upload = self.templates_upload
        is_typed = bool(self.templates_text.strip())
        if upload and is_typed:
            raise InputError(_("Either type the templates or upload a template file, not both."))
        templates = []
        if upload:
            text = decode_bytes(upload.getvalue(), upload.name)
            templates = parse_templates(text, upload.name, task.attributes)
        elif is_typed:
            templates = parse_templates(self.templates_text, _("Templates"), task.attributes)
        check_capabilities(self.algorithm, task, templates)
        return templates

    def create_config(self, task: str) -> tuple[TrainingConfig, dict[Path, bytes]]:
        """Return the configuration for `task`, and the content of each file that the job needs."""
        output_directory = _choose_output_directory(self.model_name)
        paths = {}
        contents = {}
        if self.corpus and "train" not in self.uploads:
            for split in ("train", "dev"):
                paths[split] = get_corpus_path(get_corpora_directory(), self.corpus, split)
        for role, upload in self.uploads.items():
            paths[role] = get_upload_path(role, upload.name)
            contents[paths[role]] = upload.getvalue()
        if ("train" in paths) == bool(self.project_name):
            message = _("Choose one source of gold data: a downloaded corpus, a project or a file.")
            raise InputError(message)
        if self.project_name:
            paths["train"] = get_upload_path("train", f"{self.project_name}.jsonl")
            contents[paths["train"]] = _export_saved_sentences(self.project_name)
        config = TrainingConfig(
            self.algorithm,
            task,
            train_path=str(paths["train"]),
            output_directory=str(output_directory),
            dev_path=str(paths["dev"]) if "dev" in paths else None,
            settings=parse_settings(self.settings_text, _("Settings")),
        )
        if "vectors" in paths:
            config.settings["vectors"] = str(paths["vectors"])
        return config, contents


def _list_annotated_projects() -> dict[str, str]:
    """Return the menu label of each project that has saved sentences, by name."""
    database = app_state.get_database()
    labels = get_project_labels()
    return {
        project.name: labels.get(project.name, project.name)
        for project in projects.list_projects(database)
        if sentences.count_confirmed(sentences.count_by_status(database, project.id))
    }


def _export_saved_sentences(project_name: str) -> bytes:
    project = app_state.get_project(project_name)
    result = corpus_export.export_corpus(
        app_state.get_database(), project, "jsonl", CONFIRMED_STATUSES, lossy=True
    )
    return result.files[""]


def _choose_output_directory(model_name: str) -> Path:
    if len(model_name) > _MAX_MODEL_NAME_LENGTH or not re.fullmatch(r"\w[\w-]*", model_name):
        message = _(
            "The model’s name must be 1 to {limit} letters, digits and hyphens, and cannot start"
            " with a hyphen.",
            limit=_MAX_MODEL_NAME_LENGTH,
        )
        raise InputError(message)
    output_directory = get_custom_models_directory() / model_name
    if output_directory.exists():
        message = _("A model called {name} exists already. Choose another name.", name=model_name)
        raise InputError(message)
    return output_directory
