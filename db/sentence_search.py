"""Search a project's sentences by text, status, tag and metadata."""

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Engine, Select, String, select, type_coerce

from db import sentence_metadata
from db.database import Database, Session
from db.dialects import contains_text, contains_text_ignoring_case
from db.schema import KIND_SAVED, Correction, SentenceStatus, StatusFilter, StoredSentence
from db.sentences import (
    IS_IN_SHARE,
    IS_NOT_DELETED,
    LATEST_CORRECTION_ID,
    get_latest_corrections,
    match_statuses,
    select_sentences,
)
from seqcore.text.annotations import Annotation

# Saving a sentence again resolves its conflict.
_HAS_CONFLICT = StoredSentence.id.in_(select(Correction.sentence_id).where(Correction.conflict)) & (
    select(Correction.conflict)
    .where(Correction.sentence_id == StoredSentence.id)
    .where(Correction.kind == KIND_SAVED, ~Correction.reverted)
    .order_by(Correction.id.desc())
    .limit(1)
    .scalar_subquery()
)


class SentenceFilter(NamedTuple):
    """The conditions of a search. A field with its default value matches every sentence."""

    text: str = ""  # a substring of the sentence or of its comment, in any letter case
    statuses: Collection[StatusFilter] = ()
    tag: str | None = None  # a tag in the latest correction
    commented: bool = False
    has_conflict: bool = False
    field: tuple[str, str] | None = None  # the name and the value of a metadata field
    share_only: bool = False  # whether to omit the sentences that are delegated to others


class AnnotatedRow(NamedTuple):
    """A sentence's text, with the fields of its latest correction if it has one."""

    sentence_id: int
    text: str
    correction_id: int | None
    correction_status: SentenceStatus | None
    annotation: Annotation | None


def count_conflicts(database: Database, project_id: int) -> int:
    """Return the number of sentences of `project_id` whose last save is a conflict."""
    # With the project in the query, SQLite would scan its sentences and not the few conflicts.
    query = select(StoredSentence.project_id).where(_HAS_CONFLICT, IS_NOT_DELETED)
    with database.read() as session:
        return session.scalars(query).all().count(project_id)


def list_texts_containing(
    session: Session, project_id: int, substring: str, status: SentenceStatus, limit: int
) -> Sequence[tuple[int, str]]:
    """Return (id, text) of the first `limit` sentences with `status` that contain `substring`."""
    query = (
        select(StoredSentence.id, StoredSentence.text)
        .filter_by(project_id=project_id, status=status)
        .where(IS_IN_SHARE)
        .where(contains_text(session.get_bind().engine, StoredSentence.text, substring))
        .order_by(StoredSentence.position)
    )
    return session.execute(query.limit(limit)).all()


def search_sentences(
    database: Database, project_id: int, sentence_filter: SentenceFilter, offset: int, limit: int
) -> list[tuple[StoredSentence, Correction | None]]:
    """Return the sentences that match `sentence_filter`, each with its latest correction.

    The matches are in document order. The first `offset` are omitted, and at most `limit` returned.
    """
    query = _apply_filter(database.engine, select_sentences(project_id), sentence_filter)
    query = query.order_by(StoredSentence.position).offset(offset).limit(limit)
    with database.read() as session:
        matches = session.scalars(query).all()
        latest_corrections = get_latest_corrections(session, (match.id for match in matches))
    return [(match, latest_corrections.get(match.id)) for match in matches]


def get_latest_correction_ids(
    database: Database, project_id: int, sentence_filter: SentenceFilter, word_part: str
) -> dict[int, int | None]:
    """Return the id of the latest correction of each match of `sentence_filter`, by sentence id.

    The sentences are in document order. Those that can have no word with the substring `word_part`
    are omitted.
    """
    query = _apply_filter(database.engine, select_sentences(project_id), sentence_filter)
    if word_part:
        in_text = contains_text_ignoring_case(database.engine, StoredSentence.text, word_part)
        query = query.where(in_text | _match_word_forms(database.engine))
    query = query.order_by(StoredSentence.position)
    id_query = query.with_only_columns(StoredSentence.id, LATEST_CORRECTION_ID)
    with database.read() as session:
        return dict(session.connection().execute(id_query).all())


def list_annotated_texts(database: Database, sentence_ids: Collection[int]) -> list[AnnotatedRow]:
    """Return the text and the latest correction of each of `sentence_ids`."""
    latest = Correction.__table__.alias()
    query = (
        select(
            StoredSentence.id, StoredSentence.text, latest.c.id, latest.c.status, latest.c.answer
        )
        .select_from(StoredSentence)
        .outerjoin(latest, latest.c.id == LATEST_CORRECTION_ID)
        .where(StoredSentence.id.in_(sentence_ids))
    )
    with database.read() as session:
        return list(map(AnnotatedRow._make, session.execute(query)))


def _match_word_forms(engine: Engine) -> ColumnElement[bool]:
    """Return a condition that holds if a word may differ from the text, as in "du" = "de le"."""
    correction = Correction.__table__.alias()
    annotation_json = type_coerce(correction.c.answer, String)
    # Only such a word has a string after its tag.
    follows_tag = contains_text(engine, annotation_json, '","')
    follows_null = contains_text(engine, annotation_json, 'null,"')
    return StoredSentence.id.in_(select(correction.c.sentence_id).where(follows_tag | follows_null))


def _apply_filter(
    engine: Engine, query: Select[StoredSentence], sentence_filter: SentenceFilter
) -> Select[StoredSentence]:
    if sentence_filter.statuses:
        query = query.where(match_statuses(sentence_filter.statuses))
    if sentence_filter.share_only:
        query = query.where(IS_IN_SHARE)
    if sentence_filter.has_conflict:
        query = query.where(_HAS_CONFLICT)
    if sentence_filter.commented:
        query = query.where(StoredSentence.comment != "")
    if sentence_filter.field:
        query = query.where(sentence_metadata.match_field(engine, *sentence_filter.field))
    if sentence_filter.text:
        in_text = contains_text_ignoring_case(engine, StoredSentence.text, sentence_filter.text)
        in_comment = contains_text_ignoring_case(
            engine, StoredSentence.comment, sentence_filter.text
        )
        query = query.where(in_text | in_comment)
    if sentence_filter.tag:
        correction = Correction.__table__.alias()
        annotation_json = type_coerce(correction.c.answer, String)
        has_tag = contains_text(engine, annotation_json, f",{json.dumps(sentence_filter.tag)}")
        # The first condition is a fast superset, which spares most sentences the second.
        query = query.where(StoredSentence.id.in_(select(correction.c.sentence_id).where(has_tag)))
        is_latest = correction.c.id == LATEST_CORRECTION_ID
        query = query.where(select(correction.c.id).where(is_latest, has_tag).exists())
    return query
