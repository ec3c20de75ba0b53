"""Queries on the steps that a user can undo, and on the sentences that each step changed."""

from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, select

from db import corrections
from db.database import Database, Session
from db.schema import (
    KIND_RESTORED,
    STATUS_DELETED,
    Correction,
    Project,
    Step,
    StepKind,
    StoredSentence,
)


def add_step(
    session: Session, project_id: int, uid: str, kind: StepKind, sentence_count: int, text: str
) -> None:
    """Record the newest step of the project `project_id`. `Step` describes the other parameters."""
    step = Step(project_id=project_id, uid=uid, kind=kind, sentence_count=sentence_count, text=text)
    session.add(step)


def find_step(session: Session, project_id: int, uid: str) -> Step | None:
    """Return the step `uid` of the project `project_id`, even if it is reverted, or None."""
    # With the project in the query, SQLite could scan the project's index and ignore the uid.
    matches = session.scalars(select(Step).filter_by(uid=uid)).all()
    return next((step for step in matches if step.project_id == project_id), None)


def list_steps(database: Database, project_id: int, limit: int) -> Sequence[Step]:
    """Return up to `limit` steps of `project_id` that are not reverted, newest first."""
    query = select(Step).filter_by(project_id=project_id).where(~Step.reverted)
    with database.read() as session:
        return session.scalars(query.order_by(Step.id.desc()).limit(limit)).all()


def list_corrected_sentences(session: Session, project_id: int, uid: str) -> list[StoredSentence]:
    """Return the sentences that have a correction from the step `uid`, in document order."""
    corrected_ids = select(Correction.sentence_id).filter_by(uid=uid).where(~Correction.reverted)
    return _list_matching(session, project_id, StoredSentence.id.in_(corrected_ids))


def list_created_sentences(session: Session, project_id: int, uid: str) -> list[StoredSentence]:
    """Return the sentences that the split or join `uid` created, in document order."""
    return _list_matching(session, project_id, StoredSentence.created_by_uid == uid)


def list_replaced_sentences(session: Session, project_id: int, uid: str) -> list[StoredSentence]:
    """Return the sentences that the split or join `uid` replaced, in document order."""
    return _list_matching(session, project_id, StoredSentence.replaced_by_uid == uid)


def _list_matching(
    session: Session, project_id: int, condition: ColumnElement[bool]
) -> list[StoredSentence]:
    rows = session.scalars(select(StoredSentence).where(condition))
    # A project that was restored from an archive has the same uids as its original.
    matches = [row for row in rows if row.project_id == project_id]
    return sorted(matches, key=lambda row: row.position)


def list_deleted_at(session: Session, project_id: int, position: int) -> Sequence[StoredSentence]:
    """Return the deleted sentences of `project_id` that started at `position`, oldest first."""
    query = select(StoredSentence).filter_by(project_id=project_id, position=position)
    query = query.filter_by(status=STATUS_DELETED)
    return session.scalars(query.order_by(StoredSentence.id)).all()


def revert_corrections(session: Session, step: Step, sentence_ids: Collection[int]) -> None:
    """Mark `step` as reverted, with its corrections of the sentences `sentence_ids`."""
    step.reverted = True
    is_in_step = (Correction.uid == step.uid) & Correction.sentence_id.in_(sentence_ids)
    corrections.revert_matching(session, step.project_id, is_in_step)


def revert_copies(session: Session, project_id: int, sentence_ids: Collection[int]) -> set[int]:
    """Revert the `KIND_RESTORED` corrections of `sentence_ids`.

    Return the ids of the sentences whose copy was learned on top of the active version. An older
    copy needs no replacement: it is part of that version, or a rollback has excluded it.
    """
    learn_after_id = session.get_one(Project, project_id).learn_after_id
    is_copy = (Correction.kind == KIND_RESTORED) & Correction.sentence_id.in_(sentence_ids)
    query = select(Correction.sentence_id).where(
        is_copy, ~Correction.reverted, Correction.id > learn_after_id
    )
    copied_ids = set(session.scalars(query))
    corrections.revert_matching(session, project_id, is_copy)
    return copied_ids
