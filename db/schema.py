"""The tables of projects. A change here needs a migration in db/migrations/versions.

Column names, and the values of each `Literal`, are stored in users' databases and archives. To
rename an attribute, pass its column's name to `mapped_column`.
"""

import uuid
from collections.abc import Sequence
from typing import Any, Final, Literal

from sqlalchemy import (
    JSON,
    BigInteger,
    ForeignKey,
    Index,
    String,
    UniqueConstraint,
    false,
    true,
)
from sqlalchemy.orm import Mapped, mapped_column

from db.base import Base
from db.dialects import JsonText
from seqcore.text.annotations import Annotation

# The status of a sentence. A correction has one of the first three.
SentenceStatus = Literal["new", "corrected", "accepted", "skipped", "gone"]
STATUS_NEW: Final = "new"  # no user has confirmed it
STATUS_CORRECTED: Final = "corrected"  # confirmed after edits
STATUS_ACCEPTED: Final = "accepted"  # confirmed without edits
STATUS_SKIPPED: Final = "skipped"
STATUS_DELETED: Final = "gone"  # split, joined or removed; the row is kept, but is never listed
CONFIRMED_STATUSES: tuple[SentenceStatus, ...] = (STATUS_CORRECTED, STATUS_ACCEPTED)
LISTED_STATUSES: tuple[SentenceStatus, ...] = (STATUS_NEW, *CONFIRMED_STATUSES, STATUS_SKIPPED)

# Selects the sentences with a status, or the flagged sentences with any status.
StatusFilter = SentenceStatus | Literal["flagged"]
FILTER_FLAGGED: Final = "flagged"
STATUS_FILTERS: tuple[StatusFilter, ...] = (*LISTED_STATUSES, FILTER_FLAGGED)

# How a correction was made.
CorrectionKind = Literal["saved", "imported", "applied", "carried", "restored"]
KIND_SAVED: Final = "saved"  # in the editor
KIND_IMPORTED: Final = "imported"
KIND_BULK_FIX: Final = "applied"
KIND_INHERITED: Final = "carried"  # copied from a sentence that was split or joined
# A copy of the latest correction of a sentence that an undo has restored. Models find new
# corrections by id, so they would otherwise miss the sentence. The copy is in no history.
KIND_RESTORED: Final = "restored"

StepKind = Literal["save", "fix", "split", "join", "adjudication"]

# (offset, position) pairs: from each offset on, a text was imported at that position. These
# positions identify a character in every workspace, however its sentence was split or joined.
type Origin = Sequence[Sequence[int]]

# How a version was made.
VersionKind = Literal["online", "retrained", "corpus", "deleted"]
VERSION_ONLINE: Final = "online"  # learned one save at a time
VERSION_RETRAINED: Final = "retrained"
VERSION_WITH_CORPUS: Final = "corpus"  # retrained together with the base model
VERSION_DELETED: Final = "deleted"  # the row has no weights, and keeps its number from being reused

TagSetName = Literal["upos", "penn", "own"]
CUSTOM_TAG_SET: Final = "own"  # only the tags in `Project.tags`


def generate_uid() -> str:
    """Return a random identifier that is unique across databases."""
    return uuid.uuid4().hex


class Project(Base):
    """A set of sentences, and the model that learns from their corrections."""

    __tablename__ = "projects"

    name: Mapped[str] = mapped_column(unique=True)
    # Browsers store unsent saves under this key, so that they never reach another database.
    uid: Mapped[str] = mapped_column(unique=True, default=generate_uid)
    language: Mapped[str]  # a key of `base_models.LANGUAGES`
    tag_set: Mapped[TagSetName] = mapped_column(String)
    tags: Mapped[dict[str, str]] = mapped_column(JSON, default=dict)  # custom tag → description
    words: Mapped[str] = mapped_column(default="")  # the word list, in jieba's format
    guidelines: Mapped[str] = mapped_column(default="")
    uncertainty_sampling: Mapped[bool] = mapped_column("least_sure_first", default=False)
    # The names of the base model's components.
    segmenter: Mapped[str]
    tagger: Mapped[str]
    # A copy of the base model, since the user may delete its directories. None for starters.
    packed_model: Mapped[bytes | None] = mapped_column("model", deferred=True)
    # The active model is version `version` (0 is the base model), plus each correction whose id
    # is greater than `learn_after_id`.
    version: Mapped[int] = mapped_column(default=0)
    learn_after_id: Mapped[int] = mapped_column("learn_after", default=0)
    # Incremented when a confirmed correction stops counting, so that every process unlearns it.
    revert_count: Mapped[int] = mapped_column("voidings", default=0)
    # In a team, the percentage of the sentences that everyone annotates. The others are divided.
    overlap_percent: Mapped[int] = mapped_column(default=100, server_default="100")
    owner_has_share: Mapped[bool] = mapped_column(default=True, server_default=true())

    @property
    def conllu_column(self) -> str:
        """The CoNLL-U column that holds the project's tags."""
        return "upos" if self.tag_set == "upos" else "xpos"


class Annotator(Base):
    """A colleague who annotates a project. The owner needs no row, and works in the project itself.

    The workspace is a hidden project with copies of the sentences. It has its own corrections,
    model, word list and comments, so no query on it can return another person's annotation.
    """

    __tablename__ = "annotators"

    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), index=True)
    workspace_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), unique=True)
    name: Mapped[str]
    has_share: Mapped[bool]  # false if the annotations come only from a file, or after a removal
    is_removed: Mapped[bool] = mapped_column(default=False)  # no access; the annotations stay
    # The project's sentences from this position on have not been copied to the workspace yet.
    next_position: Mapped[int] = mapped_column(BigInteger, default=0)


class Document(Base):
    """One imported file."""

    __tablename__ = "documents"

    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    name: Mapped[str]


class StoredSentence(Base):
    """The text and the status of a sentence. Its words and tags are in its corrections."""

    __tablename__ = "sentences"
    __table_args__ = (
        Index(None, "project_id", "position"),
        Index(None, "project_id", "status", "position", "is_delegated"),
        Index(None, "project_id", "digest"),
        Index(None, "is_flagged", "project_id"),
    )

    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    document_id: Mapped[int | None] = mapped_column(ForeignKey("documents.id"), index=True)
    # The offset of the text if the project's sentences were written one to a line. It orders the
    # sentences, and a split never has to move another sentence.
    position: Mapped[int] = mapped_column(BigInteger)
    text: Mapped[str]
    digest: Mapped[int] = mapped_column(BigInteger)  # a hash of the text, to find duplicates
    # Unless skipped or deleted, the latest correction's status. It is stored for the queue's index.
    status: Mapped[SentenceStatus] = mapped_column(String, default=STATUS_NEW)
    is_flagged: Mapped[bool] = mapped_column(server_default=false())
    comment: Mapped[str] = mapped_column(default="")
    # The splits or joins that created the sentence and that replaced it.
    created_by_uid: Mapped[str | None] = mapped_column(index=True)
    replaced_by_uid: Mapped[str | None] = mapped_column(index=True)
    # Whether it is in the shares of other annotators only, and so not in this project's queue.
    is_delegated: Mapped[bool] = mapped_column(server_default=false())
    # Set if a join has moved characters away from the positions that they were imported at.
    origin: Mapped[Origin | None] = mapped_column(JsonText)


class ConlluLines(Base):
    """A sentence's imported CoNLL-U lines. A separate table keeps them out of text searches."""

    __tablename__ = "lines"

    sentence_id: Mapped[int] = mapped_column(ForeignKey("sentences.id"), unique=True)
    conllu: Mapped[str]


class SentenceMetadata(Base):
    """The fields that a sentence was imported with. A sentence without fields has no row."""

    __tablename__ = "sentence_metadata"

    sentence_id: Mapped[int] = mapped_column(ForeignKey("sentences.id"), unique=True)
    fields: Mapped[dict[str, str]] = mapped_column(JsonText)  # name → value, in the file's order


class Correction(Base):
    """One annotation of a sentence. Rows are only appended, and only `reverted` ever changes.

    A sentence's latest correction is its last one that is neither reverted nor a conflict.
    """

    __tablename__ = "corrections"
    # Models record the last id that they have read, so a deleted row's id must not be reused.
    __table_args__ = (UniqueConstraint("sentence_id", "uid"), {"sqlite_autoincrement": True})

    # Identifies one step, which may change many sentences. The browser generates it, which makes a
    # resent request idempotent.
    uid: Mapped[str] = mapped_column(index=True)
    sentence_id: Mapped[int] = mapped_column(ForeignKey("sentences.id"))
    kind: Mapped[CorrectionKind] = mapped_column(String, default=KIND_SAVED)
    # With `STATUS_NEW`, the annotation is unconfirmed: it may be partial, and it is not learned.
    status: Mapped[SentenceStatus] = mapped_column(String)
    parent_uid: Mapped[str | None]  # the correction that the author was editing
    conflict: Mapped[bool] = mapped_column(default=False)  # whether the parent was out of date
    reverted: Mapped[bool] = mapped_column("void", default=False)
    author: Mapped[str]
    annotation: Mapped[Annotation] = mapped_column("answer", JsonText)
    prediction: Mapped[Annotation | None] = mapped_column("model_answer", JsonText)
    # Whether it is, or revises, the owner's decision between the annotations of a team.
    is_adjudicated: Mapped[bool] = mapped_column(server_default=false())
    # What the owner had annotated before that decision. None if `annotation` is the owner's own.
    owner_annotation: Mapped[Annotation | None] = mapped_column(JsonText)

    @property
    def confirmed_annotation(self) -> Annotation:
        """The annotation if it is confirmed, and otherwise an empty one."""
        return [] if self.status == STATUS_NEW else self.annotation

    @property
    def independent_annotation(self) -> Annotation:
        """The confirmed words that the owner gave without seeing those of others. May be empty."""
        return self.confirmed_annotation if self.owner_annotation is None else self.owner_annotation

    def mark_adjudicated(self, previous: Correction | None) -> None:
        """Make this an adjudication, which keeps the owner's words in the `previous` correction."""
        self.is_adjudicated = True
        self.owner_annotation = previous.independent_annotation if previous else []

    def inherit_adjudication(self, previous: Correction | None) -> None:
        """Make this revise the adjudication, if the sentence's `previous` correction is one."""
        if previous and previous.is_adjudicated:
            self.mark_adjudicated(previous)


class Step(Base):
    """One action that a user can undo. Its `uid` is in the corrections and sentences it added."""

    __tablename__ = "steps"

    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), index=True)
    uid: Mapped[str] = mapped_column(index=True)
    kind: Mapped[StepKind] = mapped_column(String)
    reverted: Mapped[bool] = mapped_column(default=False)
    sentence_count: Mapped[int]  # the sentences that it changed; 2 for a split or a join
    text: Mapped[str]  # the sentence, whole for a split or a join; or the string of a bulk fix


class Version(Base):
    """A snapshot of what a project's model has learned."""

    __tablename__ = "versions"
    __table_args__ = (UniqueConstraint("project_id", "number"),)

    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    number: Mapped[int]  # counts from 1 in each project
    kind: Mapped[VersionKind] = mapped_column(String)
    sentence_count: Mapped[int] = mapped_column("sentences")
    # The corrections that it was created from, and from which it can be rebuilt.
    correction_ids: Mapped[list[int]] = mapped_column(JSON, deferred=True)
    # The corrections that `weights` were last rebuilt from, or None. An undo can restore a sentence
    # that they lack, so they must not replace `correction_ids`.
    refitted_ids: Mapped[list[int] | None] = mapped_column(JSON(none_as_null=True), deferred=True)
    base_fingerprint: Mapped[str] = mapped_column("base")  # of the project's base model at the time
    # The base model, if it was retrained for this version.
    packed_model: Mapped[bytes | None] = mapped_column("model", deferred=True)
    weights: Mapped[bytes] = mapped_column(deferred=True)  # the result of `Learner.state`
    report: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))

    @property
    def learned_ids(self) -> set[int]:
        """The ids of the corrections that `weights` have learned."""
        return set(self.correction_ids if self.refitted_ids is None else self.refitted_ids)


# The tables that an archive holds. Each comes after the tables that it references.
PROJECT_TABLES = [
    Base.metadata.tables[model.__tablename__]
    for model in (
        Project,
        Annotator,
        Document,
        StoredSentence,
        ConlluLines,
        SentenceMetadata,
        Correction,
        Step,
        Version,
    )
]
