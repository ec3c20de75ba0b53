"""What the `seqlab project` commands share."""

from typing import Annotated

import typer

from seqcore.errors import InputError
lazy from db.database import Database
lazy from db.schema import Project
lazy from seqlab.services import project_management

ProjectName = Annotated[str, typer.Argument(metavar="PROJECT", help="The project's name.")]


def open_project(name: str) -> tuple[Database, Project]:
    """Return the database and its project called `name`, or raise `InputError`."""
    database = Database()
    try:
        return database, project_management.get_project_by_name(database, name)
    except InputError as error:
        raise InputError(f"{error}: see `seqlab project list`") from None


def format_sentence_count(count: int) -> str:
    """Return `count` with the noun "sentence" in the correct number."""
    return f"{count} sentence" if count == 1 else f"{count} sentences"
