"""Generalize the jobs table from a project's retraining to any job with a key."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    """Recreate the jobs table, and convert its rows. No other table references it."""
    old_table = sa.Table("jobs", sa.MetaData(), autoload_with=op.get_bind())
    old_rows = op.get_bind().execute(sa.select(old_table).order_by(old_table.c.id)).all()
    op.drop_table("jobs")
    new_table = op.create_table(
        "jobs",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("key", sa.String, nullable=False, unique=True),
        sa.Column("uid", sa.String, nullable=False, unique=True),
        sa.Column("project_id", sa.Integer, sa.ForeignKey("projects.id", ondelete="CASCADE")),
        sa.Column("language", sa.String, nullable=False),
        sa.Column("config", sa.Text, nullable=False),
        sa.Column("details", sa.Text),
        sa.Column("progress", sa.Double, nullable=False),
        sa.Column("reported_status", sa.String, nullable=False),
        sa.Column("error_message", sa.String, nullable=False),
        sa.Column("cancel_requested", sa.Boolean, nullable=False),
        sa.Column("heartbeat_at", sa.Double, nullable=False),
        sa.Column("heartbeat_timeout", sa.Double, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.bulk_insert(new_table, [_convert_row(row) for row in old_rows])


def _convert_row(row: sa.Row[Any]) -> dict[str, Any]:
    if row.running:
        status = "running"
    elif row.failure is None:
        status = "done"
    else:
        status = "failed"
    return {
        "key": f"retraining:{row.project_id}",
        "uid": row.uid,
        "project_id": row.project_id,
        "language": "en",
        "config": "{}",  # revision 1 stored none, and a retraining is never resumed
        "progress": row.progress,
        "reported_status": status,
        "error_message": row.failure or "",
        "cancel_requested": False,
        "heartbeat_at": row.pulse,
        "heartbeat_timeout": 10.0,
        "created_at": row.created_at,
    }
