"""Damage an SQLite file that has at least one annotated sentence."""

import sqlite3
from contextlib import closing
from functools import partial

PAGE_SIZE = 4096


def run_sql(path, statement):
    """Run `statement` on the file at `path`, without foreign key checks. Return the rows."""
    with closing(sqlite3.connect(path, autocommit=True)) as connection:
        return connection.execute(statement).fetchall()


def truncate_file(path):
    """Remove the second half of the file at `path`."""
    content = path.read_bytes()
    path.write_bytes(content[: len(content) // 2])


def overwrite_page(path):
    """Overwrite the root page of the sentences table in the file at `path`."""
    [(page_number,)] = run_sql(path, "SELECT rootpage FROM sqlite_schema WHERE name = 'sentences'")
    with path.open("r+b") as file:
        file.seek((page_number - 1) * PAGE_SIZE)
        file.write(b"\xff" * PAGE_SIZE)


DAMAGE_FUNCTIONS = {
    "truncated": truncate_file,
    "overwritten page": overwrite_page,
    "not a database": lambda path: path.write_bytes(b"not a database\n" * 100),
    "missing table": partial(run_sql, statement="DROP TABLE corrections"),
    "missing revision": partial(run_sql, statement="DROP TABLE alembic_version"),
    "invalid JSON": partial(run_sql, statement="UPDATE corrections SET answer = '[[0,'"),
    "invalid settings": partial(run_sql, statement="UPDATE projects SET tags = '{'"),
    "invalid annotation": partial(run_sql, statement="UPDATE corrections SET answer = '[[0]]'"),
    "invalid timestamp": partial(run_sql, statement="UPDATE projects SET created_at = 'x'"),
    "invalid UTF-8": partial(run_sql, statement="UPDATE sentences SET text = CAST(x'ff' AS TEXT)"),
}
