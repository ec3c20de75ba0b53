"""The classroom's tables. Deleting a student or an assignment cascades to the dependent rows.

A string passed to `mapped_column` is the stored column name. Constraints use the stored names.
"""

from datetime import datetime
from typing import Literal

from sqlalchemy import JSON, DateTime, ForeignKey, Index, String, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from db.base import Base
from db.dialects import JsonText
from db.schema import generate_uid
from seqcore.text.annotations import Annotation

KeyKind = Literal[
    "link",  # in the single-use URL that signs the owner in
    "invitation",  # in the single-use URL that signs an annotator in
    "code",  # the join code that students type
    "qr",  # in the URL that the QR code holds
    "personal",  # a single-use code that signs one existing student in
    "return",  # the same, but long-lived; a student gets it by signing out
    "session",  # the token in the cookie of a student or an annotator
    "owner",  # the token in the owner's cookie
]
AssignmentState = Literal["open", "closed", "released"]


def _create_cascading_reference(table_name: str) -> ForeignKey:
    return ForeignKey(f"{table_name}.id", ondelete="CASCADE")


class SchoolClass(Base):
    """A group of students, with its own join code and assignments."""

    __tablename__ = "classes"

    uid: Mapped[str] = mapped_column(unique=True, default=generate_uid)
    name: Mapped[str] = mapped_column(unique=True)
    # An archived class keeps its results, but accepts no student, assignment or answer.
    is_archived: Mapped[bool] = mapped_column(default=False)
    is_demo_access_closed: Mapped[bool] = mapped_column(default=False)


class Student(Base):
    """A student who has joined a class."""

    __tablename__ = "students"
    __table_args__ = (UniqueConstraint("class_id", "folded"),)

    class_id: Mapped[int] = mapped_column(_create_cascading_reference("classes"))
    # Browsers store unsent saves under the uid, which separates students who share a computer.
    uid: Mapped[str] = mapped_column(unique=True, default=generate_uid)
    name: Mapped[str]
    # The name without case, width or spaces, so that two students cannot have look-alike names.
    normalized_name: Mapped[str] = mapped_column("folded")

    def has_joined_after(self, closed_at: datetime | None) -> bool:
        """Return whether the student joined after `closed_at`, which is None for open work."""
        return closed_at is not None and self.created_at > closed_at


class AccessKey(Base):
    """The hash of a secret that grants access."""

    __tablename__ = "keys"

    secret_hash: Mapped[str] = mapped_column("digest", unique=True)
    kind: Mapped[KeyKind] = mapped_column(String)
    # The class that a join code or a QR key admits students to.
    class_id: Mapped[int | None] = mapped_column(_create_cascading_reference("classes"))
    student_id: Mapped[int | None] = mapped_column(_create_cascading_reference("students"))
    annotator_id: Mapped[int | None] = mapped_column(_create_cascading_reference("annotators"))
    expires_at: Mapped[float] = mapped_column("expires")  # Unix time
    device: Mapped[str | None]  # a session's browser and operating system
    issuer: Mapped[str | None]  # the process that issued a link for the owner


class Assignment(Base):
    """A selection of a project's sentences for students to annotate."""

    __tablename__ = "assignments"

    uid: Mapped[str] = mapped_column(unique=True, default=generate_uid)
    class_id: Mapped[int] = mapped_column(_create_cascading_reference("classes"))
    project_id: Mapped[int] = mapped_column(_create_cascading_reference("projects"))
    title: Mapped[str]
    is_blind: Mapped[bool] = mapped_column("blind")  # whether the editor hides the predictions
    sentences_per_student: Mapped[int] = mapped_column("share")
    state: Mapped[AssignmentState] = mapped_column(String, default="open")
    # When it last stopped being open. It was not assigned to the students who joined after that.
    closed_at: Mapped[datetime | None] = mapped_column(DateTime(timezone=True))
    # A snapshot of the project's model at creation, so that all students see the same predictions.
    # It is None if the model had learned no correction.
    packed_model: Mapped[bytes | None] = mapped_column("model", deferred=True)


class AssignmentItem(Base):
    """One sentence of an assignment."""

    __tablename__ = "tasks"

    assignment_id: Mapped[int] = mapped_column(
        _create_cascading_reference("assignments"), index=True
    )
    sentence_id: Mapped[int] = mapped_column(_create_cascading_reference("sentences"), index=True)
    text: Mapped[str]
    # Whether the assignment's model was trained on this sentence, and would reveal its annotation.
    is_learned: Mapped[bool] = mapped_column("learned")
    # What the submissions are graded against. No correction of the sentence changes it.
    answer_key: Mapped[Annotation | None] = mapped_column("gold", JsonText)


class Approval(Base):
    """An annotation that the teacher approved for one item. The last unreverted one counts."""

    __tablename__ = "approvals"
    __table_args__ = (UniqueConstraint("task_id", "uid"),)

    item_id: Mapped[int] = mapped_column("task_id", _create_cascading_reference("tasks"))
    uid: Mapped[str]  # of the save, which may also have added a correction to the project
    annotation: Mapped[Annotation] = mapped_column(JsonText)
    reverted: Mapped[bool] = mapped_column(default=False)


class Allocation(Base):
    """The allocation of one item to one student."""

    __tablename__ = "allotments"
    __table_args__ = (UniqueConstraint("student_id", "task_id"), Index(None, "task_id"))

    student_id: Mapped[int] = mapped_column(_create_cascading_reference("students"))
    item_id: Mapped[int] = mapped_column("task_id", _create_cascading_reference("tasks"))


class Submission(Base):
    """One save by a student. All saves are kept, and the last one of an allocation is graded."""

    __tablename__ = "submissions"
    __table_args__ = (UniqueConstraint("allotment_id", "uid"),)

    allocation_id: Mapped[int] = mapped_column(
        "allotment_id", _create_cascading_reference("allotments")
    )
    uid: Mapped[str]  # generated by the browser, so that resending a save is idempotent
    annotation: Mapped[Annotation] = mapped_column("answer", JsonText)


class QuizAnswer(Base):
    """A student's first attempt at one column of the Viterbi quiz."""

    __tablename__ = "quiz_answers"
    __table_args__ = (UniqueConstraint("student_id", "question"),)

    student_id: Mapped[int] = mapped_column(_create_cascading_reference("students"))
    question: Mapped[str]
    cells: Mapped[dict[str, bool]] = mapped_column(JSON)  # whether each cell was correct
