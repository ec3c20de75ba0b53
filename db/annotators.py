"""Queries on the annotators of a project, and on their workspaces."""

from collections.abc import Sequence

from sqlalchemy import String, and_, delete, insert, literal, select, type_coerce
from sqlalchemy.orm import aliased

from db import projects
from db.database import Database, Session
from db.schema import STATUS_NEW, Annotator, Project, SentenceMetadata, StoredSentence
from db.sentences import IS_NOT_DELETED, get_next_position


def read_annotators(session: Session, project_id: int) -> Sequence[Annotator]:
    """Return the annotators of the project `project_id`, including removed ones, oldest first."""
    query = select(Annotator).filter_by(project_id=project_id).order_by(Annotator.id)
    return session.scalars(query).all()


def list_annotators(database: Database, project_id: int) -> Sequence[Annotator]:
    """Return the result of `read_annotators` for `project_id`, in a transaction of its own."""
    with database.read() as session:
        return read_annotators(session, project_id)


def find_by_workspace(database: Database, project_id: int) -> Annotator | None:
    """Return the annotator whose workspace is the project `project_id`, or None."""
    with database.read() as session:
        return session.scalar(select(Annotator).filter_by(workspace_id=project_id))


def add_annotator(session: Session, workspace: Project, annotator: Annotator) -> None:
    """Insert `annotator` with the new, empty `workspace`."""
    session.add(workspace)
    session.flush()
    annotator.workspace_id = workspace.id
    session.add(annotator)
    session.flush()


def delete_annotator(session: Session, annotator: Annotator) -> bool:
    """Delete `annotator` with their workspace. Return False if that has happened already."""
    query = delete(Annotator).filter_by(id=annotator.id, workspace_id=annotator.workspace_id)
    if session.scalar(query.returning(Annotator.id)) is None:
        return False
    projects.delete_project_rows(session, annotator.workspace_id)
    return True


def copy_new_sentences(session: Session, annotator: Annotator) -> None:
    """Copy the project's sentences that the workspace of `annotator` lacks, outside their share.

    A copy has the text and the metadata, and nothing that can reveal an annotation.
    """
    is_new = StoredSentence.project_id == annotator.project_id
    is_new &= (StoredSentence.position >= annotator.next_position) & IS_NOT_DELETED
    values = {
        StoredSentence.created_at: StoredSentence.created_at,
        StoredSentence.project_id: literal(annotator.workspace_id),
        StoredSentence.position: StoredSentence.position,
        StoredSentence.text: StoredSentence.text,
        StoredSentence.digest: StoredSentence.digest,
        StoredSentence.origin: StoredSentence.origin,
        StoredSentence.status: literal(STATUS_NEW),
        StoredSentence.is_delegated: literal(True),
    }
    sentence_query = select(*values.values()).where(is_new).order_by(StoredSentence.position)
    session.execute(insert(StoredSentence).from_select(list(values), sentence_query))

    copy = aliased(StoredSentence)
    is_copy = and_(
        copy.project_id == annotator.workspace_id, copy.position == StoredSentence.position
    )
    metadata_query = (
        select(SentenceMetadata.created_at, copy.id, type_coerce(SentenceMetadata.fields, String))
        .join_from(SentenceMetadata, StoredSentence)
        .join(copy, is_copy)
        .where(is_new)
    )
    columns = SentenceMetadata.created_at, SentenceMetadata.sentence_id, SentenceMetadata.fields
    session.execute(insert(SentenceMetadata).from_select(columns, metadata_query))
    annotator.next_position = get_next_position(session, annotator.project_id)
