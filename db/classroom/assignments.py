"""SQL for assignments and their items, with the submissions of the whole class."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, bindparam, delete, func, select, update
from sqlalchemy.orm import Session

from db.classroom import approvals, classes
from db.classroom.schema import (
    Allocation,
    Assignment,
    AssignmentItem,
    AssignmentState,
    SchoolClass,
    Student,
    Submission,
)
from db.database import Database
from db.schema import Project
from seqcore.text.annotations import Annotation

# This query is built once, because every save of a student runs it.
_WITH_PROJECT_QUERY = (
    select(Assignment, Project).join(Project).where(Assignment.uid == bindparam("uid"))
)


@dataclass
class ItemSubmissions:
    """One item of an assignment, with each student's last submitted annotation."""

    item: AssignmentItem
    annotations: dict[int, Annotation] = field(default_factory=dict)  # by student id
    student_ids: set[int] = field(default_factory=set)  # the students who were allocated the item
    approved: Annotation | None = None  # the teacher's last approval in this assignment


def list_assignments(database: Database, class_id: int) -> Sequence[Assignment]:
    """Return the assignments of the class `class_id`, the newest first."""
    query = select(Assignment).filter_by(class_id=class_id).order_by(Assignment.id.desc())
    with database.read() as session:
        return session.scalars(query).all()


def list_project_assignments(database: Database, project_id: int) -> list[tuple[str, str]]:
    """Return the class name and the title of each assignment that uses the project `project_id`."""
    query = (
        select(SchoolClass.name, Assignment.title)
        .join(Assignment)
        .where(Assignment.project_id == project_id)
        .order_by(SchoolClass.id, Assignment.id)
    )
    with database.read() as session:
        return [(class_name, title) for class_name, title in session.execute(query)]


def find_assignment(database: Database, uid: str) -> Assignment | None:
    """Return the assignment that has `uid`, or None."""
    with database.read() as session:
        return session.scalar(select(Assignment).filter_by(uid=uid))


def find_with_project(database: Database, uid: str) -> tuple[Assignment, Project] | None:
    """Return the assignment that has `uid` and its project, or None."""
    with database.read() as session:
        row = session.execute(_WITH_PROJECT_QUERY, {"uid": uid}).first()
    return (row[0], row[1]) if row else None


def find_packed_model(database: Database, assignment_uid: str) -> bytes | None:
    """Return the model snapshot of the assignment `assignment_uid`, or None if it has none."""
    with database.read() as session:
        return session.scalar(select(Assignment.packed_model).filter_by(uid=assignment_uid))


def add_assignment(
    database: Database, assignment: Assignment, items: Iterable[AssignmentItem]
) -> None:
    """Insert `assignment` and its `items` in one transaction, unless its uid is stored already.

    Raise `InputError` if its class is archived.
    """
    with database.write() as session, _sync_demo_access(session, assignment.class_id):
        classes.require_active(session, assignment.class_id)
        if session.scalar(select(Assignment.id).filter_by(uid=assignment.uid)):
            return
        session.add(assignment)
        session.flush()
        for item in items:
            item.assignment_id = assignment.id
            session.add(item)


def set_state(database: Database, assignment: Assignment, state: AssignmentState) -> None:
    """Store `state` for `assignment`, or raise `InputError` if its class is archived."""
    is_selected = Assignment.uid == assignment.uid
    with database.write() as session, _sync_demo_access(session, assignment.class_id):
        classes.require_active(session, assignment.class_id)
        _close_matching(session, is_selected)
        session.execute(update(Assignment).where(is_selected).values(state=state))
        if state == "open":
            session.execute(update(Assignment).where(is_selected).values(closed_at=None))


def close_assignments(session: Session, class_id: int) -> None:
    """Close the open assignments of the class `class_id`."""
    with _sync_demo_access(session, class_id):
        _close_matching(session, Assignment.class_id == class_id)


def _close_matching(session: Session, condition: ColumnElement[bool]) -> None:
    query = update(Assignment).where(condition, Assignment.state == "open")
    session.execute(query.values(state="closed", closed_at=datetime.now(UTC)))


def set_answer_keys(
    database: Database, assignment: Assignment, keys_by_item: Mapping[int, Annotation]
) -> None:
    """Store the answer keys `keys_by_item` in the items of `assignment` that have those ids."""
    with database.write() as session:
        for item in read_items(session, assignment):
            item.answer_key = keys_by_item.get(item.id, item.answer_key)


def read_items(session: Session, assignment: Assignment) -> Sequence[AssignmentItem]:
    """Return the items of `assignment` in order, or none if it has been deleted."""
    # SQLite can reuse the id of a deleted assignment, but not its uid.
    query = select(AssignmentItem).join(Assignment).where(Assignment.uid == assignment.uid)
    return session.scalars(query.order_by(AssignmentItem.id)).all()


def delete_assignment(database: Database, assignment: Assignment) -> None:
    """Delete `assignment`, with its items and submissions."""
    with database.write() as session, _sync_demo_access(session, assignment.class_id):
        session.execute(delete(Assignment).filter_by(uid=assignment.uid))
    database.erase_deleted_rows()


@contextmanager
def _sync_demo_access(session: Session, class_id: int) -> Iterator[None]:
    """Update demo access if the block changes the number of open blind assignments of `class_id`.

    The demo pages show the model's predictions, so they close while that number is positive.
    If the number is unchanged, the teacher's manual setting stays.
    """
    query = select(func.count()).where(Assignment.is_blind, Assignment.state == "open")
    query = query.where(Assignment.class_id == class_id)
    count_before = session.scalar(query)
    yield
    count_after = session.scalar(query)
    if count_after != count_before:
        classes.set_demo_access(session, class_id, closed=bool(count_after))


def list_items(database: Database, assignment: Assignment) -> list[ItemSubmissions]:
    """Return each item of `assignment` with its approval, but without reading any submission."""
    with database.read() as session:
        return list(_read_entries(session, assignment).values())


def list_submissions(
    database: Database, assignment: Assignment, student: Student | None = None
) -> list[ItemSubmissions]:
    """Return each item of `assignment` with the submissions of `student`, or of all students."""
    with database.read() as session:
        entries = _read_entries(session, assignment)
        query = (
            select(Allocation.item_id, Allocation.student_id, Submission.annotation)
            .outerjoin(Submission)
            .where(Allocation.item_id.in_(entries))
            .order_by(Submission.id)  # so that a later submission replaces an earlier one below
        )
        if student:
            query = query.where(Allocation.student_id == student.id)
        for item_id, student_id, annotation in session.execute(query):
            entries[item_id].student_ids.add(student_id)
            if annotation:
                entries[item_id].annotations[student_id] = annotation
    return list(entries.values())


def _read_entries(session: Session, assignment: Assignment) -> dict[int, ItemSubmissions]:
    entries = {item.id: ItemSubmissions(item) for item in read_items(session, assignment)}
    for approval in approvals.read_approvals(session, entries):
        entries[approval.item_id].approved = approval.annotation
    return entries
