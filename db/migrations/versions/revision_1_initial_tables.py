"""Create the tables of projects and of the classroom."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    """Create every table in an empty database."""
    _create_project_tables()
    _create_classroom_tables()


def _create_table(name: str, *definitions: Any, **options: Any) -> None:
    op.create_table(
        name,
        sa.Column("id", sa.Integer, primary_key=True),
        *definitions,
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        **options,
    )


def _define_column(name: str, sql_type: Any, *, unique: bool = False) -> sa.Column[Any]:
    """Return a NOT NULL column."""
    return sa.Column(name, sql_type, nullable=False, unique=unique)


def _define_columns(sql_type: Any, *names: str) -> list[sa.Column[Any]]:
    return [_define_column(name, sql_type) for name in names]


def _define_foreign_key(
    entity: str, *, unique: bool = False, ondelete: str | None = None
) -> sa.Column[Any]:
    """Return the NOT NULL column `{entity}_id`, which references the table `{entity}s`."""
    foreign_key = sa.ForeignKey(f"{entity}s.id", ondelete=ondelete)
    return sa.Column(f"{entity}_id", sa.Integer, foreign_key, nullable=False, unique=unique)


def _create_project_tables() -> None:
    _create_table(
        "projects",
        _define_column("name", sa.String, unique=True),
        _define_column("uid", sa.String, unique=True),
        *_define_columns(
            sa.String, "language", "tag_set", "words", "guidelines", "segmenter", "tagger"
        ),
        _define_column("tags", sa.JSON),
        _define_column("least_sure_first", sa.Boolean),
        *_define_columns(sa.Integer, "version", "learn_after", "voidings"),
        sa.Column("model", sa.LargeBinary),
    )
    _create_table(
        "documents",
        _define_foreign_key("project"),
        _define_column("name", sa.String),
        _define_column("sentences", sa.Integer),
    )
    _create_table(
        "sentences",
        _define_foreign_key("project"),
        sa.Column("document_id", sa.Integer, sa.ForeignKey("documents.id"), index=True),
        *_define_columns(sa.BigInteger, "position", "digest"),
        *_define_columns(sa.String, "status", "text", "comment"),
    )
    for columns in (["position"], ["status", "position"], ["digest"]):
        op.create_index(None, "sentences", ["project_id", *columns])
    _create_table(
        "lines", _define_foreign_key("sentence", unique=True), _define_column("conllu", sa.String)
    )
    _create_table(
        "corrections",
        _define_foreign_key("sentence"),
        *_define_columns(sa.String, "uid", "kind", "status", "author"),
        sa.Column("parent_uid", sa.String),
        *_define_columns(sa.Boolean, "conflict", "void"),
        _define_column("answer", sa.Text),
        sa.Column("model_answer", sa.Text),
        sa.UniqueConstraint("sentence_id", "uid"),
        sqlite_autoincrement=True,
    )
    op.create_index(None, "corrections", ["uid"])
    _create_table(
        "efforts",
        _define_foreign_key("project"),
        _define_foreign_key("correction", unique=True),
        *_define_columns(sa.Integer, "words", "edits", "frozen_edits"),
        _define_column("confusions", sa.JSON),
    )
    op.create_index(None, "efforts", ["project_id"])
    _create_table(
        "versions",
        _define_foreign_key("project"),
        *_define_columns(sa.Integer, "number", "sentences"),
        *_define_columns(sa.String, "kind", "base"),
        sa.Column("report", sa.JSON),
        _define_column("correction_ids", sa.JSON),
        _define_column("weights", sa.LargeBinary),
        sa.Column("model", sa.LargeBinary),
        sa.UniqueConstraint("project_id", "number"),
    )
    _create_table(
        "jobs",
        _define_foreign_key("project", unique=True, ondelete="CASCADE"),
        _define_column("uid", sa.String),
        _define_column("running", sa.Boolean),
        *_define_columns(sa.Double, "progress", "pulse"),
        sa.Column("failure", sa.String),
    )


def _create_classroom_tables() -> None:
    _create_table("rooms", _define_column("demos_closed", sa.Boolean))
    _create_table(
        "students",
        _define_column("uid", sa.String, unique=True),
        _define_column("name", sa.String),
        _define_column("folded", sa.String, unique=True),
    )
    _create_table(
        "keys",
        _define_column("digest", sa.String, unique=True),
        _define_column("kind", sa.String),
        sa.Column("student_id", sa.Integer, sa.ForeignKey("students.id", ondelete="CASCADE")),
        _define_column("expires", sa.Double),
    )
    _create_table(
        "assignments",
        _define_column("uid", sa.String, unique=True),
        _define_foreign_key("project", ondelete="CASCADE"),
        *_define_columns(sa.String, "title", "state"),
        _define_column("blind", sa.Boolean),
        *_define_columns(sa.Integer, "share", "since"),
        sa.Column("model", sa.LargeBinary),
    )
    _create_table(
        "tasks",
        _define_foreign_key("assignment", ondelete="CASCADE"),
        _define_foreign_key("sentence", ondelete="CASCADE"),
        _define_column("text", sa.String),
        _define_column("learned", sa.Boolean),
        sa.Column("gold", sa.Text),
    )
    _create_table(
        "allotments",
        _define_foreign_key("student", ondelete="CASCADE"),
        _define_foreign_key("task", ondelete="CASCADE"),
        sa.UniqueConstraint("student_id", "task_id"),
    )
    op.create_index(None, "tasks", ["assignment_id"])
    op.create_index(None, "tasks", ["sentence_id"])
    op.create_index(None, "allotments", ["task_id"])
    _create_table(
        "submissions",
        _define_foreign_key("allotment", ondelete="CASCADE"),
        _define_column("uid", sa.String),
        _define_column("answer", sa.Text),
        sa.UniqueConstraint("allotment_id", "uid"),
    )
    _create_table(
        "quiz_answers",
        _define_foreign_key("student", ondelete="CASCADE"),
        _define_column("question", sa.String),
        _define_column("cells", sa.JSON),
        sa.UniqueConstraint("student_id", "question"),
    )
