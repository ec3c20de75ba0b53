"""Alembic's entry point. It runs the migrations on the connection that `db.database` provides."""

from alembic import context

# Importing these two modules registers every table with `Base`.
import db.classroom.homework_schema
import db.job_schema  # noqa: F401
from db.base import Base

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Base.metadata,
    render_as_batch=True,
)
with context.begin_transaction():
    context.run_migrations()
