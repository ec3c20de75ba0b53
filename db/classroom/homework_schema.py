"""The tables of homework. Deleting a student or a problem set cascades to the handouts."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, DateTime, ForeignKey, String, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from db.base import Base
from db.classroom.schema import AssignmentState, SchoolClass, Student


class ProblemSet(Base):
    """Homework for one class, with one problem of each of its kinds."""

    __tablename__ = "problem_sets"

    uid: Mapped[str] = mapped_column(unique=True)
    class_id: Mapped[int] = mapped_column(ForeignKey(SchoolClass.id, ondelete="CASCADE"))
    title: Mapped[str]
    kinds: Mapped[list[str]] = mapped_column(JSON)
    state: Mapped[AssignmentState] = mapped_column(String, default="open")
    # When it last stopped being open. It was not assigned to the students who joined after that.
    closed_at: Mapped[datetime | None] = mapped_column(DateTime(timezone=True))


class Handout(Base):
    """One problem as it was handed out to one student, with their answers and marks."""

    __tablename__ = "handouts"
    __table_args__ = (UniqueConstraint("problem_set_id", "student_id", "kind"),)

    problem_set_id: Mapped[int] = mapped_column(ForeignKey(ProblemSet.id, ondelete="CASCADE"))
    student_id: Mapped[int] = mapped_column(ForeignKey(Student.id, ondelete="CASCADE"), index=True)
    kind: Mapped[str]
    # The numbers themselves, because a later release may draw other numbers from the same seed.
    parameters: Mapped[dict[str, Any]] = mapped_column(JSON)
    answers: Mapped[dict[str, str]] = mapped_column(JSON)  # as typed, by step; none is blank
    marks: Mapped[dict[str, bool]] = mapped_column(JSON)  # of every step, set when it is answered
