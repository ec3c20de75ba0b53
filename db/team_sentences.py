"""Bulk queries that compare the sentences of a project with their copies in its workspaces."""

import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, String, func, select, true, type_coerce, union_all, update

from db.database import Database, Session
from db.schema import (
    CONFIRMED_STATUSES,
    STATUS_NEW,
    Correction,
    Origin,
    SentenceStatus,
    StoredSentence,
)
from db.sentences import (
    IS_EFFECTIVE,
    IS_IN_SHARE,
    IS_NOT_DELETED,
    LATEST_CORRECTION_ID,
    get_latest_corrections,
)
from seqcore.text.annotations import Annotation

_BATCH_SIZE = 5000  # keeps a query under the limit on SQL parameters
_IS_CONFIRMED = StoredSentence.status.in_(CONFIRMED_STATUSES)
_COLUMNS = (
    StoredSentence.id,
    StoredSentence.position,
    StoredSentence.text,
    StoredSentence.origin,
    StoredSentence.status,
    StoredSentence.is_delegated,
    StoredSentence.comment,
)


class SentenceRow(NamedTuple):
    """Some fields of a `StoredSentence`, which take far less time to load than the object."""

    id: int
    position: int
    text: str
    origin: Origin | None
    status: SentenceStatus
    is_delegated: bool
    comment: str

    @property
    def is_pending(self) -> bool:
        """Whether the sentence is in the queue of its project."""
        return self.status == STATUS_NEW and not self.is_delegated


def list_rows(
    session: Session, project_id: int, positions: range | None = None
) -> list[SentenceRow]:
    """Return the sentences of `project_id` in document order: all, or those at `positions`."""
    return list_matching(session, project_id, true() if positions is None else _is_at(positions))


def list_matching(
    session: Session, project_id: int, condition: ColumnElement[bool]
) -> list[SentenceRow]:
    """Return the sentences of `project_id` that match `condition`, in document order."""
    query = select(*_COLUMNS).where(StoredSentence.project_id == project_id, IS_NOT_DELETED)
    rows = session.execute(query.where(condition).order_by(StoredSentence.position))
    return list(map(SentenceRow._make, rows))


def find_last_confirmed(session: Session, project_id: int) -> SentenceRow | None:
    """Return the confirmed sentence of `project_id` that is last in document order, or None."""
    last_position = select(func.max(StoredSentence.position)).filter_by(project_id=project_id)
    position = session.scalar(last_position.where(_IS_CONFIRMED))
    if position is None:
        return None
    return list_rows(session, project_id, range(position, position + 1))[0]


def list_share(
    session: Session, workspace_id: int, positions: range
) -> list[tuple[SentenceRow, Annotation | None]]:
    """Return the share of `workspace_id` in document order, with the confirmed annotations.

    It has only the sentences at `positions`, and those that a split or a join created.
    """
    latest = Correction.__table__.alias()
    query = (
        select(latest.c.answer, *_COLUMNS)
        .select_from(StoredSentence)
        .outerjoin(latest, _IS_CONFIRMED & (latest.c.id == LATEST_CORRECTION_ID))
        .where(IS_NOT_DELETED, IS_IN_SHARE)
    )
    nearby_ids = select(StoredSentence.id).filter_by(project_id=workspace_id)
    # Adding 0 disables the project's index, so SQLite reads only the few sentences with a uid.
    created_ids = select(StoredSentence.id).where(
        StoredSentence.created_by_uid > "", StoredSentence.project_id + 0 == workspace_id
    )
    selected_ids = union_all(nearby_ids.where(_is_at(positions)), created_ids)
    query = query.where(StoredSentence.id.in_(selected_ids))
    rows = session.execute(query.order_by(StoredSentence.position))
    return [(SentenceRow._make(fields), annotation) for annotation, *fields in rows]


def _is_at(positions: range) -> ColumnElement[bool]:
    return StoredSentence.position.between(positions.start, positions.stop - 1)


def count_before(session: Session, project_id: int, position: int) -> int:
    """Return the number of sentences of `project_id` that precede `position`."""
    query = select(func.count()).where(StoredSentence.project_id == project_id, IS_NOT_DELETED)
    return session.scalar(query.where(StoredSentence.position < position)) or 0


def set_delegated(session: Session, sentence_ids: Iterable[int], *, is_delegated: bool) -> None:
    """Store `is_delegated` for each of `sentence_ids`."""
    for batch in itertools.batched(sentence_ids, _BATCH_SIZE, strict=False):
        query = update(StoredSentence).where(StoredSentence.id.in_(batch))
        session.execute(query.values(is_delegated=is_delegated))


def set_status(session: Session, sentence_ids: Iterable[int], status: SentenceStatus) -> None:
    """Store `status` for each of `sentence_ids`."""
    for batch in itertools.batched(sentence_ids, _BATCH_SIZE, strict=False):
        query = update(StoredSentence).where(StoredSentence.id.in_(batch))
        session.execute(query.values(status=status))


def get_many_latest_corrections(
    session: Session, sentence_ids: Sequence[int]
) -> dict[int, Correction]:
    """Return `get_latest_corrections` for any number of `sentence_ids`."""
    latest_corrections: dict[int, Correction] = {}
    for batch in itertools.batched(sentence_ids, _BATCH_SIZE, strict=False):
        latest_corrections |= get_latest_corrections(session, batch)
    return latest_corrections


def list_adjudicated_ids(
    database: Database, project_id: int, *, by_others: bool = False
) -> set[int]:
    """Return the ids of the confirmed sentences of `project_id` that have been adjudicated.

    With `by_others`, return only those that the owner had not annotated before.
    """
    query = (
        select(Correction.sentence_id)
        .join(StoredSentence)
        .where(Correction.is_adjudicated, IS_EFFECTIVE, _IS_CONFIRMED)
        .where(StoredSentence.project_id + 0 == project_id)  # a scan of corrections is faster
    )
    if by_others:
        query = query.where(type_coerce(Correction.owner_annotation, String) == "[]")
    with database.read() as session:
        return set(session.scalars(query))
