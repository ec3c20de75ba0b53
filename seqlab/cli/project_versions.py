"""The `seqlab project` commands that retrain, list, save and delete a project's models."""

from pathlib import Path
from typing import Annotated

import typer
lazy from rich import filesize

from seqcore.errors import InputError
from seqlab.cli.output import announce_compilation, write_stdout
from seqlab.cli.project_options import ProjectName, format_sentence_count, open_project
lazy from db import versions
lazy from db.database import Database
lazy from db.schema import Project, Version
lazy from seqcore.models.serialization import save
lazy from seqcore.online import report_keys
lazy from seqlab.services import retraining
lazy from seqlab.services.base_models import MissingCorpusError
lazy from seqlab.services.project_model import ProjectModel
lazy from seqlab.services.retraining_job import run_retraining

versions_cli = typer.Typer()


@versions_cli.command("retrain")
def retrain_project(
    name: ProjectName,
    *,
    with_corpus: Annotated[
        bool, typer.Option("--with-corpus", help="Also retrain the base model, with its corpus.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Activate the new version even if it scores worse.")
    ] = False,
) -> None:
    """Train a new version of the project's model on all confirmed sentences."""
    announce_compilation()
    model = ProjectModel(*open_project(name))
    try:
        version = run_retraining(model, with_corpus=with_corpus)
    except MissingCorpusError as error:
        raise InputError(f"{error}: get it with `seqlab corpora get {error.corpus}`") from None
    if version is None:
        raise InputError(f"{name} is being retrained already")
    _print_version(version)
    if not (version.report or {}).get(report_keys.IS_WORSE):
        return
    if force:
        retraining.activate_version(model, version.number)
    else:
        write_stdout(
            "The new version is not in use. Activate it with --force or on the Train page.\n"
        )


def _print_version(version: Version) -> None:
    write_stdout(
        f"Version {version.number} learned {format_sentence_count(version.sentence_count)}\n"
    )
    report = version.report or {}
    if report_keys.HELD_OUT in report:
        held_out = report[report_keys.HELD_OUT]
        before = held_out[report_keys.BEFORE][report_keys.EDIT_RATE]
        after = held_out[report_keys.AFTER][report_keys.EDIT_RATE]
        write_stdout(
            f"Edits for 100 words, on {held_out[report_keys.SENTENCE_COUNT]} held-out sentences:"
            f" {before} (previous model), {after} (retrained)\n"
        )
    write_stdout(f"{retraining.describe_trial(report)}\n")


@versions_cli.command("versions")
def list_versions(name: ProjectName) -> None:
    """List the versions of the project's model, newest first."""
    database, project = open_project(name)
    descriptions = _describe_versions(database, project)
    descriptions[versions.BASE_VERSION] = "The base model"
    for version_number, description in descriptions.items():
        suffix = "\tin use" if version_number == project.version else ""
        write_stdout(f"{version_number}\t{description}{suffix}\n")


@versions_cli.command("delete-version")
def delete_versions(
    name: ProjectName, version_numbers: Annotated[list[int], typer.Argument(metavar="NUMBER...")]
) -> None:
    """Delete versions that are not in use. No sentence or correction is deleted."""
    database, project = open_project(name)
    descriptions = _describe_versions(database, project)
    versions.delete_versions(database, project.id, version_numbers)
    for version_number, description in descriptions.items():
        if version_number in version_numbers:
            write_stdout(f"Deleted version {version_number}: {description}\n")


def _describe_versions(database: Database, project: Project) -> dict[int, str]:
    """Return the kind and the size of each stored version of `project`, by version number."""
    stored_versions = versions.list_versions(database, project.id)
    sizes = versions.get_version_sizes(database, project.id)
    descriptions = {}
    for version in stored_versions:
        title = retraining.KIND_TITLES[version.kind]
        sentence_count = format_sentence_count(version.sentence_count)
        size = filesize.decimal(sizes.get(version.number, 0))
        descriptions[version.number] = f"{title}, {sentence_count}, {size}"
    return descriptions


@versions_cli.command("model")
def export_model(
    name: ProjectName,
    output_directory: Annotated[Path, typer.Argument(metavar="DIR")],
    *,
    version: Annotated[
        int | None, typer.Option(min=0, help="A stored version. By default, the current model.")
    ] = None,
) -> None:
    """Save the project's model as a directory that `seqlab tag` can load."""
    announce_compilation()
    database, project = open_project(name)
    save(ProjectModel(database, project).load_learner(project, version), output_directory)
    write_stdout(f"Saved {output_directory}\n")
