"""Create, rename and archive classes."""

from db.classroom import access_keys, assignments, classes, homework
from db.classroom.schema import SchoolClass
from db.database import Database, Session
from seqcore.errors import InputError
from seqcore.i18n import _
from seqlab.services.names import fold_name, validate_name


def create_class(database: Database, name: str) -> SchoolClass:
    """Store and return an empty class called `name`, or raise `InputError`."""
    with database.write() as session:
        school_class = SchoolClass(name=_validate_name(session, name))
        session.add(school_class)
    return school_class


def rename_class(database: Database, class_id: int, name: str) -> None:
    """Change the name of the class `class_id` to `name`, or raise `InputError`."""
    with database.write() as session:
        session.get_one(SchoolClass, class_id).name = _validate_name(session, name, class_id)


def set_archived(database: Database, class_id: int, *, is_archived: bool) -> None:
    """Archive the class `class_id` if `is_archived` is true, or else restore it.

    Archiving closes joining, assignments and problem sets. Restoring opens none of them.
    """
    with database.write() as session:
        session.get_one(SchoolClass, class_id).is_archived = is_archived
        if is_archived:
            access_keys.delete_class_keys(session, class_id)
            assignments.close_assignments(session, class_id)
            homework.close_open_sets(session, class_id)


def _validate_name(session: Session, name: str, class_id: int | None = None) -> str:
    """Return `name` with single spaces.

    Raise `InputError` if it is invalid, or belongs to a class other than `class_id`.
    """
    name = validate_name(name)
    for other in classes.read_classes(session):
        if other.id != class_id and fold_name(other.name) == fold_name(name):
            raise InputError(_("There is already a class called “{name}”.", name=other.name))
    return name
