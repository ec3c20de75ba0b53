"""The Project view: edit or delete the current project, and create or restore another."""

from typing import Literal

import streamlit as st

from db import deletion_counts, projects
from db.schema import Project
from seqcore.errors import InputError
from seqcore.formats.word_lists import WordList
from seqcore.i18n import N_, _
from seqcore.models import blank, loading
from seqcore.models.listed_tags import find_required_labels
from seqcore.models.standards import STANDARDS
from seqcore.models.task import SEGMENTATION, UPOS_TAGGING, XPOS_TAGGING, Task
from seqlab.services import app_state, archives, base_models, project_management
from seqlab.ui import deletion_messages
from seqlab.ui.choices import bind_choice
from seqlab.ui.errors import display_input_errors
from seqlab.ui.model_cards import get_model_title
from seqlab.ui.navigation import switch_view
from seqlab.ui.project_menu import select_project
from seqlab.ui.word_list import get_word_list_help, show_word_list_summary

_LANGUAGE_TITLES = frozendict(
    zh=N_("Chinese"),
    en=N_("English"),
    spaced=N_("Other language, with spaces between words"),
    syllables=N_("Other language, with spaces between syllables"),
    unspaced=N_("Other language, without spaces"),
)
_TAG_SET_TITLES: frozendict[Literal["upos", "penn", "own"], str] = frozendict(
    {"upos": N_("Universal tags"), "penn": N_("Penn tags"), "own": N_("Custom tags")}
)


def show_view(project: Project) -> None:
    """Draw the forms that change `project`, beside the forms that add a project."""
    current_column, new_column = st.columns([3, 2], gap="large")
    with current_column:
        st.header(_("This project"), anchor=False)
        _show_summary(project)
        _show_settings_form(project)
        _show_delete_form(project)
    with new_column:
        st.header(_("New project"), anchor=False)
        _show_create_form()
        _show_restore_form()


def _show_summary(project: Project) -> None:
    language = _(_LANGUAGE_TITLES[project.language])
    tag_set = _(_TAG_SET_TITLES[project.tag_set])
    base = _(
        "Base models: {segmenter} and {tagger}", segmenter=project.segmenter, tagger=project.tagger
    )
    st.text(f"{language} · {tag_set} · {base}")


def _choose_custom_tags(widget_key: str, initial_text: str = "") -> dict[str, str]:
    label = _("Custom tags: one per line, each followed by a colon and its meaning")
    text = st.text_area(label, initial_text, placeholder="nr: …", key=widget_key)
    return project_management.parse_tags(text)


def _show_settings_form(project: Project) -> None:
    # The editor and imports change the settings too. The hash resets the widgets when they do.
    tag_text = project_management.format_tags(project.tags)
    key_suffix = hash((project.uid, project.name, tag_text, project.words, project.guidelines))
    with st.form(f"settings-{project.uid}", border=False):
        name = st.text_input(
            _("Name"), project.name, disabled=project.name in STANDARDS, key=f"name-{key_suffix}"
        )
        tags = _choose_custom_tags(f"tags-{key_suffix}", tag_text)
        words = st.text_area(
            _("Words to keep whole"),
            project.words,
            help=get_word_list_help(),
            key=f"words-{key_suffix}",
        )
        if project.words.strip():
            _show_word_list_summary(project)
        guidelines = st.text_area(
            _("Guidelines"), project.guidelines, height=150, key=f"guidelines-{key_suffix}"
        )
        if st.form_submit_button(_("Save the settings"), type="primary"):
            with display_input_errors():
                database = app_state.get_database()
                project_management.update_project(
                    database, project, name=name, tags=tags, words=words, guidelines=guidelines
                )
                select_project(projects.get_project(database, project.id).name)
                st.session_state["settings-saved"] = True
                st.rerun()
    if st.session_state.pop("settings-saved", False):
        st.success(_("The settings are saved."))


def _show_word_list_summary(project: Project) -> None:
    with display_input_errors():
        word_list = WordList.from_text(project.words, _("the word list"))
        tags = project_management.get_tags(project)
        show_word_list_summary(word_list, [*tags, *find_required_labels(word_list, tags)])


def _show_delete_form(project: Project) -> None:
    # The key has the uid, so that the form is closed for the project that is shown next.
    expander = st.expander(_("Delete this project"), key=f"delete-{project.uid}", on_change="rerun")
    if not expander.open:
        return
    with expander, display_input_errors():
        project_management.check_is_deletable(app_state.get_database(), project)
        _show_delete_confirmation(project)


def _show_delete_confirmation(project: Project) -> None:
    with st.form(f"delete-form-{project.uid}", border=False):
        counts = deletion_counts.count_project_content(app_state.get_database(), project.id)
        st.text(deletion_messages.describe_project(project.name, counts))
        st.text(_("To confirm, type the project’s name: {name}", name=project.name))
        typed_name = st.text_input(
            _("The project’s name"), label_visibility="collapsed", key=f"typed-name-{project.uid}"
        ).strip()
        if st.form_submit_button(_("Delete")):
            with display_input_errors():
                if typed_name != project.name:
                    message = _("{name!r} is not the project’s name, so nothing was deleted.")
                    raise InputError(message.format(name=typed_name))
                app_state.delete_project(project)
                st.rerun()


def _show_create_form() -> None:
    language_labels = {name: _(title) for name, title in _LANGUAGE_TITLES.items()}
    tag_set_labels = {name: _(title) for name, title in _TAG_SET_TITLES.items()}
    name = st.text_input(_("Name of the new project"), key="new-name")
    language = st.selectbox(
        _("Language"),
        language_labels,
        format_func=language_labels.__getitem__,
        **bind_choice("new-language", language_labels),
    )
    tag_set = st.selectbox(
        _("Tag set"),
        tag_set_labels,
        format_func=tag_set_labels.__getitem__,
        **bind_choice("new-tag-set", tag_set_labels),
    )
    tags = _choose_custom_tags("new-tags") if tag_set == "own" else {}

    default_segmenter, default_tagger = base_models.get_default_base(language, tag_set)
    tagging_task = UPOS_TAGGING if tag_set == "upos" else XPOS_TAGGING
    segmenter = _choose_base_model(_("Base segmenter"), SEGMENTATION, language, default_segmenter)
    tagger = _choose_base_model(_("Base tagger"), tagging_task, language, default_tagger)
    if st.button(_("Create the project"), type="primary"):
        with display_input_errors():
            project = project_management.create_project(
                app_state.get_database(), name, language, tag_set, segmenter, tagger, tags=tags
            )
            switch_view("import", project=project.name)


def _choose_base_model(label: str, task: Task, language: str, default_name: str) -> str:
    """Draw a menu of the base models for `task` and `language`, and return the selected name."""
    is_spaced = base_models.LANGUAGES[language] != "none"
    titles = {blank.BLANK_NAME: _("Blank model (untrained)")}
    for name, metadata in loading.list_models().items():
        is_compatible = metadata.task is task and metadata.spaced == is_spaced
        if is_compatible and base_models.supports_corrections(metadata):
            titles[name] = get_model_title(metadata)
    binding = bind_choice(f"base-{task.name}-{language}-{default_name}", [default_name, *titles])
    selection: str = st.selectbox(label, titles, format_func=titles.__getitem__, **binding)
    return selection


def _show_restore_form() -> None:
    with st.expander(_("Restore a project from its archive")), st.form("restore", border=False):
        file = st.file_uploader(_("Archive"), key="archive")
        name = st.text_input(_("New name for the restored project (optional)"), key="restored-name")
        if st.form_submit_button(_("Restore")) and file:
            with display_input_errors():
                project = archives.restore_archive(
                    app_state.get_database(), file, file.name, name.strip() or None
                )
                switch_view("sentences", project=project.name)
