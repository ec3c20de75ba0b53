"""Open the database, migrate it to the current schema, and run transactions."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from json import JSONDecodeError
from pathlib import Path

from sqlalchemy import Connection, Engine, inspect
from sqlalchemy.exc import DatabaseError, DataError, OperationalError
from sqlalchemy.orm import Session, sessionmaker
lazy from alembic import command
lazy from alembic.config import Config
lazy from alembic.util import CommandError

from db import dialects, integrity
from seqcore.errors import InputError
from seqcore.i18n import N_, _
from seqcore.paths import get_data_directory

# `Session` is exported for the services, which do not import SQLAlchemy.
__all__ = [
    "FILE_NAME",
    "REVISION",
    "URL_VARIABLE",
    "DamagedDatabaseError",
    "Database",
    "Session",
    "StorageError",
    "create_migration_config",
]

FILE_NAME = "seqlab.sqlite"
URL_VARIABLE = "SEQLAB_DATABASE"
REVISION = "9"  # the last migration in db/migrations/versions

_READ_FAILURE = N_("the database cannot be read: {cause}")
_WRITE_FAILURE = N_("the change could not be stored: {cause}")


class StorageError(OSError):
    """A transaction failed for a reason that may pass, such as a full disk or a lost connection."""


class DamagedDatabaseError(StorageError):
    """The database `database_name` has invalid content, which `cause` describes."""

    def __init__(self, database_name: str, cause: object) -> None:
        self.database_name = database_name
        self.cause = str(cause).partition("\n")[0]  # PostgreSQL's next lines quote the query
        message = _("{name}: the database is damaged ({cause}); replace it with a backup")
        super().__init__(message.format(name=database_name, cause=self.cause))


class Database:
    """A connection pool for SQLite or PostgreSQL. Opening a database migrates it.

    `location` is the directory of the SQLite file, or a PostgreSQL URL. The default is the URL in
    SEQLAB_DATABASE, or else the user's data directory.
    """

    def __init__(self, location: Path | str | None = None) -> None:
        self.location = location or os.environ.get(URL_VARIABLE) or get_data_directory()
        if isinstance(self.location, Path):
            self.location.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.engine = dialects.create_sqlite_engine(self.location / FILE_NAME)
            self.name = str(self.location / FILE_NAME)
        else:
            self.engine = dialects.create_postgresql_engine(self.location)
            self.name = self.engine.url.set(query={}).render_as_string(hide_password=True)
        # SQLite waits for its own lock by sleeping and retrying, which can starve a writer.
        self._write_lock = threading.Lock()
        read_engine = dialects.mark_as_reader(self.engine)
        write_engine = dialects.mark_as_writer(self.engine)
        self._read_sessions = sessionmaker(read_engine, expire_on_commit=False)
        self._write_sessions = sessionmaker(write_engine, expire_on_commit=False)
        try:
            with self.report_damage():
                self._migrate_schema(write_engine)
        except DatabaseError as error:
            self.close()
            raise InputError(f"{self.name}: {error.orig}") from None
        except BaseException:
            self.close()
            raise

    @contextmanager
    def read(self) -> Iterator[Session]:
        """Yield a session that only reads. It sees one snapshot, and never waits for a writer."""
        with self._convert_errors(_READ_FAILURE), self._read_sessions() as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """Yield a session that commits unless the block raises. Writers run one at a time."""
        transaction = self._write_sessions.begin()
        with self._convert_errors(_WRITE_FAILURE), self._write_lock, transaction as session:
            yield session

    def erase_deleted_rows(self) -> None:
        """Make the deleted rows unrecoverable from the files. Call this outside a transaction."""
        with self._write_lock:
            dialects.erase_deleted_rows(self.engine)

    def check_integrity(self) -> None:
        """Read all projects, and raise `DamagedDatabaseError` if any page or value is invalid."""
        damage = integrity.find_damage(self.engine)
        if damage:
            raise DamagedDatabaseError(self.name, damage) from None

    @contextmanager
    def report_damage(self) -> Iterator[None]:
        """Raise `DamagedDatabaseError` instead of an exception that damage causes in the block."""
        try:
            yield
        except InputError:
            raise
        except DatabaseError as error:
            if dialects.is_damage_error(error):
                raise DamagedDatabaseError(self.name, error.orig) from None
            raise
        except JSONDecodeError as error:
            self.check_integrity()  # its message names the table
            raise DamagedDatabaseError(self.name, error) from None
        except AttributeError, LookupError, TypeError, ValueError:
            # A damaged value fails in the code that uses it. Only a check tells that from a bug.
            self.check_integrity()
            raise

    def close(self) -> None:
        """Close the pooled connections. SQLite then moves its write-ahead log into the file."""
        self.engine.dispose()

    def _migrate_schema(self, write_engine: Engine) -> None:
        # Every start would otherwise import Alembic, and wait for the write lock.
        with self.engine.connect() as connection:
            if _read_revision(connection) == REVISION:
                return
        try:
            with write_engine.begin() as connection:
                command.upgrade(create_migration_config(connection), "head")
        except CommandError:
            message = _("{name}: created by a newer seqlab; upgrade seqlab to open it")
            raise InputError(message.format(name=self.name)) from None

    @contextmanager
    def _convert_errors(self, message: str) -> Iterator[None]:
        try:
            with self.report_damage():
                yield
        except OperationalError as error:
            raise StorageError(_(message, cause=error.orig)) from error
        except DataError as error:  # for example, PostgreSQL rejects a NUL character in text
            raise InputError(_(message, cause=error.orig)) from None


def _read_revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def create_migration_config(connection: Connection) -> Config:
    """Return the Alembic configuration that runs the migrations on `connection`."""
    config = Config(attributes={"connection": connection})
    script_directory = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", script_directory.replace("%", "%%"))
    return config
