"""Record when a problem set was closed."""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "9"
down_revision = "8"


def upgrade() -> None:
    """Close each set that is not open now, so that it excludes students who join later."""
    closed_at = sa.Column("closed_at", sa.DateTime(timezone=True))
    op.add_column("problem_sets", closed_at)
    table = sa.table("problem_sets", sa.column("state"), sa.column("closed_at", closed_at.type))
    op.execute(table.update().where(table.c.state != "open").values(closed_at=datetime.now(UTC)))
