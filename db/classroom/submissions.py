"""SQL for the items that are allocated to a student, and for that student's submissions."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from db.classroom.schema import Allocation, Assignment, AssignmentItem, Submission
from db.database import Database
from seqcore.errors import InputError
from seqcore.i18n import _
from seqcore.text.annotations import Annotation, compact_annotation

MAX_SAVE_COUNT = 100  # for each student and item

# These queries are built once, because every save runs them.
_ITEMS_QUERY = (
    select(
        AssignmentItem.id,
        Allocation.id,
        AssignmentItem.is_learned,
        AssignmentItem.text,
        select(func.count()).where(Submission.allocation_id == Allocation.id).scalar_subquery(),
    )
    .join(Allocation)
    .where(AssignmentItem.assignment_id == bindparam("assignment_id"))
    .where(Allocation.student_id == bindparam("student_id"))
    .order_by(AssignmentItem.id)
)
_UIDS_QUERY = select(Submission.uid).filter_by(allocation_id=bindparam("allocation_id"))
_STATE_QUERY = select(Assignment.state).filter_by(id=bindparam("assignment_id"))


class AllocatedItem(NamedTuple):
    """An item as one student sees it. It omits the answer key."""

    id: int  # of the `AssignmentItem`
    allocation_id: int
    is_learned: bool
    text: str
    save_count: int


def list_allocated_items(
    database: Database, assignment_id: int, student_id: int
) -> list[AllocatedItem]:
    """Return the items of `assignment_id` that are allocated to `student_id`, in order."""
    parameters = {"assignment_id": assignment_id, "student_id": student_id}
    with database.read() as session:
        return [AllocatedItem(*row) for row in session.execute(_ITEMS_QUERY, parameters)]


def get_student_ids_by_item(session: Session, assignment_id: int) -> dict[int, set[int]]:
    """Return the students allocated to each item of `assignment_id`, by item id."""
    query = (
        select(AssignmentItem.id, Allocation.student_id)
        .outerjoin(Allocation)
        .where(AssignmentItem.assignment_id == assignment_id)
    )
    student_ids_by_item: dict[int, set[int]] = {}
    for item_id, student_id in session.execute(query):
        student_ids = student_ids_by_item.setdefault(item_id, set())
        if student_id is not None:
            student_ids.add(student_id)
    return student_ids_by_item


def add_allocations(session: Session, student_id: int, item_ids: Iterable[int]) -> None:
    """Allocate each of `item_ids` to the student `student_id`."""
    session.add_all(Allocation(student_id=student_id, item_id=item_id) for item_id in item_ids)


def find_last_submission(database: Database, item: AllocatedItem) -> Submission | None:
    """Return the student's latest submission for `item`, or None."""
    query = select(Submission).filter_by(allocation_id=item.allocation_id)
    with database.read() as session:
        return session.scalar(query.order_by(Submission.id.desc()).limit(1))


def submit_annotation(
    database: Database,
    assignment: Assignment,
    item: AllocatedItem,
    uid: str,
    annotation: Annotation,
) -> None:
    """Store `annotation` for `item`, unless the submission `uid` is stored already.

    Raise `InputError` if `assignment` is no longer open, or `item` has `MAX_SAVE_COUNT` saves.
    """
    with database.write() as session:
        stored_uids = session.scalars(_UIDS_QUERY, {"allocation_id": item.allocation_id}).all()
        if uid in stored_uids:
            return
        if session.scalar(_STATE_QUERY, {"assignment_id": assignment.id}) != "open":
            raise InputError(_("The teacher has closed this assignment."))
        if len(stored_uids) >= MAX_SAVE_COUNT:
            message = _("You have reached the limit of {limit} saves for this sentence.")
            raise InputError(message.format(limit=MAX_SAVE_COUNT))
        compacted = compact_annotation(annotation)
        session.add(Submission(allocation_id=item.allocation_id, uid=uid, annotation=compacted))
