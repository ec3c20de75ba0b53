"""Bulk queries on imported files: insert, list and delete them, and read sentences for export."""

import itertools
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import String, bindparam, func, insert, select, type_coerce

from db import corrections, team_sentences
from db.base import Base
from db.database import Database, Session
from db.dialects import sync_id_sequence
from db.schema import (
    CONFIRMED_STATUSES,
    KIND_BULK_FIX,
    KIND_IMPORTED,
    KIND_INHERITED,
    KIND_SAVED,
    STATUS_DELETED,
    STATUS_NEW,
    ConlluLines,
    Correction,
    Document,
    SentenceMetadata,
    SentenceStatus,
    StatusFilter,
    StoredSentence,
    generate_uid,
)
from db.sentences import (
    IS_IN_SHARE,
    IS_NOT_DELETED,
    LATEST_CORRECTION_ID,
    get_next_position,
    match_statuses,
)
from db.team_sentences import SentenceRow
from seqcore.text.annotations import Annotation

_BATCH_SIZE = 5000

_IS_EDIT = Correction.kind.in_([KIND_SAVED, KIND_BULK_FIX, KIND_INHERITED])
# The sentences that a user has worked on, which the removal of their document keeps.
_HAS_USER_WORK = (
    StoredSentence.is_flagged
    | (StoredSentence.comment != "")
    | StoredSentence.created_by_uid.is_not(None)
    | StoredSentence.id.in_(
        select(Correction.sentence_id)
        .where(_IS_EDIT | Correction.is_adjudicated)
        .where(~Correction.reverted)
    )
)


# The two row types hold JSON, since objects would take ten times the memory.
class ImportRow(NamedTuple):
    """A sentence to insert."""

    text: str
    digest: int
    annotation_json: str  # empty for raw text
    conllu: str  # empty unless the file is CoNLL-U
    metadata_json: str = ""  # `encode_json` of a dict of strings; empty without metadata


class ExportRow(NamedTuple):
    """A stored sentence with its latest annotation."""

    text: str
    position: int
    annotation_json: str | None
    conllu: str | None
    metadata_json: str | None
    status: SentenceStatus
    is_flagged: bool
    owner_annotation: Annotation | None


class DocumentSummary(NamedTuple):
    """An imported file, with the number of its sentences that are in the project now."""

    id: int
    name: str
    sentence_count: int


def insert_document(
    session: Session,
    project_id: int,
    name: str,
    rows: Sequence[ImportRow],
    *,
    author: str,
    status: SentenceStatus,
) -> None:
    """Append `rows` to the project `project_id`, as the document `name`.

    Each annotation becomes a correction by `author`, and it and its sentence get `status`.
    """
    document = Document(project_id=project_id, name=name)
    session.add(document)
    session.flush()
    now = datetime.now(UTC)
    insert_sentences = insert(StoredSentence).values(
        created_at=now, project_id=project_id, document_id=document.id, comment=""
    )
    insert_corrections = insert(Correction).values(
        created_at=now,
        uid=generate_uid(),
        kind=KIND_IMPORTED,
        status=status,
        author=author,
        annotation=type_coerce(bindparam("annotation_json"), String),  # skips JSON encoding
    )
    insert_lines = insert(ConlluLines).values(created_at=now)
    insert_metadata = insert(SentenceMetadata).values(
        created_at=now, fields=type_coerce(bindparam("metadata_json"), String)
    )

    # Explicit ids let each table be filled by one statement for each batch.
    first_id = (session.scalar(select(func.max(StoredSentence.id))) or 0) + 1
    line_lengths = (len(row.text) + 1 for row in rows)
    positions = itertools.accumulate(line_lengths, initial=get_next_position(session, project_id))
    connection = session.connection()
    for batch in itertools.batched(enumerate(rows, first_id), _BATCH_SIZE, strict=False):
        sentence_values = [
            {
                "id": sentence_id,
                "position": next(positions),
                "text": row.text,
                "digest": row.digest,
                "status": status if row.annotation_json else STATUS_NEW,
            }
            for sentence_id, row in batch
        ]
        correction_values = [
            {"sentence_id": sentence_id, "annotation_json": row.annotation_json}
            for sentence_id, row in batch
            if row.annotation_json
        ]
        line_values = [
            {"sentence_id": sentence_id, "conllu": row.conllu}
            for sentence_id, row in batch
            if row.conllu
        ]
        metadata_values = [
            {"sentence_id": sentence_id, "metadata_json": row.metadata_json}
            for sentence_id, row in batch
            if row.metadata_json
        ]
        connection.execute(insert_sentences, sentence_values)
        if correction_values:
            connection.execute(insert_corrections, correction_values)
        if line_values:
            connection.execute(insert_lines, line_values)
        if metadata_values:
            connection.execute(insert_metadata, metadata_values)
    sync_id_sequence(session, Base.metadata.tables[StoredSentence.__tablename__])


def list_documents(database: Database, project_id: int) -> list[DocumentSummary]:
    """Return the documents of the project `project_id` that have sentences, newest first."""
    sentence_count = (
        select(func.count())
        .where(StoredSentence.document_id == Document.id, IS_NOT_DELETED)
        .scalar_subquery()
    )
    query = select(Document.id, Document.name, sentence_count).filter_by(project_id=project_id)
    with database.read() as session:
        rows = session.execute(query.order_by(Document.id.desc()))
        return [
            document for document in map(DocumentSummary._make, rows) if document.sentence_count
        ]


def count_sentences(session: Session, document_id: int) -> int:
    """Return the number of sentences of `document_id` that are in its project now."""
    query = select(func.count()).where(StoredSentence.document_id == document_id, IS_NOT_DELETED)
    return session.scalar(query) or 0


def list_unworked(session: Session, project_id: int, document_id: int) -> list[SentenceRow]:
    """Return the sentences of `document_id` that the owner of `project_id` has not worked on."""
    is_unworked = (StoredSentence.document_id == document_id) & ~_HAS_USER_WORK
    return team_sentences.list_matching(session, project_id, is_unworked)


def list_worked_copies(session: Session, workspace_id: int) -> list[SentenceRow]:
    """Return the sentences that the annotator of `workspace_id` has worked on, or has imported."""
    has_work = _HAS_USER_WORK | StoredSentence.status.in_(CONFIRMED_STATUSES)
    return team_sentences.list_matching(session, workspace_id, has_work)


def delete_sentences(session: Session, project_id: int, sentence_ids: Sequence[int]) -> None:
    """Mark `sentence_ids` of the project `project_id` as deleted, and revert their corrections."""
    for batch in itertools.batched(sentence_ids, _BATCH_SIZE, strict=False):
        corrections.revert_matching(session, project_id, Correction.sentence_id.in_(batch))
    team_sentences.set_status(session, sentence_ids, STATUS_DELETED)


def find_conllu_lines(session: Session, sentence_id: int) -> str | None:
    """Return the CoNLL-U lines that the sentence `sentence_id` was imported with, or None."""
    return session.scalar(select(ConlluLines.conllu).filter_by(sentence_id=sentence_id))


def list_export_rows(
    database: Database,
    project_id: int,
    statuses: Collection[StatusFilter],
    *,
    share_only: bool = False,
) -> list[ExportRow]:
    """Return the project's sentences with `statuses`, or all if it is empty, in document order.

    With `share_only`, the sentences that are delegated to other annotators are omitted.
    """
    latest = Correction.__table__.alias()
    annotation_json = type_coerce(latest.c.answer, String)  # skips JSON decoding
    metadata_json = type_coerce(SentenceMetadata.fields, String)
    query = (
        select(
            StoredSentence.text,
            StoredSentence.position,
            annotation_json,
            ConlluLines.conllu,
            metadata_json,
            StoredSentence.status,
            StoredSentence.is_flagged,
            latest.c.owner_annotation,
        )
        .select_from(StoredSentence)
        .outerjoin(latest, latest.c.id == LATEST_CORRECTION_ID)
        .outerjoin(ConlluLines, ConlluLines.sentence_id == StoredSentence.id)
        .outerjoin(SentenceMetadata, SentenceMetadata.sentence_id == StoredSentence.id)
        .where(StoredSentence.project_id == project_id)
        .where(match_statuses(statuses) if statuses else IS_NOT_DELETED)
        .order_by(StoredSentence.position)
    )
    if share_only:
        query = query.where(IS_IN_SHARE)
    with database.read() as session:
        return [ExportRow(*row) for row in session.execute(query)]
