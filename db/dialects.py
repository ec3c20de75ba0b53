"""Everything that differs between SQLite and PostgreSQL."""

import json
import re
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Dialect,
    Engine,
    SQLColumnExpression,
    Table,
    Text,
    TypeDecorator,
    create_engine,
    event,
    func,
    make_url,
    select,
)
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session

from db.case_folding import build_caseless_pattern, build_like_filter
from seqcore.errors import InputError
from seqcore.i18n import _

encode_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode

_SQLITE_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "foreign_keys = ON",
    "secure_delete = ON",  # otherwise a deleted student's annotations would stay in the file
    "mmap_size = 2000000000",  # speeds up a search through all sentences
)
_SQLITE_BUSY_TIMEOUT_SECONDS = 30
_POSTGRESQL_WRITE_LOCK_KEY = 0x5E91AB  # arbitrary, but equal in every process
_SQLITE_DAMAGE_CODES = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
# SQLite has no specific code for these errors.
_SQLITE_DAMAGE_MESSAGE = re.compile(
    "no such (table|column)|table .* (has no column|already exists)"
    "|Could not decode|unsupported file format"
)
# An undefined table or column, a duplicate table, and corrupted data or a corrupted index.
_POSTGRESQL_DAMAGE_CODES = frozenset({"42P01", "42703", "42P07", "XX001", "XX002"})


class JsonText(TypeDecorator[Any]):
    """JSON stored as plain text, so that both engines can search it and return it unparsed."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        """Return the text to store for `value`."""
        return None if value is None else encode_json(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        """Return the object that the stored text `value` encodes."""
        return None if value is None else json.loads(value)


def mark_as_writer(engine: Engine) -> Engine:
    """Return a view of `engine` whose transactions take the write lock when they begin."""
    return engine.execution_options(is_writer=True)


def mark_as_reader(engine: Engine) -> Engine:
    """Return a view of `engine` in which all queries of a transaction read one snapshot."""
    if engine.name == "sqlite":
        return engine
    return engine.execution_options(isolation_level="REPEATABLE READ")


def _is_writer(connection: Connection) -> bool:
    return bool(connection.get_execution_options().get("is_writer"))


def create_sqlite_engine(path: Path) -> Engine:
    """Return an engine for the SQLite file at `path`."""
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": _SQLITE_BUSY_TIMEOUT_SECONDS},
        pool_size=20,
        max_overflow=-1,  # no limit
    )
    event.listen(engine, "connect", _configure_sqlite_connection)
    event.listen(engine, "begin", _begin_sqlite_transaction)
    return engine


def _configure_sqlite_connection(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # stops the driver from issuing its own BEGIN
    for pragma in _SQLITE_PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite_transaction(connection: Connection) -> None:
    # IMMEDIATE waits for the write lock. Upgrading a read transaction would fail without waiting.
    if _is_writer(connection):
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        # This statement cannot fail, so it needs none of SQLAlchemy's slower error handling.
        connection.connection.cursor().execute("BEGIN")


def create_postgresql_engine(url: str) -> Engine:
    """Return an engine for the PostgreSQL database at `url`, or raise `InputError`."""
    try:
        parsed_url = make_url(url)
        if not parsed_url.drivername.startswith("postgres"):
            raise ArgumentError
        engine = create_engine(
            parsed_url.set(drivername="postgresql+psycopg"),
            # A writer must see what was committed while it waited for the write lock.
            isolation_level="READ COMMITTED",
            pool_pre_ping=True,
            max_overflow=15,
        )
    except ArgumentError, ValueError:
        # The message omits the URL, which may contain a password.
        message = _("expected a database URL such as postgresql://user@host/database")
        raise InputError(message) from None
    except ImportError:
        message = _("the PostgreSQL driver is not installed: pip install '.[postgresql]'")
        raise InputError(message) from None
    event.listen(engine, "connect", _configure_postgresql_connection)
    event.listen(engine, "begin", _begin_postgresql_transaction)
    return engine


def _configure_postgresql_connection(connection: DBAPIConnection, _record: object) -> None:
    # As a connection option, this would replace the options in the URL and in PGOPTIONS.
    connection.cursor().execute("SET TIME ZONE 'UTC'")
    connection.commit()


def _begin_postgresql_transaction(connection: Connection) -> None:
    # Writers run one at a time, as in SQLite. Rows then become visible in the order of their ids,
    # so that a model can find new corrections from the last id that it has read.
    if _is_writer(connection):
        connection.execute(select(func.pg_advisory_xact_lock(_POSTGRESQL_WRITE_LOCK_KEY)))


def contains_text(
    engine: Engine, column: SQLColumnExpression[str], substring: str
) -> ColumnElement[bool]:
    """Return the condition that `column` contains `substring`, in the dialect of `engine`."""
    find_substring = func.instr if engine.name == "sqlite" else func.strpos
    return find_substring(column, substring) > 0


def contains_text_ignoring_case(
    engine: Engine, column: SQLColumnExpression[str], substring: str
) -> ColumnElement[bool]:
    """Return the condition that `column` contains `substring` in any letter case."""
    pattern = build_caseless_pattern(substring)
    if pattern == re.escape(substring):  # it has no letter case, as in Chinese
        return contains_text(engine, column, substring)
    matches_pattern = column.regexp_match(pattern)
    if engine.name != "sqlite":
        return matches_pattern
    # SQLite calls Python for each REGEXP, so its much faster LIKE excludes most rows first.
    return column.like(build_like_filter(substring), escape="\\") & matches_pattern


def sync_id_sequence(session: Session, table: Table) -> None:
    """Advance the id sequence of `table` past rows that were inserted with explicit ids."""
    if session.get_bind().dialect.name != "postgresql":
        return
    sequence = func.pg_get_serial_sequence(table.name, "id")
    max_id = select(func.max(table.c.id)).scalar_subquery()
    session.execute(select(func.setval(sequence, func.greatest(max_id, func.nextval(sequence)))))


def erase_deleted_rows(engine: Engine) -> None:
    """Remove every copy of a deleted row from SQLite's file and from its write-ahead log."""
    if engine.name != "sqlite":
        return
    with closing(engine.raw_connection()) as connection:
        # `secure_delete` misses the copies that rebalancing leaves in the unused parts of pages.
        for statement in ("VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"):
            # The deletion is committed, so a disk too full for VACUUM must not report a failure.
            with suppress(sqlite3.DatabaseError):
                connection.cursor().execute(statement)


def is_damage_error(error: DBAPIError) -> bool:
    """Return whether `error` means that stored data or a part of the schema is damaged."""
    if not isinstance(error.orig, sqlite3.Error):
        return getattr(error.orig, "sqlstate", None) in _POSTGRESQL_DAMAGE_CODES
    has_damage_code = getattr(error.orig, "sqlite_errorname", "").startswith(_SQLITE_DAMAGE_CODES)
    return has_damage_code or bool(_SQLITE_DAMAGE_MESSAGE.match(str(error.orig)))


def find_file_damage(connection: Connection) -> str | None:
    """Return the first damaged page, index or foreign key that SQLite reports, or None."""
    if connection.dialect.name != "sqlite":
        return None
    report: str = connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar_one()
    if report != "ok":
        return report.splitlines()[-1]
    violation = connection.exec_driver_sql("PRAGMA foreign_key_check").first()
    if violation is None:
        return None
    return _(
        "row {id} of the table {table} refers to a missing row of the table {parent}",
        id=violation.rowid,
        table=violation.table,
        parent=violation.parent,
    )
