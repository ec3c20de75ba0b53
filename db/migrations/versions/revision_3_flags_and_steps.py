"""Separate flags from statuses, record undoable steps, and drop the counts that are now derived."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"

_RECOVER_STATUSES = """
    UPDATE sentences SET is_flagged = TRUE, status = COALESCE(
        (
            SELECT status FROM corrections
            WHERE sentence_id = sentences.id AND NOT void AND NOT conflict
            ORDER BY id DESC LIMIT 1
        ),
        'new'
    )
    WHERE status = 'flagged'
"""
# An import gives one time to all of its sentences, so a later one comes from a split or a join.
# Revision 2 did not record that step, which therefore cannot be undone.
_MARK_CREATED_SENTENCES = """
    UPDATE sentences SET created_by_uid = 'unknown'
    FROM (
        SELECT document_id, MIN(created_at) AS imported_at FROM sentences GROUP BY document_id
    ) AS imports
    WHERE sentences.document_id = imports.document_id AND created_at > imported_at
"""
# A bulk fix did not store its string, so its text is that of one of its sentences.
_INSERT_STEPS = """
    INSERT INTO steps (project_id, uid, kind, reverted, sentence_count, text, created_at)
    SELECT
        project_id,
        uid,
        CASE kind WHEN 'saved' THEN 'save' ELSE 'fix' END,
        COUNT(*) FILTER (WHERE NOT void) = 0,
        COUNT(*) FILTER (WHERE NOT void),
        MIN(text),
        MIN(corrections.created_at)
    FROM corrections JOIN sentences ON sentences.id = sentence_id
    WHERE kind IN ('saved', 'applied') AND NOT conflict
    GROUP BY project_id, uid, kind
    ORDER BY MIN(corrections.id)
"""


def upgrade() -> None:
    """Alter the tables in place. Recreating one would break the foreign keys that reference it."""
    op.drop_table("efforts")
    op.drop_column("documents", "sentences")

    op.add_column(
        "sentences", sa.Column("is_flagged", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_index(None, "sentences", ["is_flagged", "project_id"])
    for name in ("created_by_uid", "replaced_by_uid"):
        op.add_column("sentences", sa.Column(name, sa.String, index=True))
    op.execute(_RECOVER_STATUSES)
    op.execute(_MARK_CREATED_SENTENCES)

    op.create_table(
        "steps",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column(
            "project_id", sa.Integer, sa.ForeignKey("projects.id"), nullable=False, index=True
        ),
        sa.Column("uid", sa.String, nullable=False, index=True),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("reverted", sa.Boolean, nullable=False),
        sa.Column("sentence_count", sa.Integer, nullable=False),
        sa.Column("text", sa.String, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.execute(_INSERT_STEPS)
