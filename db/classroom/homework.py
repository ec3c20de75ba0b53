"""SQL for problem sets and their handouts."""

from collections.abc import Sequence
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, delete, select, update
from sqlalchemy.orm import Session

from db.classroom.homework_schema import Handout, ProblemSet
from db.classroom.schema import AssignmentState
from db.database import Database


def list_problem_sets(database: Database, class_id: int) -> Sequence[ProblemSet]:
    """Return the problem sets of the class `class_id`, the newest first."""
    query = select(ProblemSet).filter_by(class_id=class_id).order_by(ProblemSet.id.desc())
    with database.read() as session:
        return session.scalars(query).all()


def find_problem_set(session: Session, class_id: int, uid: str) -> ProblemSet | None:
    """Return the problem set `uid` of the class `class_id`, or None."""
    return session.scalar(select(ProblemSet).filter_by(class_id=class_id, uid=uid))


def set_state(session: Session, uid: str, state: AssignmentState) -> None:
    """Give the problem set `uid` the `state`, unless it is released."""
    is_selected = (ProblemSet.uid == uid) & (ProblemSet.state != "released")
    _close_matching(session, is_selected)
    query = update(ProblemSet).where(is_selected).values(state=state)
    session.execute(query.values(closed_at=None) if state == "open" else query)


def close_open_sets(session: Session, class_id: int) -> None:
    """Close the open problem sets of the class `class_id`."""
    _close_matching(session, ProblemSet.class_id == class_id)


def _close_matching(session: Session, condition: ColumnElement[bool]) -> None:
    query = update(ProblemSet).where(condition, ProblemSet.state == "open")
    session.execute(query.values(state="closed", closed_at=datetime.now(UTC)))


def delete_problem_set(database: Database, uid: str) -> None:
    """Delete the problem set `uid`, with its handouts."""
    with database.write() as session:
        session.execute(delete(ProblemSet).filter_by(uid=uid))
    database.erase_deleted_rows()


def list_handouts(
    session: Session, problem_set: ProblemSet, student_id: int | None = None
) -> Sequence[Handout]:
    """Return the handouts of `problem_set` to the student `student_id`, or else to all students."""
    query = select(Handout).filter_by(problem_set_id=problem_set.id).order_by(Handout.id)
    if student_id is not None:
        query = query.filter_by(student_id=student_id)
    return session.scalars(query).all()
