"""Queries on corrections. Every model and every statistic can be rebuilt from them."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, String, func, select, type_coerce, update

from db.database import Database, Session
from db.schema import (
    KIND_IMPORTED,
    KIND_RESTORED,
    STATUS_NEW,
    STATUS_SKIPPED,
    Correction,
    CorrectionKind,
    Project,
    SentenceStatus,
    StoredSentence,
)
from db.sentences import IS_EFFECTIVE, IS_NOT_DELETED, LATEST_CORRECTION_ID
from seqcore.text.annotations import Annotation, to_sentence
from seqcore.text.sentence import Sentence


class Example(NamedTuple):
    """A correction as the annotated sentence that a model learns."""

    id: int  # of the correction
    sentence_id: int
    sentence: Sentence


class Revision(NamedTuple):
    """A correction, with the fields of its sentence."""

    id: int
    uid: str
    kind: CorrectionKind
    status: SentenceStatus
    annotation: Annotation
    prediction_json: str | None
    sentence_id: int
    text: str
    position: int
    replaced_by_uid: str | None


def read_history(session: Session, sentence_id: int) -> Sequence[Correction]:
    """Return every correction of the sentence `sentence_id`, oldest first."""
    query = select(Correction).filter_by(sentence_id=sentence_id).order_by(Correction.id)
    return session.scalars(query.where(Correction.kind != KIND_RESTORED)).all()


def get_last_id(database: Database) -> int:
    """Return the largest correction id in any project, or 0 if there is no correction."""
    with database.read() as session:
        return session.scalar(select(func.max(Correction.id))) or 0


def index_by_sentence(
    database: Database, project_id: int, correction_ids: Collection[int]
) -> dict[int, int]:
    """Return the last of `correction_ids` in each sentence, even if reverted, by sentence id."""
    # `correction_ids` can exceed the limit on SQL parameters, so it is not part of the query.
    query = select(Correction.id, Correction.sentence_id).join(StoredSentence)
    query = query.order_by(Correction.id)
    with database.read() as session:
        rows = session.execute(query.where(StoredSentence.project_id == project_id))
        return {row.sentence_id: row.id for row in rows if row.id in correction_ids}


def sync_statuses(session: Session, sentence_ids: Collection[int]) -> None:
    """Give each of `sentence_ids` the status of its latest correction, or else the status new.

    A skipped or deleted sentence keeps its status.
    """
    latest = Correction.__table__.alias()
    status = select(latest.c.status).where(latest.c.id == LATEST_CORRECTION_ID).scalar_subquery()
    query = (
        update(StoredSentence)
        .where(StoredSentence.id.in_(sentence_ids))
        .where(IS_NOT_DELETED, StoredSentence.status != STATUS_SKIPPED)
        .values(status=func.coalesce(status, STATUS_NEW))
    )
    session.execute(query, execution_options={"synchronize_session": False})


def revert_matching(session: Session, project_id: int, condition: ColumnElement[bool]) -> None:
    """Revert the corrections that match `condition`, and make the model unlearn confirmed ones."""
    query = update(Correction).where(condition, ~Correction.reverted).values(reverted=True)
    reverted_statuses = set(session.scalars(query.returning(Correction.status)))
    if reverted_statuses - {STATUS_NEW}:
        invalidate_model(session, project_id)


def invalidate_model(session: Session, project_id: int) -> None:
    """Make every process rebuild the model of `project_id`, without the withdrawn corrections."""
    session.get_one(Project, project_id).revert_count += 1


def _is_in_project(project_id: int) -> ColumnElement[bool]:
    # Adding 0 disables the index, so SQLite scans the few new corrections and not every sentence.
    return StoredSentence.project_id + 0 == project_id


def _is_confirmed(project_id: int) -> ColumnElement[bool]:
    is_current = _is_in_project(project_id) & IS_NOT_DELETED & IS_EFFECTIVE
    return is_current & (Correction.status != STATUS_NEW)


def _to_examples(rows: Iterable[tuple[int, int, str, Annotation]]) -> list[Example]:
    return [
        Example(correction_id, sentence_id, to_sentence(text, annotation))
        for correction_id, sentence_id, text, annotation in rows
    ]


def list_examples(
    database: Database,
    project_id: int,
    *,
    after_id: int | None = None,
    max_id: int | None = None,
    limit: int | None = None,
) -> list[Example]:
    """Return the confirmed corrections with `after_id` < id ≤ `max_id`, oldest first.

    With `limit`, return only that many of the newest.
    """
    query = (
        select(Correction.id, Correction.sentence_id, StoredSentence.text, Correction.annotation)
        .join(StoredSentence)
        .where(_is_confirmed(project_id))
    )
    if after_id is not None:
        query = query.where(Correction.id > after_id)
    if max_id is not None:
        query = query.where(Correction.id <= max_id)
    with database.read() as session:
        examples = _to_examples(session.execute(query.order_by(Correction.id.desc()).limit(limit)))
    examples.reverse()
    return examples


def find_example(database: Database, project_id: int, correction_id: int) -> Example | None:
    """Return the confirmed correction `correction_id` as an example, unless it was reverted."""
    examples = list_examples(database, project_id, after_id=correction_id - 1, max_id=correction_id)
    return examples[0] if examples else None


def get_last_example_id(database: Database, project_id: int, max_id: int | None = None) -> int:
    """Return the id of the project's newest confirmed correction up to `max_id`, or else 0."""
    examples = list_examples(database, project_id, max_id=max_id, limit=1)
    return examples[0].id if examples else 0


def count_examples(database: Database, project_id: int, after_id: int = 0) -> int:
    """Return the number of confirmed corrections whose id is greater than `after_id`."""
    query = (
        select(func.count())
        .select_from(Correction)
        .join(StoredSentence)
        .where(_is_confirmed(project_id), Correction.id > after_id)
    )
    with database.read() as session:
        return session.scalar(query) or 0


def list_latest_examples(
    database: Database, project_id: int, *, confirmed: bool = True
) -> list[Example]:
    """Return the latest correction of each sentence, in document order.

    If `confirmed` is false, include unconfirmed corrections, whose annotations may be partial.
    """
    latest = Correction.__table__.alias()
    query = (
        select(latest.c.id, StoredSentence.id, StoredSentence.text, latest.c.answer)
        .select_from(StoredSentence)
        .join(latest, latest.c.id == LATEST_CORRECTION_ID)
        .where(StoredSentence.project_id == project_id, IS_NOT_DELETED)
        .order_by(StoredSentence.position)
    )
    if confirmed:
        query = query.where(latest.c.status != STATUS_NEW)
    with database.read() as session:
        return _to_examples(session.execute(query))


def list_revisions(database: Database, project_id: int) -> list[Revision]:
    """Return the corrections in effect of each sentence that was ever edited, oldest first.

    Sentences that were split or joined are included.
    """
    edited_ids = select(Correction.sentence_id).where(Correction.kind != KIND_IMPORTED)
    query = (
        select(
            Correction.id,
            Correction.uid,
            Correction.kind,
            Correction.status,
            Correction.annotation,
            type_coerce(Correction.prediction, String),  # skips JSON decoding
            StoredSentence.id,
            StoredSentence.text,
            StoredSentence.position,
            StoredSentence.replaced_by_uid,
        )
        .join(StoredSentence)
        .where(StoredSentence.id.in_(edited_ids), _is_in_project(project_id))
        .where(IS_EFFECTIVE, Correction.kind != KIND_RESTORED)
        .order_by(Correction.id)
    )
    with database.read() as session:
        return list(map(Revision._make, session.execute(query)))
