"""SQL for classes and their settings."""

from collections.abc import Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from db.classroom.schema import SchoolClass
from db.database import Database
from seqcore.errors import InputError
from seqcore.i18n import _

# This query is built once, because every run of a page needs it.
_CLOSED_IDS_QUERY = select(SchoolClass.id).where(
    SchoolClass.is_demo_access_closed, ~SchoolClass.is_archived
)


def list_classes(database: Database) -> Sequence[SchoolClass]:
    """Return all classes, the oldest first. Every database has at least one."""
    with database.read() as session:
        return read_classes(session)


def read_classes(session: Session) -> Sequence[SchoolClass]:
    """Return the result of `list_classes`, in the transaction of `session`."""
    return session.scalars(select(SchoolClass).order_by(SchoolClass.id)).all()


def get_class(database: Database, class_id: int) -> SchoolClass:
    """Return the current state of the class `class_id`, which must exist."""
    with database.read() as session:
        return session.get_one(SchoolClass, class_id)


def require_active(session: Session, class_id: int) -> None:
    """Raise `InputError` if the class `class_id` is archived."""
    school_class = session.get_one(SchoolClass, class_id)
    if school_class.is_archived:
        raise InputError(_("The class “{name}” is archived.", name=school_class.name))


def is_demo_access_closed(database: Database, class_id: int | None) -> bool:
    """Return whether the Tag page and the demo pages are closed to the class `class_id`.

    None stands for a visitor. Any student can become one by signing out, so the pages are closed
    to visitors if they are closed to any class that is not archived.
    """
    with database.read() as session:
        closed_ids = session.scalars(_CLOSED_IDS_QUERY).all()
    return bool(closed_ids) if class_id is None else class_id in closed_ids


def set_demo_access(session: Session, class_id: int, *, closed: bool) -> None:
    """Close the Tag page and the demo pages to `class_id` if `closed` is true, or open them."""
    session.execute(update(SchoolClass).filter_by(id=class_id).values(is_demo_access_closed=closed))
