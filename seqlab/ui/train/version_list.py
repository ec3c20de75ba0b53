"""The list of a project's versions, with controls to use, download, delete and compare them."""

from collections.abc import Sequence

import streamlit as st
from rich import filesize

from db import versions
from db.schema import Project, Version
from db.versions import BASE_VERSION
from seqcore.i18n import _, ngettext
from seqcore.models.serialization import pack_model
from seqcore.online import report_keys
from seqlab.services import app_state, retraining
from seqlab.ui.choices import bind_choice
from seqlab.ui.components import confirm_deletion
from seqlab.ui.downloads import get_file_stem, show_download
from seqlab.ui.errors import display_input_errors
from seqlab.ui.formatting import format_local_time
from seqlab.ui.train.reports import activate_and_rerun, get_version_title, show_comparison

_MENU_WIDTH = 170  # in pixels


def show_versions(project: Project, stored_versions: Sequence[Version], *, is_locked: bool) -> None:
    """Draw `stored_versions` and the base model of `project`. `is_locked` prevents changes."""
    st.header(_("Versions"), anchor=False)
    st.caption(
        _(
            "Switching versions deletes no corrections: the next retraining learns all of them."
            " A downloaded version unzips to a model directory that `seqlab tag` can load."
        )
    )
    descriptions = {version.number: _describe_version(version) for version in stored_versions}
    descriptions[BASE_VERSION] = _("The base model, with no corrections")
    later_save_count = app_state.get_project_model(project).count_since_version()
    sizes = versions.get_version_sizes(app_state.get_database(), project.id)
    for version_number, description in descriptions.items():
        is_active = version_number == project.version
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{version_number}** &nbsp; {description}", width="stretch")
            if is_active:
                st.badge(_describe_active_version(later_save_count), color="green")
            if not is_active or later_save_count:
                _show_activate_button(project, version_number, is_locked=is_locked)
            show_model_download(project, version_number)
            if version_number in sizes and not is_active and not is_locked:
                _show_delete_button(project, version_number, description, sizes[version_number])
    if stored_versions:
        _show_comparison_form(project, list(descriptions))


def _describe_version(version: Version) -> str:
    size = ngettext("{count:,} sentence", "{count:,} sentences", version.sentence_count)
    local_time = format_local_time(version.created_at)
    return f"{_(retraining.KIND_TITLES[version.kind])} · {size} · {local_time}"


def _describe_active_version(later_save_count: int) -> str:
    if not later_save_count:
        return _("In use")
    return ngettext(
        "In use, plus {count:,} later save", "In use, plus {count:,} later saves", later_save_count
    )


def _show_activate_button(project: Project, version_number: int, *, is_locked: bool) -> None:
    is_rollback = version_number <= project.version
    is_clicked = st.button(
        _("Roll back to this version") if is_rollback else _("Use this version"),
        key=f"use-{version_number}",
        disabled=is_locked,
        size="small",
    )
    if is_clicked:
        activate_and_rerun(project, version_number)


def _show_delete_button(
    project: Project, version_number: int, description: str, byte_count: int
) -> None:
    warning = _(
        "This permanently deletes version {number} ({description}), which takes {size}."
        " No sentence or correction is deleted.",
        number=version_number,
        description=description,
        size=filesize.decimal(byte_count),
    )
    if confirm_deletion(_("Delete"), warning, f"delete-version-{version_number}-{project.uid}"):
        with display_input_errors():
            versions.delete_versions(app_state.get_database(), project.id, [version_number])
            st.rerun()


def show_model_download(project: Project, version_number: int | None) -> None:
    """Draw a download button for `version_number` of `project`. None is the current model."""
    model = app_state.get_project_model(project)
    is_current_model = version_number is None
    file_suffix = "model" if is_current_model else version_number
    show_download(
        _("Download the model") if is_current_model else _("Download"),
        lambda: pack_model(model.load_learner(project, version_number)),
        f"{get_file_stem(project)}-{file_suffix}.zip",
        size="medium" if is_current_model else "small",
    )


def _show_comparison_form(project: Project, version_numbers: Sequence[int]) -> None:
    titles = {
        version_number: get_version_title(version_number) for version_number in version_numbers
    }
    key_suffix = f"{project.uid}-{version_numbers[0]}"  # a new version resets the menus
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first_number = st.selectbox(
            _("First version"),
            titles,
            format_func=titles.__getitem__,
            width=_MENU_WIDTH,
            **bind_choice(f"first-{key_suffix}", [version_numbers[1], *titles]),
        )
        second_number = st.selectbox(
            _("Second version"),
            titles,
            format_func=titles.__getitem__,
            width=_MENU_WIDTH,
            **bind_choice(f"second-{key_suffix}", titles),
        )
        is_submitted = st.button(_("Compare the versions"))
    if not is_submitted:
        return
    with display_input_errors():
        model = app_state.get_project_model(project)
        report = retraining.compare_versions(model, first_number, second_number)
        column_titles = {
            report_keys.BEFORE: titles[first_number],
            report_keys.AFTER: titles[second_number],
        }
        no_held_out_message = _(
            "Each saved sentence was learned by at least one of the two versions, so there are no"
            " held-out sentences to score them on."
        )
        show_comparison(
            project, "compared", report, column_titles, column_titles, no_held_out_message
        )
