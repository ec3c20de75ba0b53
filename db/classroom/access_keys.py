"""SQL for the hashed secrets: sign-in links, join codes and session tokens.

Each `now` parameter is a Unix time. A key is valid if it expires after `now`, unless it belongs to
a removed annotator.
"""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from db.classroom.schema import AccessKey, KeyKind, Student
from db.schema import Annotator

_VALID_KEYS_QUERY = (
    select(AccessKey, Student, Annotator)
    .outerjoin(Student, AccessKey.student_id == Student.id)
    .outerjoin(Annotator, AccessKey.annotator_id == Annotator.id)
    .where(AccessKey.expires_at > bindparam("now"), Annotator.is_removed.is_not(True))
)
# Every request runs this query, and building it takes longer than running it.
_KEY_WITH_HASH_QUERY = _VALID_KEYS_QUERY.where(AccessKey.secret_hash == bindparam("secret_hash"))


class ValidKey(NamedTuple):
    """A valid key, with the student or the annotator that it belongs to, if any."""

    row: AccessKey
    student: Student | None
    annotator: Annotator | None


def add_key(session: Session, key: AccessKey, now: float) -> None:
    """Insert `key`, and delete the keys that expired before `now`."""
    session.execute(delete(AccessKey).where(AccessKey.expires_at < now))
    session.add(key)


def find_valid_key(
    session: Session, secret_hash: str, kinds: Collection[KeyKind], now: float
) -> ValidKey | None:
    """Return the valid key that has `secret_hash` and one of `kinds`, or None."""
    parameters = {"secret_hash": secret_hash, "now": now}
    row = session.execute(_KEY_WITH_HASH_QUERY, parameters).first()
    return ValidKey(*row) if row and row[0].kind in kinds else None


def list_valid_keys(
    session: Session, kinds: Collection[KeyKind], now: float, **values: int
) -> list[ValidKey]:
    """Return the valid keys that have one of `kinds` and the column `values`, the oldest first."""
    conditions = [getattr(AccessKey, name) == value for name, value in values.items()]
    query = _VALID_KEYS_QUERY.where(AccessKey.kind.in_(kinds), *conditions).order_by(AccessKey.id)
    return [ValidKey(*row) for row in session.execute(query, {"now": now})]


def delete_keys(session: Session, keys: Collection[ValidKey]) -> None:
    """Delete `keys`."""
    # An id can be reused after a deletion, but a hash cannot.
    secret_hashes = [key.row.secret_hash for key in keys]
    session.execute(delete(AccessKey).where(AccessKey.secret_hash.in_(secret_hashes)))


def delete_class_keys(session: Session, class_id: int) -> None:
    """Delete the join code and the QR key of the class `class_id`."""
    session.execute(delete(AccessKey).filter_by(class_id=class_id))


def delete_student_keys(session: Session, student_id: int) -> None:
    """Delete the sessions and the personal codes of the student `student_id`."""
    session.execute(delete(AccessKey).filter_by(student_id=student_id))


def delete_annotator_keys(session: Session, annotator_id: int) -> None:
    """Delete the sessions and the invitation of the annotator `annotator_id`."""
    session.execute(delete(AccessKey).filter_by(annotator_id=annotator_id))
