"""Add, find and remove the annotators of a project."""

from collections.abc import Iterable

from db import annotators, projects
from db.database import Database, Session
from db.schema import Annotator, Project, generate_uid
from seqcore.errors import InputError
from seqcore.i18n import _
from seqlab.services import shares
from seqlab.services.names import fold_name, validate_name

MAX_ANNOTATOR_COUNT = 50  # in one project; each has a copy of its sentences
OWNER_NAME = "owner"  # selects the owner's own annotations wherever an annotator is named


def add_annotator(database: Database, project: Project, name: str) -> Annotator:
    """Add and return an annotator called `name`, and divide the sentences of `project` again."""
    with database.write() as session:
        if find_by_name(annotators.read_annotators(session, project.id), name):
            raise InputError(_("this project already has an annotator called {name!r}", name=name))
        annotator = create_annotator(session, project.id, name, has_share=True)
        shares.divide_sentences(session, project.id)
    return annotator


def create_annotator(session: Session, project_id: int, name: str, *, has_share: bool) -> Annotator:
    """Store and return an annotator of `project_id` called `name`, with their workspace.

    The workspace starts from the base model, and without the word list. The project's versions
    and its word list come from other people's annotations.
    """
    name = _validate_name(name)
    if len(annotators.read_annotators(session, project_id)) >= MAX_ANNOTATOR_COUNT:
        message = _("a project can have at most {limit} annotators", limit=MAX_ANNOTATOR_COUNT)
        raise InputError(message)
    project = session.get_one(Project, project_id)
    uid = generate_uid()
    workspace = Project(
        name=uid,
        uid=uid,
        language=project.language,
        tag_set=project.tag_set,
        tags=project.tags,
        guidelines=project.guidelines,
        segmenter=project.segmenter,
        tagger=project.tagger,
        packed_model=project.packed_model,
    )
    annotator = Annotator(project_id=project_id, name=name, has_share=has_share)
    annotators.add_annotator(session, workspace, annotator)
    annotators.copy_new_sentences(session, annotator)
    return annotator


def _validate_name(name: str) -> str:
    name = validate_name(name)
    if is_owner_name(name) or name == get_owner_label():
        raise InputError(_("the name {name!r} stands for the owner: choose another", name=name))
    return name


def is_owner_name(name: str) -> bool:
    """Return whether `name` stands for the owner."""
    return fold_name(name) == OWNER_NAME


def get_owner_label() -> str:
    """Return what the owner is called among the annotators."""
    return _("Owner")


def find_by_name(team: Iterable[Annotator], name: str) -> Annotator | None:
    """Return the one of `team` called `name`, ignoring case, width and spaces; or None."""
    return next((member for member in team if fold_name(member.name) == fold_name(name)), None)


def get_workspace_id(database: Database, project_id: int, name: str | None) -> int:
    """Return the id of the project in which the annotator `name` of `project_id` works.

    For the owner and for None, that is `project_id`. An unknown name raises `InputError`.
    """
    if name is None or is_owner_name(name):
        return project_id
    team = annotators.list_annotators(database, project_id)
    annotator = find_by_name(team, name)
    if annotator is None:
        names = ", ".join([OWNER_NAME, *(member.name for member in team)])
        message = _("unknown annotator {name!r}: expected one of {names}")
        raise InputError(message.format(name=name, names=names))
    return annotator.workspace_id


def set_membership(database: Database, annotator: Annotator, *, is_member: bool) -> None:
    """Give `annotator` access and a share if `is_member`, and otherwise take both away.

    Their annotations are kept either way, and the unannotated sentences are divided again.
    """
    with database.write() as session:
        stored = session.get(Annotator, annotator.id)
        if stored:  # another tab may have deleted the annotator
            stored.has_share = is_member
            stored.is_removed = not is_member
            shares.divide_sentences(session, annotator.project_id)


def delete_annotator(database: Database, annotator: Annotator) -> None:
    """Delete `annotator` with their annotations, and divide the sentences that they had done."""
    with database.write() as session:
        if annotators.delete_annotator(session, annotator):
            shares.divide_sentences(session, annotator.project_id)
    database.erase_deleted_rows()


def load_workspace(database: Database, annotator: Annotator) -> Project:
    """Return the workspace of `annotator`, with the project's current tags and guidelines."""
    project = projects.get_project(database, annotator.project_id)
    workspace = projects.get_project(database, annotator.workspace_id)
    if (
        project.tags.items() <= workspace.tags.items()
        and workspace.guidelines == project.guidelines
    ):
        return workspace
    with database.write() as session:
        workspace = session.get_one(Project, annotator.workspace_id)
        workspace.tags = workspace.tags | project.tags
        workspace.guidelines = project.guidelines
    return workspace
